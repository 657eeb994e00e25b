#include <optional>

#include "model/hardware/circuit/fold.hpp"
#include "model/hardware/circuit/operations.hpp"
#include "model/hardware/circuit/passes.hpp"

namespace taemu::hardware {
namespace {

using Known = Table<NodeId, std::optional<std::int64_t>>;

/// The node's value, if what is known of its operands decides it.
std::optional<std::int64_t> value_of(const Node& node, const Known& known) {
  const auto [a, b, c] = node.operands;
  if (node.op == Op::choose && known[a]) return known[*known[a] != 0 ? b : c];
  if (node.op == Op::choose) return known[b] == known[c] ? known[b] : std::nullopt;
  if (node.op == Op::bit_and && (known[a] == 0 || known[b] == 0)) return 0;
  if (node.op == Op::bit_or && node.bounds.is_bit() && (known[a] == 1 || known[b] == 1)) return 1;
  if (!known[a] || (b && !known[b])) return std::nullopt;
  return evaluate(node, {*known[a], b ? *known[b] : 0});
}

/// Optimistic constant propagation: assumes that every register keeps its reset value, and drops that
/// assumption wherever it is disproved. So it also finds registers that only each other could change.
Known find_constants(const Circuit& circuit) {
  Known known;
  Table<NodeId, std::vector<NodeId>> readers(circuit.nodes.size());
  std::vector<NodeId> doubtful;
  for (const NodeId id : circuit.nodes.ids()) {
    const Node& node = circuit.nodes[id];
    for (const NodeId operand : node.operands) {
      if (operand) readers[operand].push_back(id);
    }
    if (node.op == Op::stored) {
      readers[circuit.net_of(id).next].push_back(id);
      doubtful.push_back(id);
      known.add(circuit.net_of(id).reset);
    } else if (node.op == Op::constant) {
      known.add(node.value);
    } else {
      known.add(node.op == Op::input ? std::nullopt : value_of(node, known));
    }
  }
  while (!doubtful.empty()) {
    const NodeId id = doubtful.back();
    doubtful.pop_back();
    const Node& node = circuit.nodes[id];
    if (!known[id]) continue;
    if (known[id] == (node.op == Op::stored ? known[circuit.net_of(id).next] : value_of(node, known)))
      continue;
    known[id].reset();
    doubtful.insert(doubtful.end(), readers[id].begin(), readers[id].end());
  }
  return known;
}

}  // namespace

Circuit propagate_constants(const Circuit& circuit) {
  const Known known = find_constants(circuit);
  return rewrite(circuit, [&](Circuit& copy, const Node& node, NodeId original) {
    const Folded folded = known[original] ? constant_node(*known[original]) : fold(copy, node);
    if (const auto* existing = std::get_if<NodeId>(&folded)) return *existing;
    Node made = std::get<Node>(folded);
    made.cause = node.cause;
    return copy.nodes.add(made);
  });
}

}  // namespace taemu::hardware
