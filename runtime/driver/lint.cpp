#include "runtime/driver/lint.hpp"

#include <algorithm>
#include <system_error>
#include <tuple>

#include <fmt/format.h>

#include "frontend/lint/lint.hpp"
#include "frontend/scenario/timing.hpp"
#include "model/semantics/dependencies.hpp"
#include "runtime/driver/load/devices.hpp"

namespace taemu::driver {
namespace {

/// Warns of each process that a query names, and that would run in ticks beside the scenario's devices.
std::vector<Diagnostic> missed_observers(const Sources& sources, const LoadedScenario& loaded) {
  if (loaded.scenario.devices.empty()) return {};
  const Network& network = loaded.network();
  const Table<ProcessId, NoObserver> reasons = find_roles(sources, loaded.scenario, network, loaded.settings);
  const Dependencies dependencies(network);
  IdSet<ProcessId> named(network.processes.size());
  for (const Query& query : loaded.queries()) {
    for (const IdRange<CellId> cells : footprint_of(dependencies.footprints, query).reads) {
      if (const ProcessId owner = network.symbols[network.cells[cells.first].symbol].owner)
        named.insert(owner);
    }
  }
  std::vector<Diagnostic> found;
  for (const ProcessId process : named) {
    if (reasons[process].reason.empty()) continue;
    found.push_back(
        diagnose(sources, reasons[process].origin, Code::no_observer,
                 fmt::format("a query names {}, which runs in ticks and is no observer, because it {}",
                             network.processes[process].name, reasons[process].reason)));
  }
  return found;
}

StimulusWrites stimulus_writes(const Sources& sources, const UnwiredScenario& loaded) {
  const Scenario& scenario = loaded.scenario;
  StimulusWrites writes;
  for (std::size_t i = 0; i < scenario.stimuli.size(); ++i) {
    const StimulusSpec& stimulus = scenario.stimuli[i];
    // The stimuli are the last processes.
    const ProcessId process{
        static_cast<std::int32_t>(loaded.network().processes.size() - scenario.stimuli.size() + i)};
    for (std::size_t event = 0; event < stimulus.events.size(); ++event) {
      WriteTimes& times = writes[{process, loaded.stimuli[i].targets[event]}];
      times.at.push_back(whole_time_units(sources, scenario.clock, stimulus.events[event].time));
      if (stimulus.every) times.every = whole_time_units(sources, scenario.clock, *stimulus.every);
      times.last = loaded.stimuli[i].last;
    }
  }
  return writes;
}

/// Throws what a run would for the scenario's script. A run over a recording ignores it.
void check_script(const Sources& sources, UnwiredScenario loaded) {
  if (loaded.scenario.script.empty() || recording_of(loaded.scenario)) return;
  script_of(sources, attach_devices(sources, std::move(loaded)));
}

std::vector<Diagnostic> find_warnings(const Sources& sources, const UnwiredScenario& loaded) {
  std::vector<Diagnostic> found = taemu::lint(sources, loaded.network(), loaded.settings, loaded.queries(),
                                              stimulus_writes(sources, loaded));
  for (Diagnostic& warning : missed_observers(sources, loaded)) found.push_back(std::move(warning));
  loaded.allowances.drop_silenced(found);
  const std::vector<Diagnostic> unread = unreadable_queries(loaded);
  found.insert(found.end(), unread.begin(), unread.end());
  found.insert(found.end(), loaded.warnings.begin(), loaded.warnings.end());
  std::stable_sort(found.begin(), found.end(), [](const Diagnostic& a, const Diagnostic& b) {
    return std::tie(a.file, a.line, a.column) < std::tie(b.file, b.line, b.column);
  });
  return found;
}

}  // namespace

ScenarioReport lint(const Request& request) {
  return attempt("lint", request.entry, [&](Sources& sources, ScenarioReport& report) {
    if (request.interrupted())
      throw std::system_error(std::make_error_code(std::errc::operation_canceled), "lint was interrupted");
    UnwiredScenario loaded = load_without_references(sources, request);
    report.diagnostics = find_warnings(sources, loaded);
    check_script(sources, std::move(loaded));
    if (request.strict && !report.diagnostics.empty()) report.status = ExitStatus::failed;
  });
}

}  // namespace taemu::driver
