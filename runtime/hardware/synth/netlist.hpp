#pragma once

#include <cstdint>
#include <istream>
#include <map>
#include <string>
#include <string_view>

#include "runtime/hardware/synth/synth.hpp"

namespace taemu::hardware {

/// The attribute that marks the Verilog's registers in the netlist.
constexpr std::string_view register_mark = "taemu_register";

/// Yosys's netlist of the tester. The tools name a cell or a net after any signal near it, so such a name
/// proves nothing: only the netlist says which signal of the Verilog it really is.
class YosysNetlist {
 public:
  /// Reads the JSON netlist. Throws nlohmann::json::exception.
  YosysNetlist(std::istream& json, const std::string& module,
               const std::map<std::string, std::string>& meanings);

  const Area& area() const { return area_; }

  /// These two find the Verilog signal for a name of nextpnr's. Anything else keeps its name, with no
  /// meaning.
  PathPoint net(const std::string& name) const;
  PathPoint register_in(const std::string& logic_cell) const;

 private:
  using Bit = std::int64_t;

  PathPoint point(Bit bit, const std::string& fallback) const;

  Area area_;
  std::map<std::string, Bit> nets_;
  std::map<std::string, Bit> registers_;  // the output of the flip-flop in a logic cell
  std::map<Bit, PathPoint> signals_;
};

}  // namespace taemu::hardware
