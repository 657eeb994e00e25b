#include "runtime/driver/hardware/design.hpp"

#include <fmt/format.h>

#include "model/tester/plan.hpp"
#include "model/tester/signals.hpp"
#include "runtime/driver/load/devices.hpp"
#include "runtime/driver/load/manifest.hpp"
#include "runtime/driver/load/tuning.hpp"

namespace taemu::driver {
namespace {

std::vector<MonitorReport> monitors_of(const LoadedScenario& loaded) {
  std::vector<MonitorReport> monitors;
  std::int64_t bits = 0;
  for (const Requirement& requirement : loaded.requirements) {
    MonitorReport& monitor =
        monitors.emplace_back(MonitorReport{requirement.title(), requirement.query.formula});
    if (has_monitor(loaded.network(), requirement.query)) {
      monitor.bit = bits++;
    } else {
      monitor.why_none = why_no_monitor(requirement);
    }
  }
  return monitors;
}

}  // namespace

Design::Design(const Sources& sources, const LoadedScenario& loaded, const HardwareRequest& request,
               bool has_host)
    : emulator(loaded.emulator()),
      options(resolve_run_options(sources, loaded, emulator, request.run_stop_rule())),
      lowering_input{emulator.plan(), emulator.queries(), options.divider, options.seed, request.readback} {
  if (options.test) {
    throw Refusal("only the emulator follows a script; the hardware has the policies alone",
                  loaded.scenario.script.front().origin);
  }
  for (const DeviceId device : loaded.settings.wiring.devices.ids()) {
    if (has_host || loaded.settings.wiring.devices[device].latency == 0) continue;
    const DeviceSpec& spec = loaded.scenario.devices.at(device.index);
    throw Refusal(fmt::format("the device of {} has a `latency`, so its pins do not fix its state, and "
                              "only the emulator can follow it",
                              spec.name()),
                  spec.latency.value().origin);
  }
}

UnwiredScenario load_for_export(Sources& sources, const HardwareRequest& request) {
  return warn_of_unreadable_queries(load_without_references(sources, request));
}

UnwiredScenario load_tuned(Sources& sources, const HardwareRequest& request) {
  UnwiredScenario loaded = load_for_export(sources, request);
  // A model that is too large for hardware may be very slow to try out, and must be refused before that.
  if (may_be_tuned(request)) hardware::build_circuit(Design(sources, loaded, request).lowering_input);
  const Tuning tuning = find_tuning(sources, loaded, request);
  return with_tuning(std::move(loaded), tuning);
}

WiredScenario load_tester(Sources& sources, const HardwareRequest& request) {
  return attach_devices(sources, load_tuned(sources, request));
}

std::string why_no_monitor(const Requirement& requirement) {
  const Query::Form& form = requirement.query.form;
  if (!requirement.error.empty()) return "it cannot be read";
  if (std::holds_alternative<Liveness>(form)) return "no finite run decides it";
  if (std::holds_alternative<Extremum>(form)) return "it gives values, not a verdict";
  if (std::holds_alternative<Unsupported>(form)) return "taemu does not judge it";
  return "the hardware cannot see a deadlock";
}

HardwareReport report_on(const LoadedScenario& loaded, const engines::RunOptions& options,
                         const HardwareRequest& request, const std::vector<std::string>& caveats) {
  std::vector<std::string> notes = loaded.notes;
  notes.insert(notes.end(), caveats.begin(), caveats.end());
  return {.setup = setup_of(loaded, options, request.strict),
          .readback = request.readback,
          .monitors = monitors_of(loaded),
          .warnings = warnings_of(loaded.warnings),
          .notes = std::move(notes)};
}

ScenarioReport attempt_hardware(std::string_view command, const HardwareRequest& request,
                                const std::function<HardwareReport(Sources&)>& work) {
  return attempt(command, request.entry, [&](Sources& sources, ScenarioReport& report) {
    report.hardware = work(sources);
    report.status = report.hardware->passed() ? ExitStatus::passed : ExitStatus::failed;
  });
}

}  // namespace taemu::driver
