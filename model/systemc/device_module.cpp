#include "model/systemc/device_module.hpp"

#include <algorithm>

namespace taemu::systemc {
namespace {

/// The most cycles that a device is asked to run at once, so that a hang shows in how long one call takes.
constexpr std::int64_t max_cycles_per_call = 100'000;

}  // namespace

DeviceModule::DeviceModule(const sc_core::sc_module_name& name, BaseClock& clock, const Tester::Setup& setup,
                           Tester& tester, Observer& observer, DeviceId id, Device& device)
    : sc_module(name),
      clock_(clock),
      all_ports_(setup.plan.settings.ports),
      divider_(setup.divider),
      tester_(tester),
      observer_(observer),
      device_(device),
      is_alone_(setup.plan.settings.wiring.devices.size() == 1) {
  SC_METHOD(step);
  for (const PortId own : all_ports_.ids()) {
    const Port& port = all_ports_[own];
    if (port.device != id || port.is_drive) continue;
    if (port.line) {
      const std::int64_t outside = tester.lines->outside(own);
      inouts_.push_back({own, pins_.size(), outside});
      pins_.insert(pins_.end(), {0, 0, outside});
    } else {
      (port.from_device ? outputs_ : inputs_).push_back({own, pins_.size()});
      pins_.push_back(port.initial);
    }
    if (setup.plan.settings.wiring.is_wired(port) || (!wired_ && device.waits_to_fall())) wired_ = own;
  }
  if (!device.waits_to_fall()) return;
  if (!tester.falling_edge) tester.falling_edge.emplace();
  spawn_method(tester.falling_edge->event(), [this] { clock_.guard([this] { fall(); }); });
}

void DeviceModule::step() {
  if (!std::exchange(started_, true)) return next_trigger(clock_.half_cycle());
  clock_.guard([&] {
    if (clock_.cycle() < observer_.end()) wired_ ? keep_in_step() : run_ahead();
  });
}

bool DeviceModule::read_inputs() {
  bool changed = false;
  const auto take = [&](std::size_t position, std::int64_t value) {
    changed |= std::exchange(pins_[position], value) != value;
  };
  for (const Pin& input : inputs_) take(input.position, tester_.ports->value(input.port));
  for (const Inout& inout : inouts_) take(inout.position + 2, tester_.lines->outside(inout.port));
  return changed;
}

bool DeviceModule::read_lines() {
  bool changed = false;
  for (Inout& inout : inouts_) {
    const std::int64_t value = tester_.ports->value(inout.port);
    changed |= std::exchange(inout.line, value) != value;
  }
  return changed;
}

void DeviceModule::drive_outputs() {
  for (const Pin& output : outputs_) tester_.ports->drive(output.port, pins_[output.position]);
  for (const Inout& inout : inouts_)
    tester_.lines->drive(inout.port, {pins_[inout.position], pins_[inout.position + 1]});
}

void DeviceModule::run_ahead() {
  const Cycle now = clock_.cycle();
  if (!change_) {
    read_inputs();
    const Cycle until = horizon(now);
    const Cycle reached = device_.advance(pins_, until);
    change_ = reached < until;
    if (reached > now + 1) observer_.on_idle(now);
    if (reached > now) return next_trigger(clock_.duration(reached - now));
  }
  change_ = false;
  drive_outputs();
  next_trigger(clock_.duration(1));
}

void DeviceModule::keep_in_step() {
  constexpr int max_revisions = 100;
  const Cycle now = clock_.cycle();
  const auto middle_of = [&](Cycle cycle) { return clock_.duration(cycle.count) + clock_.half_cycle(); };
  if (sc_core::sc_time_stamp() < middle_of(now))
    return next_trigger(middle_of(now) - sc_core::sc_time_stamp());
  if (now > last_) {
    // The device has been idle since `last_`, or it would have been woken.
    if (now > last_ + 1) device_.advance(pins_, now);
    read_inputs();
    device_.advance(pins_, now + 1);
    last_ = now;
    revisions_ = 0;
    if (device_.waits_to_fall()) tester_.falling_edge->request();
    observer_.on_idle(now);
  }
  // A device may wait for a revision before it takes a line's change for an edge, so it always gets one.
  if (const bool has_new_line = read_lines(); read_inputs() || has_new_line) {
    if (++revisions_ > max_revisions) {
      throw Refusal("the devices never settle in cycle " + std::to_string(now.count) +
                        ", since the wires between them form a loop with no register",
                    all_ports_[wired_].origin);
    }
    device_.revise(pins_);
  }
  drive_outputs();
  const Cycle next = std::clamp(device_.idle_until(), now + 1, now + max_cycles_per_call);
  next_trigger(middle_of(next) - sc_core::sc_time_stamp(), tester_.ports->changed());
}

void DeviceModule::fall() {
  if (clock_.cycle() >= observer_.end()) return;
  device_.fall(pins_);
  drive_outputs();
}

Cycle DeviceModule::horizon(Cycle now) const {
  if (tester_.wires.stage.read().value != Stage::idle) return now + 1;
  Tick wake = std::min(tester_.timer.next_alarm(), Tick{observer_.end().count / divider_ + 1});
  // Another device may wake the tester in any tick.
  if (!is_alone_) wake = {now.count / divider_ + 1};
  return std::min({Cycle{wake.count * divider_}, tester_.ports->next_change(),
                   std::max(tester_.checker->next_check(), now + 1), observer_.end(),
                   now + max_cycles_per_call});
}

}  // namespace taemu::systemc
