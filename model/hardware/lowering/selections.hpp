#pragma once

#include <map>
#include <vector>

#include "model/hardware/circuit/builder.hpp"
#include "model/network/network.hpp"

namespace taemu::hardware {

/// Neighbouring edges from one `select`, which differ only in literals of their updates. The hardware has the
/// first alone, with a value that says which of them it stands for.
struct Selection {
  std::int32_t count = 1;
  /// The first edge's literals that differ, with the value that each edge has there.
  std::map<ExprId, std::vector<std::int32_t>> literals;
};

/// By their first edges.
using Selections = std::map<EdgeId, Selection>;

/// Finds those of the edges that an owner can offer.
Selections find_selections(const Network& network);

/// The entry of a table at an index.
NodeId look_up(Builder& builder, std::span<const std::int32_t> table, NodeId index);

}  // namespace taemu::hardware
