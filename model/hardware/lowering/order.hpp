#pragma once

#include "model/hardware/circuit/builder.hpp"

namespace taemu::hardware {

/// One of the things that an Order chooses among.
struct Alternative {
  NodeId counted;           // it takes part in the draw
  std::int64_t weight = 1;  // how many places it has in the order
  std::int32_t set = 0;     // alternatives of two sets are never counted, or eligible, at once
};

/// A priority order over alternatives, which is fixed or starts at a random one.
class Order {
 public:
  /// With a `draw`, the order starts at a random place among the counted alternatives, and wraps round. Its
  /// bits from `first_bit` up pick the start.
  Order(Builder& builder, std::vector<Alternative> alternatives, NodeId draw, int first_bit);

  /// For each alternative, whether it is the first that is eligible.
  std::vector<NodeId> first(const std::vector<NodeId>& eligible) const;
  /// Which of its places an alternative has, if it is that one.
  NodeId place_of(std::size_t alternative) const;

 private:
  Builder* builder_;
  std::vector<Alternative> alternatives_;
  std::vector<NodeId> positions_;          // of the alternatives, each in its set
  std::map<std::int32_t, NodeId> starts_;  // by set; empty if all are 0
};

}  // namespace taemu::hardware
