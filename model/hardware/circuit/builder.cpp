#include "model/hardware/circuit/builder.hpp"

#include <algorithm>
#include <bit>

#include "model/hardware/circuit/fold.hpp"
#include "model/hardware/circuit/operations.hpp"

namespace taemu::hardware {

Builder::Builder() {
  constant(0);
  constant(1);
}

void Builder::charge(const std::string& part, const std::string& detail) {
  CauseId& known = causes_[{part, detail}];
  if (!known) known = circuit_.causes.add({part, detail});
  cause_ = known;
}

NodeId Builder::constant(std::int64_t value) { return add(constant_node(value)); }

NodeId Builder::input(Net net, Bounds bounds) {
  circuit_.inputs.push_back(add({Op::input, {}, circuit_.nets.add(std::move(net)).index, bounds}));
  return circuit_.inputs.back();
}

NodeId Builder::stored(Net net, Bounds bounds) {
  if (bounds.low == bounds.high) return constant(bounds.low);
  net.next = circuit_.nodes.next();
  return add({Op::stored, {}, circuit_.nets.add(std::move(net)).index, bounds});
}

void Builder::drive(NodeId target, std::span<const Arm> arms) {
  if (is_constant(target)) return;
  const NodeId next = choose(arms, target);
  circuit_.nets[circuit_.nodes[target].net()].next = next;
}

NodeId Builder::wire(Net net, NodeId value) {
  if (is_constant(value)) return value;
  return add({Op::wire, {value}, circuit_.nets.add(std::move(net)).index});
}

NodeId Builder::apply(Op op, NodeId left, NodeId right) {
  if (!needs_full_width(op)) return add({op, {left, right}});
  const Bounds results = results_of(op, bounds(left), bounds(right));
  const auto amount = static_cast<std::uint64_t>(bounds(right).low);
  if (is_constant(right) && !is_constant(left) && !bounds(left).is_signed() && std::has_single_bit(amount)) {
    if (op == Op::divide) return slice(left, std::countr_zero(amount), results);
    if (op == Op::remainder) return slice(left, 0, results);
  }
  return narrow(add({op, {left, right}}), results);
}

NodeId Builder::plus(NodeId left, std::int64_t right) {
  return right < 0 ? apply(Op::subtract, left, constant(-right)) : apply(Op::add, left, constant(right));
}

NodeId Builder::slice(NodeId value, int first_bit, Bounds bounds) {
  return add({Op::slice, {value}, first_bit, bounds});
}

NodeId Builder::narrow(NodeId value, Bounds within) {
  const Bounds common{std::max(bounds(value).low, within.low), std::min(bounds(value).high, within.high)};
  return common.low <= common.high ? slice(value, 0, common) : constant(within.low);
}

NodeId Builder::choose(NodeId when, NodeId then, NodeId otherwise) {
  return add({Op::choose, {when, then, otherwise}});
}

NodeId Builder::choose(std::span<const Arm> arms, NodeId otherwise) {
  for (std::size_t i = arms.size(); i > 0; --i)
    otherwise = choose(arms[i - 1].when, arms[i - 1].value, otherwise);
  return otherwise;
}

NodeId Builder::add(const Node& node) {
  const Folded folded = fold(circuit_, node);
  if (const auto* known = std::get_if<NodeId>(&folded)) return *known;
  Node made = std::get<Node>(folded);
  made.cause = cause_;
  return index_.add(circuit_, made);
}

NodeId Builder::tree(Op op, std::vector<NodeId> bits, NodeId neutral) {
  std::sort(bits.begin(), bits.end());
  bits.erase(std::unique(bits.begin(), bits.end()), bits.end());
  std::erase(bits, neutral);
  // Balanced, since a change must otherwise ripple through a long chain, in a simulator too.
  for (std::size_t step = 1; step < bits.size(); step *= 2) {
    for (std::size_t i = 0; i + step < bits.size(); i += 2 * step)
      bits[i] = apply(op, bits[i], bits[i + step]);
  }
  return bits.empty() ? neutral : bits.front();
}

}  // namespace taemu::hardware
