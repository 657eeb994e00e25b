#pragma once

#include <set>
#include <string>
#include <vector>

#include "runtime/devices/hdl/pins.hpp"

namespace taemu::devices {

/// Reads the top module's pins from the header that Verilator writes.
std::vector<ModulePin> read_verilated_pins(const std::string& header);

/// The harness's table of the wires in that header: each pin, and the parts of each of the `lines` that
/// `pads_text` was given. An output that is `undriven` always floats.
std::string wire_table(const std::string& header, const std::vector<std::string>& lines,
                       const std::set<std::string>& undriven);

}  // namespace taemu::devices
