#include "runtime/driver/generate.hpp"

#include <regex>

#include <fmt/format.h>

#include "model/tester/plan.hpp"
#include "runtime/driver/load/devices.hpp"
#include "runtime/driver/tests/test_file.hpp"
#include "runtime/os/files.hpp"
#include "runtime/os/ownership.hpp"

namespace taemu::driver {
namespace {

/// The tests that an earlier command has written, or files that have their names.
std::vector<std::filesystem::path> earlier_tests(const std::filesystem::path& folder,
                                                 const std::string& name) {
  static const std::regex ending(R"(-\d+\.yaml)");
  std::vector<std::filesystem::path> files;
  std::error_code missing;
  for (const auto& entry : std::filesystem::directory_iterator(folder, missing)) {
    const std::string file = entry.path().filename().string();
    if (file.starts_with(name) && std::regex_match(file.substr(name.size()), ending))
      files.push_back(entry.path());
  }
  return files;
}

std::string_view goal_kind_name(testgen::Goal::Kind kind) {
  using enum testgen::Goal::Kind;
  switch (kind) {
    case edge: return "edge";
    case bound: return "bound";
    case extra: return "extra";
    case bit: return "bit";
  }
  return {};
}

std::string_view goal_status_name(testgen::GoalResult::Status status) {
  using enum testgen::GoalResult::Status;
  switch (status) {
    case met: return "met";
    case unreachable: return "unreachable";
    case own_choice: return "own_choice";
    case unknown: return "unknown";
  }
  return {};
}

std::vector<GenerateReport::Goal> goal_reports(const testgen::Suite& suite) {
  std::vector<GenerateReport::Goal> goals;
  goals.reserve(suite.goals.size());
  for (const testgen::GoalResult& goal : suite.goals) {
    goals.push_back({goal_kind_name(goal.kind), goal.text, goal.place, goal_status_name(goal.status),
                     goal.is_offered, goal.reason});
  }
  return goals;
}

std::vector<GenerateReport::Test> write_suite(const GenerateResult& result, std::int64_t divider,
                                              const Sources& sources, const LoadedScenario& loaded,
                                              const Request& request) {
  const std::vector<testgen::GeneratedTest>& tests = result.suite->tests;
  const std::size_t digits = std::to_string(tests.size()).size();
  std::vector<std::filesystem::path> stale = earlier_tests(result.folder, request.entry.name);
  const auto file_of = [&](std::size_t i) {
    return result.folder / fmt::format("{}-{:0{}}.yaml", request.entry.name, i + 1, digits);
  };
  for (std::size_t i = 0; i < tests.size(); ++i) os::check_replaceable(file_of(i), request.force);
  std::vector<GenerateReport::Test> written;
  for (std::size_t i = 0; i < tests.size(); ++i) {
    const testgen::Trial& trial = tests[i].trial;
    TestFile test{.comments = {"By taemu generate. Its goals:"},
                  .script = trial.script,
                  .policies = loaded.settings.policies,
                  .ticks = trial.ticks,
                  .divider = std::max(divider, trial.min_divider),
                  .expected_fault = trial.expected_fault};
    for (const std::string& aim : tests[i].aims) test.comments.push_back("  " + aim);
    const std::filesystem::path file = file_of(i);
    os::write_file(file, test_text(file, test, sources, loaded, request));
    std::erase(stale, file);
    written.push_back({file.string(), trial.transitions, tests[i].aims});
  }
  for (const std::filesystem::path& file : stale) {
    if (os::is_replaceable(file)) remove(file);
  }
  return written;
}

}  // namespace

GenerateResult generate(const CheckRequest& request, const std::filesystem::path& out) {
  GenerateResult result{.folder = out / (request.entry.name + "-tests")};
  result.report = attempt("generate", request.entry, [&](Sources& sources, ScenarioReport& report) {
    Request scripted = request;
    scripted.adjust = [](Scenario& scenario) {
      scenario.run = {.ticks = {{1}}, .policy = Policy::lazy};
      scenario.script.clear();
    };
    UnwiredScenario unwired = load_for_tests(sources, scripted, "generate");
    unwired.settings.has_script = true;
    const Network drawn = unwired.network();
    const WiredScenario loaded = attach_devices(sources, std::move(unwired));
    engines::Emulator emulator = loaded.emulator();
    engines::RunOptions options = resolve_run_options(sources, loaded, emulator, request.run_stop_rule());
    const std::int64_t divider = options.divider;
    // With no device, the divider decides only how many steps fit in a tick. Each test says what it needs.
    constexpr std::int64_t many_rounds = 1000;
    if (loaded.scenario.devices.empty() && loaded.scenario.stimuli.empty())
      options.divider = std::max(divider, many_rounds * emulator.plan().timers.round_length());

    testgen::Suite suite = testgen::generate({drawn, loaded.network(), loaded.settings}, loaded.requirements,
                                             options, limits_for_tests(request, "generating"));
    if (request.stop_rule()()) throw usage_error("the work was stopped, so no test is written", "");
    result.suite = std::move(suite);
    report.generate = {result.folder.string(), write_suite(result, divider, sources, loaded, request),
                       goal_reports(*result.suite)};
  });
  return result;
}

}  // namespace taemu::driver
