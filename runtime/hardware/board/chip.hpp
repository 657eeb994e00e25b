#pragma once

#include <map>
#include <memory>

#include "model/tester/line_resolver.hpp"
#include "runtime/hardware/board/simulation.hpp"
#include "runtime/os/files.hpp"

namespace taemu::hardware {

/// The FPGA of a simulated board. All that it does comes from the unpacked bitstream; only the wiring table
/// says which of its pins is which.
class Chip {
 public:
  /// Throws BadInput and ToolFailure.
  Chip(Sources& sources, const SimulationSetup& setup);

  /// False if the work was stopped first.
  bool is_built() const { return device_ != nullptr; }

  /// Runs its next cycles with the inputs as they are, until an output changes, but not beyond `until`. Gives
  /// the cycle that it has come to, whose outputs it then has.
  Cycle run(bool uart_in, Cycle until);
  void set(const TopPort& port, std::int64_t value) { pins_[positions_.at(&port)] = value; }

  bool uart_out() const { return pins_[1] != 0; }
  /// True while it holds the devices in reset.
  bool is_reset() const { return pins_[2] != 0; }
  std::int64_t output(const TopPort& port) const { return pins_[positions_.at(&port)]; }
  Drive drive(const TopPort& line) const {
    return {pins_[positions_.at(&line) + 1], pins_[positions_.at(&line) + 2]};
  }

 private:
  os::ScratchFolder scratch_;
  std::unique_ptr<Device> device_;
  std::vector<std::int64_t> pins_;
  std::map<const TopPort*, std::size_t> positions_;
};

}  // namespace taemu::hardware
