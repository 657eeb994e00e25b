#pragma once

#include <optional>
#include <string>
#include <vector>

#include "runtime/devices/hdl/pins.hpp"

namespace taemu::devices {

/// The top module of a design that has `inout` ports, or may float.
constexpr const char* pads_top = "taemu_pads";
/// With an output's name after it, the pin of `pads_top` that shows which of its bits are `z`.
constexpr const char* floating_prefix = "taemu_floats_";

/// True if the preprocessed text has a `z`, or a gate or a strength that gives one.
bool may_float(std::string_view design);

/// The Verilog of `pads_top`. It has the pins of the user's module, but three plain ones for each of the
/// `lines`, since Verilator's class does not tell whether an `inout` is driven. Each output has a second pin
/// for its `z`. `instance` is the module's name, its parameters and a name for it.
std::string pads_text(const std::string& instance, const std::vector<ModulePin>& pins,
                      const std::vector<std::string>& lines);

/// The first place in preprocessed text where a procedure or a function assigns `z`. Verilator can take such
/// a pin for one that is always driven, and gives no warning.
std::optional<ToolDiagnostic> find_procedural_z(std::string_view design);

}  // namespace taemu::devices
