#include "runtime/devices/verilog/pins.hpp"

#include <algorithm>
#include <regex>

#include <fmt/format.h>

#include "runtime/devices/verilog/pads.hpp"

namespace taemu::devices {
namespace {

/// Recovers a pin's Verilog name from its C++ member. Verilator puts a prefix before C++ keywords, and writes
/// odd characters in hexadecimal.
std::string verilog_name(const std::string& member) {
  static const std::regex escape("^__SYM__|__0([0-9A-Fa-f]{2})");
  std::string name;
  std::string rest = member;
  for (std::smatch found; std::regex_search(rest, found, escape); rest = found.suffix()) {
    name += found.prefix();
    if (found[1].matched) name += static_cast<char>(std::stoi(found[1], nullptr, 16));
  }
  return name + rest;
}

struct VerilatedPin : ModulePin {
  std::string member;  // of Verilator's class
};

std::vector<VerilatedPin> read_members(const std::string& header) {
  // Such as VL_IN8(&level,3,0), VL_OUTW(&wide,69,0,3) and VL_IN8((&array)[2],1,0).
  static const std::regex port(R"(VL_(INOUT|IN|OUT)(\w*)\(\(?&(\w+)([^,]*),(-?\d+),(-?\d+))");
  std::vector<VerilatedPin> pins;
  for (std::sregex_iterator next(header.begin(), header.end(), port), end; next != end; ++next) {
    const std::smatch& parts = *next;
    const bool is_plain = parts[2] != "W" && parts[4].length() == 0;
    pins.push_back({{.name = verilog_name(parts[3]),
                     .direction = parts[1] == "OUT" ? "output" : "input",
                     .width = std::stoi(parts[5]) - std::stoi(parts[6]) + 1,
                     .problem = is_plain ? "" : "is an array, or has more than 64 bits"},
                    parts[3]});
    if (parts[1] == "INOUT") pins.back().direction = "inout";
  }
  return pins;
}

}  // namespace

std::vector<ModulePin> read_verilated_pins(const std::string& header) {
  const std::vector<VerilatedPin> pins = read_members(header);
  return {pins.begin(), pins.end()};
}

std::string wire_table(const std::string& header, const std::vector<std::string>& lines,
                       const std::set<std::string>& undriven) {
  std::string table;
  const std::vector<VerilatedPin> pins = read_members(header);
  for (const VerilatedPin& pin : pins) {
    if (!pin.problem.empty() || pin.name.find_first_of("\"\\") != std::string::npos) continue;
    std::string key = fmt::format("\"{}\", Part::whole", pin.name);
    for (std::size_t i = 0; i < lines.size(); ++i) {
      for (const char* part : {"level", "enable", "outside"}) {
        if (pin.name == fmt::format("taemu_{}{}", part, i))
          key = fmt::format("\"{}\", Part::{}", lines[i], part);
      }
    }
    const auto floating = std::ranges::find(pins, floating_prefix + pin.name, &VerilatedPin::name);
    table += fmt::format("{{{{{}}}, {{&top.{}, {}, {}, {}}}}},\n", key, pin.member, pin.width,
                         pin.direction == "output" && undriven.contains(pin.name),
                         floating == pins.end() ? "{}" : "&top." + floating->member);
  }
  return table;
}

}  // namespace taemu::devices
