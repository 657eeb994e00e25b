#include "runtime/devices/verilog/pads.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include <fmt/format.h>

#include "model/support/strings.hpp"
#include "runtime/devices/verilog/language.hpp"

namespace taemu::devices {
namespace {

// To Verilator, a net floats if no driver in the reading module or below is on. So the inner module sees what
// the device drives, while the outer one drives each bit weakly.
constexpr const char* pad_modules = R"(
`line 1 "taemu-pads" 0
module taemu_buffers({ports}{bit_ports});
{sensing}  {instance}({connections});
endmodule
module {top}({ports}{outside_ports});
{driving}  taemu_buffers buffers(.*);
endmodule
)";
// Verilator compares with `z` rightly only where a floating net is 0, so the test needs a tri-state copy.
constexpr const char* sensed_bit = R"(  wire {2}_own;
  assign {2}_own = 1'bz;
  assign {2}_own = {2};
  assign taemu_enable{0}[{1}] = {2}_own !== 1'bz, taemu_level{0}[{1}] = {2}_own;
)";
// The same for an output, whose bit does not float if a pull-up in the module holds it high.
constexpr const char* output_copy = R"(  wire [{1}:0] \taemu_copy_{0} ;
  assign \taemu_copy_{0} = 'z;
  assign \taemu_copy_{0} = \{0} ;
)";
constexpr const char* floating_bit =
    R"(  assign \{1}{0} [{2}] = \taemu_copy_{0} [{2}] === 1'bz && !\{0} [{2}];
)";

bool is_z_literal(std::string_view previous, std::string_view token) {
  return previous == "'" && token.find_first_of("zZ") != std::string_view::npos;
}

/// What the tokens since the last `;` have shown.
struct Statement {
  bool is_continuous = false;
  bool is_parameter = false;
  bool has_assigned = false;
  bool is_comparing = false;  // the next operand is that of `==` or its like
  int depth = 0;
  std::string target;
};

}  // namespace

std::string pads_text(const std::string& instance, const std::vector<ModulePin>& pins,
                      const std::vector<std::string>& lines) {
  std::vector<std::string> ports;
  std::vector<std::string> connections;
  std::string bit_ports;
  std::string outside_ports;
  std::string sensing;
  std::string driving;
  for (const ModulePin& pin : pins) {
    const std::size_t line = std::ranges::find(lines, pin.name) - lines.begin();
    if (line == lines.size()) {
      if (!pin.problem.empty() || pin.direction == "inout") continue;
      ports.push_back(fmt::format("{} wire [{}:0] \\{} ", pin.direction, pin.width - 1, pin.name));
      connections.push_back(fmt::format(".\\{0} (\\{0} )", pin.name));
      if (pin.direction != "output") continue;
      ports.push_back(fmt::format("output wire [{}:0] \\{}{} ", pin.width - 1, floating_prefix, pin.name));
      sensing += fmt::format(output_copy, pin.name, pin.width - 1);
      for (int i = 0; i < pin.width; ++i) sensing += fmt::format(floating_bit, pin.name, floating_prefix, i);
      continue;
    }
    ports.push_back(fmt::format("output wire [{}:0] taemu_level{}", pin.width - 1, line));
    ports.push_back(fmt::format("output wire [{}:0] taemu_enable{}", pin.width - 1, line));
    outside_ports += fmt::format(", input wire [{}:0] taemu_outside{}", pin.width - 1, line);
    std::vector<std::string> bits;
    for (int i = pin.width - 1; i >= 0; --i) {
      const std::string& bit = bits.emplace_back(fmt::format("taemu_line{}_{}", line, i));
      bit_ports += ", inout wire " + bit;
      sensing += fmt::format(sensed_bit, line, i, bit);
      driving +=
          fmt::format("  wire {2};\n  assign (weak0, weak1) {2} = taemu_outside{0}[{1}];\n", line, i, bit);
    }
    connections.push_back(fmt::format(".\\{} ({{{}}})", pin.name, joined(bits)));
  }
  return fmt::format(pad_modules, fmt::arg("top", pads_top), fmt::arg("instance", instance),
                     fmt::arg("ports", joined(ports, ",\n")), fmt::arg("bit_ports", bit_ports),
                     fmt::arg("outside_ports", outside_ports), fmt::arg("sensing", sensing),
                     fmt::arg("driving", driving), fmt::arg("connections", joined(connections, ",\n")));
}

bool may_float(std::string_view design) {
  static const std::set<std::string_view> words{"bufif0", "bufif1", "notif0", "notif1",
                                                "nmos",   "pmos",   "highz0", "highz1"};
  for (std::string_view previous; !design.empty();) {
    const std::string_view token = take_token(design);
    if (is_z_literal(std::exchange(previous, token), token) || words.contains(token)) return true;
  }
  return false;
}

std::optional<ToolDiagnostic> find_procedural_z(std::string_view design) {
  std::optional<ToolDiagnostic> found;
  std::set<std::string, std::less<>> floating_parameters;
  Statement statement;
  std::string previous;
  for_each_token(design, [&](std::string_view token, std::string_view rest, const ToolDiagnostic& place) {
    statement.depth += (token == "(" ? 1 : 0) - (token == ")" ? 1 : 0);
    // The head of a `for` ends with an assignment and no `;`.
    if (token == ";" || statement.depth < 0) statement = {};
    statement.is_continuous |= token == "assign" || is_net_type(token);
    statement.is_parameter |= token == "parameter" || token == "localparam";
    if (token == "=") {
      statement.is_comparing = previous == "=" || previous == "!" || rest.starts_with('=');
      statement.has_assigned |= !statement.is_comparing && statement.depth == 0;
      if (!statement.is_comparing) statement.target = previous;
    }
    if ((token == "?" && previous != "=") || token == ":" || token == ")") statement.is_comparing = false;
    statement.is_comparing |= token == "inside";
    const bool is_z = is_z_literal(previous, token) || floating_parameters.contains(token);
    previous = token;
    if (!is_z || statement.is_comparing) return;
    if (statement.is_parameter) {
      floating_parameters.insert(statement.target);
    } else if (statement.has_assigned && !statement.is_continuous && !found) {
      found = place;
    }
  });
  return found;
}

}  // namespace taemu::devices
