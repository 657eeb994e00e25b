#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>

#include "model/network/time.hpp"
#include "model/tester/port.hpp"

namespace taemu {

/// Real code or hardware in the place of a process. It starts in cycle 0. A pin's value in a cycle is the one
/// that the clock edge at the end of that cycle samples.
class Device {
 public:
  virtual ~Device() = default;

  /// Runs the device's next cycles, up to but without `until`. `pins` has a value for each of its ports, in
  /// their order: the inputs for all these cycles, and the outputs so far. It stops after the first cycle in
  /// which an output has another value, writes the outputs, and gives that cycle; or else it gives `until`.
  /// Throws Refusal if the device crashes or hangs.
  ///
  /// An `inout` has three values: the outputs `level` and `enable` of its Drive, and as an input the line as
  /// it would be without that. The environment's drives have none.
  virtual Cycle advance(std::span<std::int64_t> pins, Cycle until) = 0;
  /// Runs the device's last cycle again, with other inputs, and writes the outputs.
  virtual void revise(std::span<std::int64_t> pins) = 0;
  /// The cycle before which the device does nothing, as long as its inputs stay the same.
  virtual Cycle idle_until() const = 0;

  /// True if each cycle needs a call of `fall`, once the inputs from other devices have settled.
  virtual bool waits_to_fall() const { return false; }
  /// Lowers the device's clock in the middle of its last cycle, and writes the outputs.
  virtual void fall(std::span<std::int64_t> /*pins*/) {}
};

/// Gives a fresh device, whose random numbers start from the seed; or none,
/// if another module drives its pins.
using StartDevice = std::function<std::unique_ptr<Device>(DeviceId, std::uint64_t seed)>;

}  // namespace taemu
