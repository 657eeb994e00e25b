#pragma once

#include <utility>
#include <vector>

#include "model/periphery/device_runner.hpp"

namespace taemu::periphery {

/// All devices of a run, and the order of their turns within a cycle.
class Devices {
 public:
  /// Starts the devices.
  Devices(const Settings& settings, Ports& ports, Lines& lines, Observer& observer,
          const StartDevice& start_device, std::uint64_t seed);

  /// Called for each pin that has changed.
  void on_pin(PortId port) { has_new_input_ |= !settings_.ports[port].from_device; }

  /// The next cycle in which `run` is due, seen from this one.
  Cycle next(Cycle now) const {
    Cycle due = has_new_input_ || lines_.is_stale() ? now : Cycle::never();
    for (const DeviceRunner& device : runners_) due = std::min(due, device.due());
    return due;
  }

  /// Lets the devices act until the cycle has settled. `horizon` gives the first later cycle in which the
  /// tester may change an input.
  void run(Cycle now, const auto& horizon) {
    while (next(now) <= now && now < observer_.end()) {
      const bool has_new_input = std::exchange(has_new_input_, false);
      // No device sees another's output of this cycle before its own turn, so their order decides nothing.
      for (DeviceRunner& device : runners_) {
        if (device.is_wired() && device.due() <= now) device.start_cycle(now);
      }
      for (DeviceRunner& device : runners_) {
        if (device.due() > now && !(has_new_input && device.is_wired())) continue;
        device.is_wired() ? device.keep_in_step(now) : device.run_ahead(now, horizon());
      }
      // What is outside a pin may change while its line does not.
      if (lines_.resolve(now)) has_new_input_ = true;
      // The clock falls when all that follows from its rise has settled, and for all devices at once, so
      // their order decides nothing.
      if (has_new_input_ || lines_.is_stale()) continue;
      for (DeviceRunner& device : runners_) device.fall(now);
    }
  }

 private:
  const Settings& settings_;
  Lines& lines_;
  Observer& observer_;
  std::vector<DeviceRunner> runners_;
  bool has_new_input_ = false;  // for some device, since they all had a turn
};

}  // namespace taemu::periphery
