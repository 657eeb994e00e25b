#pragma once

#include <map>
#include <span>

#include "model/hardware/circuit/node_index.hpp"

namespace taemu::hardware {

/// One arm of a multiplexer: a condition, and the value that it selects.
struct Arm {
  NodeId when;
  NodeId value;
};

/// Builds a circuit. It folds constants and shares nodes as it goes, so a caller that unrolls a loop can see
/// when the loop has ended.
class Builder {
 public:
  Builder();

  Circuit& circuit() { return circuit_; }
  Bounds bounds(NodeId node) const { return circuit_.nodes[node].bounds; }
  bool is_constant(NodeId node) const { return circuit_.is_constant(node); }

  /// Gives the nodes from now on this cause.
  void charge(const std::string& part, const std::string& detail = {});

  static constexpr NodeId zero{0};
  static constexpr NodeId one{1};
  NodeId constant(std::int64_t value);
  NodeId input(Net net, Bounds bounds);
  /// Adds a register, which keeps its value until it is driven.
  NodeId stored(Net net, Bounds bounds);
  /// At each edge the register takes the first arm that applies, or else keeps its value.
  void drive(NodeId target, std::span<const Arm> arms);
  void drive(NodeId target, std::initializer_list<Arm> arms) { drive(target, {arms.begin(), arms.size()}); }
  NodeId wire(Net net, NodeId value);

  NodeId apply(Op op, NodeId left, NodeId right);
  NodeId plus(NodeId left, std::int64_t right);
  NodeId equal(NodeId left, std::int64_t right) { return apply(Op::equal, left, constant(right)); }
  NodeId less(NodeId left, std::int64_t right) { return apply(Op::less, left, constant(right)); }
  NodeId slice(NodeId value, int first_bit, Bounds bounds);
  /// Truncates a value that is known to be within these bounds whenever it is used.
  NodeId narrow(NodeId value, Bounds within);
  NodeId choose(NodeId when, NodeId then, NodeId otherwise);
  /// A priority multiplexer: the value of the first arm that applies, or else `otherwise`.
  NodeId choose(std::span<const Arm> arms, NodeId otherwise);

  NodeId invert(NodeId bit) { return add({Op::invert, {bit}}); }
  NodeId nonzero(NodeId value) { return invert(equal(value, 0)); }
  NodeId both(NodeId left, NodeId right) { return apply(Op::bit_and, left, right); }
  NodeId unless(NodeId left, NodeId right) { return both(left, invert(right)); }
  NodeId either(NodeId left, NodeId right) { return apply(Op::bit_or, left, right); }
  NodeId all(std::vector<NodeId> bits) { return tree(Op::bit_and, std::move(bits), one); }
  NodeId any(std::vector<NodeId> bits) { return tree(Op::bit_or, std::move(bits), zero); }

 private:
  NodeId add(const Node& node);
  NodeId tree(Op op, std::vector<NodeId> bits, NodeId neutral);

  Circuit circuit_;
  NodeIndex index_;
  std::map<std::pair<std::string, std::string>, CauseId> causes_;
  CauseId cause_;
};

}  // namespace taemu::hardware
