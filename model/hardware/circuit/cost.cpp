#include "model/hardware/circuit/cost.hpp"

#include <algorithm>
#include <bit>
#include <map>

#include <fmt/format.h>

namespace taemu::hardware {
namespace {

/// About how many half logic cells a node takes.
std::int64_t cost_of(const Circuit& circuit, const Node& node) {
  const auto width = [&](int operand) -> std::int64_t {
    return circuit.nodes[node.operands.at(operand)].bounds.width();
  };
  const std::int64_t own = node.bounds.width();
  const bool by_constant = node.operands[1] && circuit.is_constant(node.operands[1]);
  switch (node.op) {
    case Op::constant:
    case Op::input:
    case Op::wire:
    case Op::invert:
    case Op::slice: return 0;
    case Op::stored:
    case Op::bit_and:
    case Op::bit_or:
    case Op::bit_xor:
    case Op::choose: return own;
    case Op::add:
    case Op::subtract: return 2 * own;
    case Op::equal: return by_constant ? (width(0) + 1) / 2 : width(0);
    case Op::less: return 2 * std::max(width(0), width(1));
    case Op::shift_left:
    case Op::shift_right: return by_constant ? 0 : 2 * own * width(1);
    case Op::multiply: {
      const auto factor = static_cast<std::uint64_t>(circuit.nodes[node.operands[1]].value);
      return by_constant ? 2 * width(0) * (std::popcount(factor) - 1) : 4 * width(0) * width(1);
    }
    case Op::divide:
    case Op::remainder: break;
  }
  return 4 * own * own;
}

using Costs = std::map<std::string, std::int64_t>;

const Costs::value_type& largest_of(const Costs& costs) {
  return *std::ranges::max_element(costs, {}, &Costs::value_type::second);
}

}  // namespace

std::string costliest_part(const Circuit& circuit) {
  Costs parts;
  std::map<std::string, Costs> details;
  std::int64_t whole = 0;
  for (const Node& node : circuit.nodes) {
    if (!node.cause) continue;
    const auto& [part, detail] = circuit.causes[node.cause];
    const std::int64_t cost = cost_of(circuit, node);
    whole += cost;
    parts[part] += cost;
    if (!detail.empty()) details[part][detail] += cost;
  }
  if (whole == 0) return {};
  const auto& [part, cost] = largest_of(parts);
  std::string text =
      fmt::format("{} costs the most, about {}% of the tester's logic", part, 100 * cost / whole);
  if (details.contains(part)) {
    const auto& [detail, own] = largest_of(details.at(part));
    text += fmt::format("; its largest part, with {}%, is {}", 100 * own / whole, detail);
  }
  return text;
}

}  // namespace taemu::hardware
