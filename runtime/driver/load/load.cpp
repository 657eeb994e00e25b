#include "runtime/driver/load/load.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "frontend/scenario/policies.hpp"
#include "frontend/scenario/timing.hpp"
#include "frontend/scenario/wiring/script.hpp"
#include "frontend/scenario/wiring/wiring.hpp"
#include "model/support/strings.hpp"
#include "model/tester/plan.hpp"
#include "runtime/campaign/seeds.hpp"
#include "runtime/devices/devices.hpp"
#include "runtime/driver/load/requirements.hpp"
#include "runtime/results/shard_digest.hpp"

namespace taemu::driver {
namespace {

Scenario requested_scenario(Sources& sources, const Request& request) {
  Scenario scenario = load_scenario(sources, devices::scenario_keys(), request.entry.path, request.overrides);
  if (request.adjust) request.adjust(scenario);
  if (lower_case(scenario.model.value.extension().string()) == ".q") {
    throw BadInput(diagnose(sources, scenario.model.origin, Code::cannot_run,
                            fmt::format("{} holds queries, not a model", scenario.model.value.string()),
                            "name it with --queries, or under 'queries' in a scenario"));
  }
  // With no reference asked for, only the run can speak of a query.
  scenario.allows_undecided |= scenario.reference == ReferenceSource::none;
  return scenario;
}

}  // namespace

std::string digest_of(const Sources& sources) {
  std::string digests;
  for (const FileId file : sources.ids()) {
    std::string text = sources.text(file);
    std::erase(text, '\r');
    digests += shard_digest(text);
  }
  return shard_digest(digests);
}

std::vector<Query> LoadedScenario::queries() const { return queries_of(requirements); }

engines::Emulator LoadedScenario::emulator(Engine unless_named) const {
  return {network(), settings, queries(), scenario.engine.value_or(unless_named), scenario.compile};
}

UnwiredScenario load_model(Sources& sources, const Request& request) {
  Scenario scenario = requested_scenario(sources, request);
  Model model(sources, sources.read(scenario.model.value, scenario.model.origin), scenario.constants);
  Settings settings{.resolution = scenario.clock.resolution,
                    .timers = scenario.clock.timers,
                    .policies = assign_policies(sources, scenario.run, model.network()),
                    .has_script = !scenario.script.empty()};
  ReadRequirements read = read_requirements(sources, scenario, model);
  if (settings.has_script && scenario.allows_untested) {
    // One directed test need not put every query to the test.
    for (Requirement& requirement : read.requirements) requirement.listed = false;
    scenario.allows_undecided = true;
  }
  std::vector<StimulusSpan> stimuli = wire_stimuli(sources, scenario, model.network(), settings);

  Allowances allowances(sources, scenario.allowed);
  std::vector<Diagnostic> warnings = model.warnings();
  warnings.insert(warnings.end(), read.warnings.begin(), read.warnings.end());
  warnings.insert(warnings.end(), allowances.problems().begin(), allowances.problems().end());
  allowances.drop_silenced(warnings);
  return {{.scenario = std::move(scenario),
           .model = std::move(model),
           .settings = std::move(settings),
           .requirements = std::move(read.requirements),
           .read_queries = std::move(read.read_queries),
           .own_queries = std::move(read.own_queries),
           .stimuli = std::move(stimuli),
           .allowances = std::move(allowances),
           .warnings = std::move(warnings),
           .notes = std::move(read.notes),
           .inputs = digest_of(sources)}};
}

UnwiredScenario load_without_references(Sources& sources, Request request) {
  request.adjust = [earlier = request.adjust](Scenario& scenario) {
    if (earlier) earlier(scenario);
    scenario.reference = ReferenceSource::none;
  };
  return load_model(sources, request);
}

std::vector<Diagnostic> unreadable_queries(const LoadedScenario& loaded) {
  std::vector<Diagnostic> found;
  for (const ReadQuery& read : loaded.own_queries) {
    for (Diagnostic problem : read.errors) {
      problem.code = Code::bad_query;
      problem.message = "this query cannot be read: " + problem.message;
      found.push_back(std::move(problem));
    }
  }
  loaded.allowances.drop_silenced(found);
  return found;
}

UnwiredScenario warn_of_unreadable_queries(UnwiredScenario loaded) {
  const auto is_unread = [](const Requirement& requirement) { return !requirement.error.empty(); };
  if (std::ranges::none_of(loaded.requirements, is_unread)) return loaded;
  for (Diagnostic& warning : unreadable_queries(loaded)) loaded.warnings.push_back(std::move(warning));
  return loaded;
}

std::shared_ptr<const TestScript> script_of(const Sources& sources, const LoadedScenario& loaded) {
  const Scenario& scenario = loaded.scenario;
  if (scenario.script.empty()) return nullptr;
  if (scenario.clock.auto_divider) {
    throw BadInput(diagnose(sources, scenario.script.front().origin, Code::conflicting_settings,
                            "a script needs a fixed divider, not 'auto'", "give 'divider' under 'clock'"));
  }
  return std::make_shared<TestScript>(resolve_script(sources, scenario, loaded.network(), loaded.settings));
}

engines::RunOptions resolve_run_options(const Sources& sources, const LoadedScenario& loaded,
                                        engines::Emulator& emulator, std::function<bool(Tick)> should_stop,
                                        const os::PoolOptions& pool) {
  const Scenario& scenario = loaded.scenario;
  if (loaded.recording) {
    engines::RunOptions options = *loaded.recording;
    options.should_stop = std::move(should_stop);
    return options;
  }
  engines::RunOptions options{.ticks = run_ticks(sources, scenario),
                              .seed = scenario.run.seed,
                              .stop_on_fault = scenario.run.stop_on_fault,
                              .start_device = loaded.start_device,
                              .hertz = scenario.clock.hertz,
                              .should_stop = std::move(should_stop)};
  const std::int64_t round_length = emulator.plan().timers.round_length();
  const std::optional<std::int64_t> fixed = fixed_divider(sources, scenario.clock, round_length);
  check_cycles(sources, scenario, fixed.value_or(2 * round_length));
  options.test = script_of(sources, loaded);
  options.divider =
      fixed ? *fixed : campaign::find_common_divider(emulator, options, scenario.run.runs, pool);
  check_cycles(sources, scenario, options.divider);
  if (!loaded.scenario.devices.empty() && options.ticks > conformance::max_checked_cycles / options.divider) {
    throw BadInput(diagnose(
        sources, {}, Code::limit,
        fmt::format("a run with devices is past the limit of {} cycles", conformance::max_checked_cycles)));
  }
  return options;
}

}  // namespace taemu::driver
