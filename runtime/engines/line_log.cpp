#include "runtime/engines/line_log.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "frontend/scenario/units.hpp"
#include "model/network/text.hpp"

namespace taemu::engines {

LineLog::LineLog(const Plan& plan, const RunOptions& options)
    : network_(plan.model),
      settings_(plan.settings),
      options_(options),
      sampler_(settings_.ports, /*trusts_inputs=*/true),
      counts_(settings_.ports.size()),
      asked_(settings_.wiring.devices.size()),
      answered_(settings_.ports.size()) {
  for (const Port& port : settings_.ports) values_.add(port.initial);
}

void LineLog::on_pin(PortId port, std::int64_t value, Cycle cycle) {
  if (settings_.ports[port].is_drive) return;
  sampler_.drive(port, value, cycle);
  // The lines of the cycle before may be reported after this cycle's first pins.
  count_until(cycle - 2);
}

std::optional<Fault> LineLog::on_line(const SettledLine& line) {
  for (const PortId pin : line.movers) moves_.push_back({line.cycle, pin});
  if (!line.fight) return std::nullopt;
  if (options_.on_pins) {
    conformance::PinRecord record{.cycle = line.cycle};
    for (const PortId driver : {line.fight->high, line.fight->low}) {
      if (!settings_.ports[driver].is_drive)
        record.refused.push_back({conformance::RefusedOutput::Cause::fight, driver});
    }
    options_.on_pins(record);
  }
  return fault_for(line, *line.fight);
}

void LineLog::count_until(Cycle until) {
  const Cycle last = sampler_.decided(until);
  while (sampler_.next() <= last) count_cycle(sampler_.next());
}

void LineLog::count_cycle(Cycle cycle) {
  std::vector<PortId> outputs;
  for (; !moves_.empty() && moves_.front().cycle <= cycle; moves_.pop_front())
    outputs.push_back(moves_.front().port);
  while (const std::optional<PinChange> change = sampler_.take(cycle)) {
    const Port& port = settings_.ports[change->port];
    if (port.line && options_.has_real_lines) {
      const std::int64_t moved = std::exchange(values_[change->port], change->value) ^ change->value;
      const bool pulls_up = settings_.wiring.lines[port.line].pulls_up;
      if ((moved & (pulls_up ? ~change->value : change->value)) == 0) std::erase(outputs, change->port);
    }
    if (port.from_device && !port.line) {
      outputs.push_back(change->port);
    } else if (std::ranges::count(outputs, change->port) == 0 && !(port.line && cycle == Cycle{})) {
      asked_[port.device] = cycle;
    }
  }
  for (const PortId output : outputs) {
    const std::optional<Cycle> asked = asked_[settings_.ports[output].device];
    const bool answers = std::exchange(answered_[output], asked) != asked;
    const std::optional<std::int64_t> latency =
        answers && asked ? std::optional(cycle - *asked) : std::nullopt;
    counts_[output].add({1, latency, latency});
  }
}

Fault LineLog::fault_for(const SettledLine& line, const Fight& fight) const {
  const auto driver_text = [&](PortId id) {
    const Port& port = settings_.ports[id];
    return port.is_drive ? fmt::format("the environment (`{}`)", name_of(network_, port.cell))
                         : fmt::format("{} (pin {})", network_.processes[port.process].name, port.pin);
  };
  const Port& judged = settings_.ports[settings_.wiring.lines[line.line].judged];
  return {Fault::Kind::conformance, Tick{line.cycle.count / options_.divider}, line.cycle,
          fmt::format("two drivers fight on the line `{}` at {}: {} drives {} high, and {} drives it low",
                      name_of(network_, judged.cell), measured_time_text(line.cycle.count, options_.hertz),
                      driver_text(fight.high), judged.width() == 1 ? "it" : fmt::format("bit {}", fight.bit),
                      driver_text(fight.low))};
}

void LineLog::add_if_untested(DeviceId device, RunResult& result) const {
  Untested untested;
  for (const PortId id : settings_.ports.ids()) {
    const Port& port = settings_.ports[id];
    if (port.device != device || !(port.from_device || port.line)) continue;
    if (result.ports[id.index].events > 0) return;
    untested.ports.push_back(id.index);
  }
  untested.message = fmt::format(
      "{} never moved a line or gave another output, so a dead device would give the same run; run for "
      "longer, "
      "or give it the inputs that it answers",
      network_.processes[settings_.wiring.devices[device].processes.front()].name);
  result.untested.push_back(std::move(untested));
}

void LineLog::finish(Cycle end, RunResult& result) {
  count_until(end - 1);
  IdSet<DeviceId> with_inout(settings_.wiring.devices.size());
  for (const Port& port : settings_.ports) {
    if (port.line) with_inout.insert(port.device);
  }
  for (const PortId id : settings_.ports.ids()) {
    const Port& port = settings_.ports[id];
    PortCounts& counts = result.ports[id.index];
    if (port.line) {
      counts = counts_[id];
    } else if (port.from_device && with_inout.contains(port.device)) {
      counts = {counts.events, counts_[id].min_latency, counts_[id].max_latency};
    }
  }
  if (!result.faults.empty() || !result.finished) return;
  for (const DeviceId device : with_inout) add_if_untested(device, result);
}

}  // namespace taemu::engines
