#pragma once

#include <vector>

#include "model/network/footprint.hpp"
#include "model/network/query.hpp"
#include "model/support/id_set.hpp"

namespace taemu::symbolic {

/// A read of some cells.
struct Use {
  IdRange<CellId> cells;
  /// The cells that it is assigned to, if that is all it is read for and nothing can fail. Otherwise empty.
  IdRange<CellId> target;
  bool is_exposed = true;  // false if the same code has set all of the cells before

  auto operator<=>(const Use&) const = default;
};

/// What an update or a function does with the state.
struct Effect {
  std::vector<Use> uses;
  std::vector<CellId> sets;  // on every way through it; ascending
};

/// What the code of a network reads and sets, and which cells can make a difference.
class DataFlow {
 public:
  explicit DataFlow(const Network& network);

  const Network& network() const { return network_; }
  const Effect& update(EdgeId edge) const { return updates_[edge]; }
  /// What the edge's guard and its channel's indices read.
  const Footprint::Cells& request(EdgeId edge) const { return requests_[edge]; }
  /// What the location's invariant and its rates read.
  const Footprint::Cells& invariant(ProcessId process, LocationId location) const {
    return invariants_[process][location];
  }

  /// The cells whose values a query needs in every state.
  Footprint::Cells observed_by(const Query& query) const;
  /// The cone of influence: these cells, and all on which they, a transition, a delay or an error may depend.
  IdSet<CellId> cone_of(const Footprint::Cells& observed) const;

 private:
  const Network& network_;
  Footprints footprints_;
  Table<EdgeId, Effect> updates_;
  Table<EdgeId, Footprint::Cells> requests_;
  Table<ProcessId, Table<LocationId, Footprint::Cells>> invariants_;
  Footprint::Cells decisive_;         // what is read for more than an assignment
  Readers<IdRange<CellId>> sources_;  // for each cell, what is assigned to it
};

}  // namespace taemu::symbolic
