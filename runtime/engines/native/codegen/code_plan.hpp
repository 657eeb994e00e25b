#pragma once

#include <optional>
#include <span>
#include <vector>

#include "model/network/query.hpp"
#include "runtime/engines/native/codegen/claim_masks.hpp"

namespace taemu::engines {

/// An edge's bit among the requests. Each process starts a new word.
using Slot = Id<struct SlotTag>;

/// What static analysis knows about one edge.
struct EdgeFacts {
  Slot slot;
  ProcessId process;
  CellId channel;  // if it is known statically
  bool computes_channel = false;
  bool broadcasts = false;
  bool enters_committed = false;                  // for a broadcast, any edge of its audience may
  bool watched = false;                           // it has watched writes, or a deadline may hear its channel
  bool may_expire = false;                        // there is a random process, and a clock may end its window
  std::vector<EdgeId> audience;                   // of a sender, in edge order
  std::optional<std::vector<ExprId>> conditions;  // if the edge is statically checked
  std::vector<ProcessId> disturbed;
  Footprint::Cells watched_writes;  // the written cells that a query reads

  /// True if it is statically checked, and that check may forbid it.
  bool may_block() const { return conditions && !conditions->empty(); }
};

/// What static analysis knows about one location.
struct LocationFacts {
  bool committed = false;
  bool timed = false;      // its requests compare a clock
  bool sensitive = false;  // they read what another process may write
  /// True if all that it can offer is internal and statically checked, so that its requests show its
  /// candidates.
  bool plain = false;
  /// True if straight-line code offers, claims and fires all that it can offer, with no trial and no search.
  bool fused = false;
};

/// What is decided about a network before it is compiled. The generated code and the kernel both follow it.
struct CodePlan {
  /// Analyses the network. Throws jit::CompileFailure if it is too large, or if a query cannot be compiled.
  CodePlan(const Plan& whole, std::span<const Query> queries);

  /// True for an internal edge that is statically checked and may be offered.
  bool is_plain(EdgeId edge) const;

  const Plan& plan;
  const Network& network;
  ClaimMasks claims;
  Table<EdgeId, EdgeFacts> edges;
  Table<ProcessId, Table<LocationId, LocationFacts>> locations;
  Table<ProcessId, std::int32_t> first_words;  // among the slots; and one more for the end
};

}  // namespace taemu::engines
