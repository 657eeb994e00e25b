#include "runtime/driver/load/manifest.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "runtime/driver/load/devices.hpp"
#include "runtime/results/tally_builder.hpp"

namespace taemu::driver {
namespace {

void remark_on_stimuli(const LoadedScenario& loaded, std::int64_t ticks, RunManifest& manifest) {
  const std::int64_t resolution = loaded.scenario.clock.resolution;
  const std::int64_t end = (ticks + resolution - 1) / resolution;
  std::vector<Diagnostic> unused;
  for (const auto& [first, last, warning, targets] : loaded.stimuli) {
    if (first >= end) {
      unused.push_back(warning);
    } else if (last && *last >= end) {
      manifest.notes.push_back(fmt::format(
          "the stimulus at {}:{}:{} is cut short: it goes on to time unit {}, and the run ends before {}",
          warning.file, warning.line, warning.column, *last, end));
    }
  }
  loaded.allowances.drop_silenced(unused);
  for (const Diagnostic& warning : unused) manifest.warnings.push_back({warning});
}

}  // namespace

RunSetup setup_of(const LoadedScenario& loaded, const engines::RunOptions& options, bool strict) {
  const Scenario& scenario = loaded.scenario;
  const auto& policies = loaded.settings.policies;
  RunSetup setup{.model = scenario.model.value.string(),
                 .hertz = options.hertz,
                 .divider = options.divider,
                 .auto_divider = scenario.clock.auto_divider,
                 .resolution = scenario.clock.resolution,
                 .timers = scenario.clock.timers,
                 .policy = scenario.run.policy,
                 .seed = options.seed,
                 .ticks = options.ticks,
                 .rules = {scenario.run.expect_fault, scenario.run.max_slips, strict,
                           scenario.allows_untested, scenario.allows_undecided,
                           scenario.run.expect_fault == Fault::Kind::evaluation ||
                               std::ranges::count(scenario.allowed, Code::reachable_error) > 0},
                 .recorded = static_cast<bool>(options.open_recording),
                 .is_random = std::count(policies.begin(), policies.end(), Policy::random) > 0};
  for (const ConstantOverride& constant : scenario.constants)
    setup.constants.emplace_back(constant.name, constant.value);
  for (const PolicyRule& rule : scenario.run.policy_rules)
    setup.policy_rules.emplace_back(rule.name.value, rule.policy);
  setup.ports = port_texts(loaded);
  return setup;
}

RunManifest manifest_of(const LoadedScenario& loaded, const engines::RunOptions& options, Engine engine,
                        bool strict) {
  const Scenario& scenario = loaded.scenario;
  RunManifest manifest{.version = TAEMU_VERSION,
                       .inputs = loaded.inputs,
                       .setup = setup_of(loaded, options, strict),
                       .requirements = loaded.requirements,
                       .warnings = warnings_of(loaded.warnings),
                       .notes = loaded.notes,
                       .coverage = blank_coverage(loaded.network(), loaded.settings.wiring,
                                                  static_cast<bool>(options.open_recording)),
                       .reaches_error = loaded.reaches_error};
  const RunSpec& spec = scenario.run;
  manifest.setup.engine = engine;
  manifest.setup.runs = spec.runs;
  // A replay is as long as its steps need.
  if (options.script == nullptr && !options.open_recording)
    remark_on_stimuli(loaded, options.ticks, manifest);
  if (scenario.clock.auto_divider && !spec.ticks && spec.duration && spec.duration->value.real)
    manifest.notes.emplace_back("--divider auto keeps the scenario's number of ticks, not its real duration");
  if (spec.runs > 1 && scenario.devices.empty() && !manifest.setup.is_random)
    manifest.notes.emplace_back("no process has the random policy, so every seed gives the same run");
  return manifest;
}

}  // namespace taemu::driver
