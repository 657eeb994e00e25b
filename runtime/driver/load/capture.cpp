#include "runtime/driver/load/capture.hpp"

#include <numeric>

#include <fmt/format.h>

#include "frontend/scenario/timing.hpp"
#include "model/support/identifiers.hpp"
#include "runtime/devices/capture/capture.hpp"
#include "runtime/driver/load/devices.hpp"

namespace taemu::driver {
namespace {

/// A time in seconds, in lowest terms.
struct Seconds {
  Wide numerator = 1;
  Wide denominator = 1;
};

Wide common_divisor(Wide a, Wide b) { return b == 0 ? a : common_divisor(b, a % b); }

Seconds tick_length(const Sources& sources, const ClockSpec& clock) {
  const Seconds tick = clock.time_unit
                           ? Seconds{clock.time_unit->value, Wide{picoseconds_per_second} * clock.resolution}
                           : Seconds{fixed_divider(sources, clock, 0).value(), clock.hertz};
  const Wide common = common_divisor(tick.numerator, tick.denominator);
  return {tick.numerator / common, tick.denominator / common};
}

void check_one_file(const Sources& sources, const Scenario& scenario, const LocatedPath& file) {
  if (scenario.devices.empty()) {
    throw BadInput(diagnose(sources, {}, Code::missing_key,
                            "--capture takes the place of a device, and the scenario has none",
                            "list the specification and its ports under 'devices'"));
  }
  for (const DeviceSpec& device : scenario.devices) {
    if (scenario.capture_option ||
        (device.execution() == Execution::recording && device.files.front().value == file.value))
      continue;
    throw BadInput(
        diagnose(sources, device.kind.origin, Code::conflicting_settings,
                 fmt::format("all pins come from the recording {}, so this device cannot run beside it",
                             file.value.string()),
                 "give every device the same 'capture'"));
  }
}

std::vector<recording::WantedSignal> wanted_signals(const LoadedScenario& loaded) {
  std::vector<recording::WantedSignal> wanted;
  for (const Port& port : loaded.settings.ports) {
    recording::WantedSignal& signal = wanted.emplace_back(
        recording::WantedSignal{port.pin, port.width(), port.values.low < 0, port.origin});
    // So that taemu's own trace serves as it is.
    signal.preferred =
        "tester.pins." + identifier_of(loaded.network().processes[port.process].name + "_" + port.pin);
    // By the variable, since an `in` port may read a line too.
    for (const Line& line : loaded.settings.wiring.lines) {
      if (loaded.settings.ports[line.judged].cell == port.cell) signal.pulls_up = line.pulls_up;
    }
    for (const Port& other : loaded.settings.ports) {
      if (signal.pulls_up && other.cell == port.cell) signal.other_names.push_back(other.pin);
    }
  }
  return wanted;
}

}  // namespace

BuiltScenario attach_recording(const Sources& sources, UnwiredScenario unwired,
                               const std::function<bool()>& should_stop) {
  const LocatedPath file = recording_of(unwired.scenario).value();
  check_one_file(sources, unwired.scenario, file);
  BuiltScenario loaded{attach_devices(sources, std::move(unwired), /*recorded=*/true)};
  const Scenario& scenario = loaded.scenario;
  engines::RunOptions& options = loaded.recording.emplace();
  options.stop_on_fault = scenario.run.stop_on_fault;
  options.open_recording = [&sources, file, wanted = wanted_signals(loaded), should_stop] {
    return devices::open_recording(sources, file.value, file.origin, wanted, should_stop);
  };

  // A cycle is the file's step, or the longest time that divides both it and a tick.
  const recording::TimeStep step = options.open_recording()->step();
  const Seconds tick = tick_length(sources, scenario.clock);
  const Wide hertz = tick.denominator / common_divisor(tick.denominator, step.denominator) * step.denominator;
  constexpr Wide most = conformance::max_checked_cycles;
  if (hertz > most || tick.numerator > most ||
      hertz / tick.denominator * tick.numerator > most / scenario.clock.resolution ||
      hertz / step.denominator * step.numerator > most) {
    throw BadInput(diagnose(
        sources, file.origin, Code::limit,
        fmt::format("the time step of {} and the time unit have no common measure that 64 bits can count",
                    file.value.string()),
        "give 'time_unit' as a whole number of the file's steps"));
  }
  options.hertz = static_cast<std::int64_t>(hertz);
  options.divider = static_cast<std::int64_t>(hertz / tick.denominator * tick.numerator);
  options.ticks = conformance::max_checked_cycles / options.divider + 1;
  loaded.settings.wiring = wiring_with_latencies(sources, loaded, options.hertz, options.divider);

  for (Port& port : loaded.settings.ports) {
    // A device's pulse is in cycles of the base clock, and it has lasted them once it is longer than one
    // less.
    const bool is_clocked = scenario.devices.at(port.device.index).execution() != Execution::recording;
    const Wide pulse = is_clocked ? Wide{port.pulse - 1} * hertz / scenario.clock.hertz + 1
                                  : Wide{port.pulse} * (hertz / step.denominator * step.numerator);
    port.pulse = static_cast<std::int64_t>(std::min(pulse, most));
  }
  if (!scenario.stimuli.empty())
    loaded.notes.emplace_back("the stimuli do not run, since all inputs come from the recording");
  return loaded;
}

}  // namespace taemu::driver
