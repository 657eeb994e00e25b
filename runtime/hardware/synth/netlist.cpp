#include "runtime/hardware/synth/netlist.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace taemu::hardware {
namespace {

using Json = nlohmann::json;

constexpr std::int64_t no_bit = -1;

/// The number of a bit in the netlist, or `no_bit` for a constant, which is a string there.
std::int64_t bit_of(const Json& bit) { return bit.is_number() ? bit.get<std::int64_t>() : no_bit; }

std::int64_t bit_at(const Json& cell, const char* port) {
  return bit_of(cell.at("connections").at(port).at(0));
}

bool is_a(const Json& cell, std::string_view family) {
  return cell.at("type").get<std::string>().starts_with(family);
}

Area area_of(const Json& cells) {
  Area area;
  for (const Json& cell : cells) {
    if (is_a(cell, "SB_LUT4")) ++area.luts;
    if (is_a(cell, "SB_DFF")) ++area.flip_flops;
    if (is_a(cell, "SB_CARRY")) ++area.carries;
    if (is_a(cell, "SB_RAM")) ++area.block_rams;
  }
  return area;
}

/// Maps each logic cell to the output of its flip-flop. nextpnr names a logic cell after its LUT, or after
/// its flip-flop if that is alone in it.
std::map<std::string, std::int64_t> registers_of(const Json& cells) {
  std::map<std::string, std::int64_t> registers;
  std::map<std::int64_t, std::int64_t> outputs;  // of the flip-flops, by input
  for (const auto& [name, cell] : cells.items()) {
    if (is_a(cell, "SB_DFF")) registers[name + "_DFFLC"] = outputs[bit_at(cell, "D")] = bit_at(cell, "Q");
  }
  for (const auto& [name, cell] : cells.items()) {
    if (!is_a(cell, "SB_LUT4")) continue;
    if (const auto fed = outputs.find(bit_at(cell, "O")); fed != outputs.end())
      registers[name + "_LC"] = fed->second;
  }
  return registers;
}

}  // namespace

YosysNetlist::YosysNetlist(std::istream& json, const std::string& module,
                           const std::map<std::string, std::string>& meanings) {
  const Json design = Json::parse(json);
  const Json& top = design.at("modules").at(module);
  area_ = area_of(top.at("cells"));
  registers_ = registers_of(top.at("cells"));
  for (const auto& [name, net] : top.at("netnames").items()) {
    const Json& bits = net.at("bits");
    const auto meaning = meanings.find(name);
    const bool is_register = net.at("attributes").contains(register_mark);
    for (std::size_t i = 0; i < bits.size(); ++i) {
      const Bit bit = bit_of(bits[i]);
      if (bit == no_bit) continue;
      const std::string signal =
          bits.size() == 1 ? name : fmt::format("{}[{}]", name, net.value("offset", 0) + i);
      nets_[signal] = bit;
      // A wire may be just another name for a register's bit.
      if (meaning != meanings.end() && (is_register || !signals_.contains(bit)))
        signals_[bit] = {signal, meaning->second};
    }
  }
}

PathPoint YosysNetlist::net(const std::string& name) const {
  // nextpnr adds a suffix to a net that it leads through a buffer.
  const auto found = nets_.find(name.substr(0, name.find('$')));
  return point(found == nets_.end() ? no_bit : found->second, name);
}

PathPoint YosysNetlist::register_in(const std::string& logic_cell) const {
  const auto found = registers_.find(logic_cell);
  return point(found == registers_.end() ? no_bit : found->second, logic_cell);
}

PathPoint YosysNetlist::point(Bit bit, const std::string& fallback) const {
  const auto found = signals_.find(bit);
  return found == signals_.end() ? PathPoint{fallback} : found->second;
}

}  // namespace taemu::hardware
