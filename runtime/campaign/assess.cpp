#include "runtime/campaign/assess.hpp"

#include <fmt/format.h>

#include "model/network/text.hpp"
#include "model/tester/signals.hpp"

namespace taemu {
namespace {

std::vector<StepText> texts_of(const Network& network, const std::vector<Step>& steps) {
  std::vector<StepText> texts;
  for (const Step& step : steps) {
    StepText& text = texts.emplace_back(StepText{.tick = step.tick});
    if (step.transition.channel) text.channel = name_of(network, step.transition.channel);
    for (const EdgeId edge : step.transition.edges) text.edges.push_back(text_of(network, edge));
  }
  return texts;
}

QueryReport assess_query(const Network& network, const Requirement& requirement,
                         const Observation& observation, bool strict) {
  QueryReport report{requirement, observation, judge_query(requirement, observation, strict)};
  if (!observation.witness) return report;
  report.monitor_misses = !observation.bit && has_monitor(network, requirement.query);
  report.lead_up = texts_of(network, observation.witness->lead_up);
  return report;
}

FinalState final_state(const Network& network, const State& state) {
  FinalState final;
  for (const Process& process : network.processes)
    final.locations.emplace_back(process.name, process.locations[state.location(process)].name);
  for (const CellId cell : network.cells.ids()) {
    if (network.is_variable(cell)) final.variables.emplace_back(name_of(network, cell), state.value(cell));
    if (network.is_clock(cell)) final.clocks.emplace_back(name_of(network, cell), state.ticks(cell));
  }
  return final;
}

}  // namespace

RunSetup setup_of(const Scenario& scenario, const RunOptions& options, bool strict) {
  RunSetup setup{.model = scenario.model.value.string(),
                 .hertz = scenario.clock.hertz,
                 .divider = options.divider,
                 .auto_divider = scenario.clock.auto_divider,
                 .resolution = scenario.clock.resolution,
                 .timers = scenario.clock.timers,
                 .policy = scenario.run.policy,
                 .seed = options.seed,
                 .ticks = options.ticks,
                 .rules = {scenario.run.expect_fault, scenario.run.max_slips, strict}};
  for (const ConstantOverride& constant : scenario.constants)
    setup.constants.emplace_back(constant.name, constant.value);
  for (const PolicyRule& rule : scenario.run.policy_rules)
    setup.policy_rules.emplace_back(rule.name.value, rule.policy);
  return setup;
}

RunReport assess(const Prepared& prepared, const RunOptions& options, RunResult result, bool strict) {
  const Network& network = prepared.network();
  std::vector<std::string> warnings;
  for (const Diagnostic& warning : prepared.warnings) warnings.push_back(render(warning));
  result.warnings.insert(result.warnings.begin(), warnings.begin(), warnings.end());

  for (std::size_t i = 0; i < prepared.requirements.size(); ++i) {
    const Observation& seen = result.observations.at(i);
    const Requirement& requirement = prepared.requirements[i];
    if (!seen.bit || seen.witness || !std::holds_alternative<Deadline>(requirement.query.form)) continue;
    result.warnings.push_back(
        fmt::format("in hardware, the deadline '{}' would show as broken from cycle {}: its response holds "
                    "only between two grants or two ticks, where the monitor does not sample",
                    requirement.title(), seen.bit->count));
  }

  RunReport report{.setup = setup_of(prepared.scenario, options, strict),
                   .finished = result.finished,
                   .ticks = result.ticks,
                   .transitions = result.transitions,
                   .min_divider = result.min_divider,
                   .slips = result.slips,
                   .first_slip = result.first_slip,
                   .warnings = result.warnings,
                   .notes = prepared.notes,
                   .final = final_state(network, result.final)};
  report.failures = judge_run(result, report.setup.rules);
  for (std::size_t i = 0; i < prepared.requirements.size(); ++i)
    report.queries.push_back(
        assess_query(network, prepared.requirements[i], result.observations.at(i), strict));
  for (const RaisedFault& raised : result.faults)
    report.faults.push_back(
        {raised.fault, report.setup.rules.expects(raised.fault), texts_of(network, raised.lead_up)});
  return report;
}

}  // namespace taemu
