#pragma once

#include <functional>
#include <span>

#include "model/symbolic/graph/abstraction.hpp"
#include "model/symbolic/graph/zone_graph.hpp"

namespace taemu::symbolic {

/// A state of the abstract zone graph.
struct SymbolicState {
  StateId discrete;
  Zone zone;            // over the active clocks of the discrete state
  bool timing = false;  // the query's timer runs, and so is active
};

/// Maps the clocks that the network or the queries compare. The queries' timer, if any, comes last.
ClockMap compared_clocks(const Network& network, const QueryBounds& query_bounds, Budget& budget);

/// The zone graph of a network with extrapolation: the finite transition system that the algorithms search.
/// It keeps no zones, and knows nothing of the order of a search.
///
/// `initial` and `next` list transitions. The states that one leads to come from `follow`, `project` and
/// `extrapolate`. These are separate steps, so that a search can drop a zone before the costly last one.
class AbstractZoneGraph {
 public:
  /// `clocks` must come from `compared_clocks`, and `store` must hold the initial state. All arguments but
  /// `query_bounds` must outlive the graph.
  AbstractZoneGraph(const Network& network, const ClockMap& clocks, const QueryBounds& query_bounds,
                    DiscreteStore& store, AssumedBounds& assumed_bounds, Budget& budget);

  /// Fills `from` with the transitions into the initial states.
  void initial(Watched watched, ExpandedState& from) { exact_.initial(watched, from); }
  /// Enters a state, and fills `from` with its zone over all clocks and the transitions that leave it.
  void next(const SymbolicState& source, Watched watched, ExpandedState& from);
  /// Like `next`, but it lists no transitions, and watches no predicate.
  void delay(const SymbolicState& source, ExpandedState& from);

  /// Follows a transition or a path exactly, and enters its target. False if it cannot be taken.
  bool follow(const SymbolicTransition& move, const Zone& before, Zone& after);
  bool follow(std::span<const SymbolicTransition> moves, Zone& zone);
  /// Projects a zone of the entered state onto the clocks that are active there.
  void project(const Zone& zone, bool timing, Zone& projection);
  /// Extrapolates the last projection, or a larger zone over its clocks, and visits each resulting zone.
  void extrapolate(const Zone& projection, const std::function<void(const Zone&)>& visit) {
    abstraction_.extrapolate(projection, visit);
  }

  /// Makes a discrete state the one that `conditions` evaluates.
  void enter(StateId state) { exact_.enter(state); }
  /// Makes `abstraction` describe the entered state. `next` and `project` do so too.
  void select_bounds(bool timing) { abstraction_.select_bounds(exact_.state(), timing ? timer_ : LuBound{}); }

  ZoneGraph& exact() { return exact_; }
  Conditions& conditions() { return exact_.conditions(); }
  const Abstraction& abstraction() const { return abstraction_; }
  /// The dimension of a zone over all clocks.
  Clock dimension() const { return dimension_; }
  Clock timer() const { return timer_.clock; }

 private:
  /// Enters a state, and gives its zone over all clocks.
  void embed(const SymbolicState& source, Zone& zone);

  Budget& budget_;
  Clock dimension_;
  LuBound timer_;
  ZoneGraph exact_;
  Abstraction abstraction_;
};

}  // namespace taemu::symbolic
