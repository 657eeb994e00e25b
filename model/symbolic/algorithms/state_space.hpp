#pragma once

#include <optional>

#include "model/symbolic/algorithms/expander.hpp"
#include "model/symbolic/graph/abstract_zone_graph.hpp"
#include "model/symbolic/storage/value_store.hpp"
#include "model/symbolic/storage/zone_store.hpp"

namespace taemu::symbolic {

/// A SymbolicState whose zone is in a ZoneStore.
struct Node {
  StateId state;
  ZoneId zone;
  bool timing = false;
};

/// An abstract zone graph together with the stores of its states. Several searches may share one.
class StateSpace {
 public:
  StateSpace(const Network& network, const QueryBounds& query_bounds, AssumedBounds& assumed_bounds,
             Budget& budget);

  AbstractZoneGraph& graph() { return graph_; }
  const AbstractZoneGraph& graph() const { return graph_; }
  ValueStore& values() { return values_; }
  ZoneStore& zones() { return zones_; }
  Budget& budget() { return budget_; }
  const AssumedBounds& assumed_bounds() const { return assumed_bounds_; }
  const Expander::Setup& expander_setup() const { return expander_setup_; }
  /// The expander of the thread that searches.
  Expander& expander();

  /// Calls the graph's `next` on a node.
  void next(const Node& node, Watched watched, ExpandedState& from) {
    graph_.next(load(node), watched, from);
  }
  /// Calls the graph's `delay` on a node.
  void delay(const Node& node, ExpandedState& from) { graph_.delay(load(node), from); }
  /// Enters a node's state, selects its bounds, and gives its zone. That lasts until the next node is loaded.
  const Zone& enter(const Node& node) {
    graph_.enter(node.state);
    graph_.select_bounds(node.timing);
    return load(node).zone;
  }
  /// Calls the graph's `extrapolate`, stores each resulting zone, and visits it with its id.
  template <class Visit>
  void store_extrapolated(const Zone& projection, const Visit& visit) {
    graph_.extrapolate(projection, [&](const Zone& zone) {
      budget_.spend(work_per_stored_zone);
      visit(zones_.save(zone), zone);
    });
  }

 private:
  static constexpr std::int64_t work_per_stored_zone = 300;

  const SymbolicState& load(const Node& node) {
    loaded_.discrete = node.state;
    loaded_.timing = node.timing;
    zones_.load(node.zone, loaded_.zone);
    return loaded_;
  }

  Budget& budget_;
  AssumedBounds& assumed_bounds_;
  ClockMap clocks_;
  ValueStore values_;
  AbstractZoneGraph graph_;
  ZoneStore zones_;
  SymbolicState loaded_;
  Expander::Setup expander_setup_;
  std::optional<Expander> expander_;
};

}  // namespace taemu::symbolic
