#pragma once

#include <span>
#include <string>
#include <vector>

#include "frontend/scenario/device_spec.hpp"
#include "model/tester/plan.hpp"
#include "runtime/hardware/board/board.hpp"
#include "runtime/results/hardware_report.hpp"

// The ports by which a board's top meets the devices, and the pins that they get.

namespace taemu::hardware {

struct TopPort {
  enum class Kind : std::uint8_t { input, output, line, reset, reset_low, clock };

  Kind kind{};
  std::string name;
  int width = 1;
  std::string meaning;  // what it is wired to
  PortId port;          // none for a reset or the clock
  bool pulls_up = false;
  std::vector<Snippet> header;  // as the scenario names its pins; may be empty

  /// The name of one of its bits in a constraint.
  std::string bit_name(int bit) const { return width == 1 ? name : name + "[" + std::to_string(bit) + "]"; }
};

/// Throws Refusal for a `header` that does not suit its port.
std::vector<TopPort> top_ports(const Plan& plan, std::span<const DeviceSpec> devices);

/// Gives each bit of these ports a header pin, in their order. Throws BadInput.
std::vector<WireReport> assign_pins(const Sources& sources, std::span<const TopPort> ports,
                                    const Board& board);

/// The pin constraints for nextpnr.
std::string pcf_text(std::span<const TopPort> ports, std::span<const WireReport> wires, const Board& board);
std::string wiring_text(std::span<const WireReport> wires, const Board& board);
/// Constraints for another FPGA, in Vivado's language, with the pins left to fill in.
std::string constraints_template(std::span<const TopPort> ports, std::int64_t hertz);

}  // namespace taemu::hardware
