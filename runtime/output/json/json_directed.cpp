#include <nlohmann/json.hpp>

#include "runtime/output/json/json_parts.hpp"

namespace taemu::output {

OrderedJson generate_json(const GenerateReport& report) {
  OrderedJson tests = OrderedJson::array();
  for (const GenerateReport::Test& test : report.tests)
    tests.push_back({{"file", test.file}, {"transitions", test.transitions}, {"aims", test.aims}});
  OrderedJson goals = OrderedJson::array();
  for (const GenerateReport::Goal& goal : report.goals) {
    goals.push_back({{"kind", goal.kind},
                     {"text", goal.text},
                     {"place", goal.place},
                     {"status", goal.status},
                     {"offered", goal.is_offered},
                     {"reason", text_or_null(goal.reason)}});
  }
  return {{"folder", report.folder}, {"tests", tests}, {"goals", goals}};
}

OrderedJson mutate_json(const MutateReport& report) {
  OrderedJson mutants = OrderedJson::array();
  for (const MutateReport::Mutant& mutant : report.mutants)
    mutants.push_back({{"text", mutant.text}, {"place", mutant.place}, {"status", mutant.status}});
  OrderedJson score;
  if (const std::int64_t scored = report.killed + report.survived; scored > 0)
    score = static_cast<double>(report.killed) / static_cast<double>(scored);
  return {{"files", report.files},
          {"runs", report.runs},
          {"failing_runs", report.failing_runs},
          {"first_failure", text_or_null(report.first_failure)},
          {"transitions", report.transitions},
          {"transitions_to_kill", report.transitions_to_kill},
          {"killed", report.killed},
          {"harmless", report.harmless},
          {"survived", report.survived},
          {"score", score},
          {"mutants", mutants}};
}

OrderedJson shrink_json(const ShrinkReport& report) {
  return {{"file", report.file},
          {"failure", report.failure},
          {"seed", report.seed},
          {"steps_before", report.steps_before},
          {"tick_before", report.tick_before.count},
          {"steps", report.steps},
          {"tick", report.tick.count},
          {"trials", report.trials},
          {"minimal", report.is_minimal}};
}

}  // namespace taemu::output
