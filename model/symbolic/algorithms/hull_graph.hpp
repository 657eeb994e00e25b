#pragma once

#include <deque>
#include <map>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "model/symbolic/algorithms/cycles.hpp"
#include "model/symbolic/algorithms/exploration.hpp"
#include "model/symbolic/algorithms/loop_search.hpp"

namespace taemu::symbolic {

/// Rules out maximal paths in a restricted graph, with one convex hull in place of all zones of a state.
///
/// The hulls grow until they hold all that the roots reach. An endless path must at last stay in one of their
/// cyclic components, so zones are then searched only within each of those, starting from its hulls.
class HullGraph {
 public:
  HullGraph(Exploration& exploration, RestrictedGraph& graph, std::span<const Node> roots);

  /// Expands one node at most. False if there is nothing left to do.
  bool step();
  /// The hulls in which no maximal path starts, and no path to an evaluation error. Call it after the last
  /// step.
  std::vector<Node> ruled_out() const;

 private:
  using Index = std::uint32_t;
  /// A discrete state, and the side of each of the predicate's thresholds. No hull may span two intervals.
  using Key = std::pair<StateId, std::string>;

  struct Hull {
    Node node;
    std::vector<Arc> arcs;
    bool waits = false;
    bool is_suspect = false;   // it may lead to a maximal path or an error
    bool is_searched = false;  // it lies in the component that `loops_` is in
  };

  /// The key of a projected zone of the entered state.
  Key key_of(StateId state, const Zone& projection);
  /// Makes a hull include a projected zone of the entered state, and gives its index.
  Index include(StateId state, const Zone& projection);
  void expand(Index index);
  Arc arc_of(Index source, const SymbolicTransition& move, Index target);
  bool may_end_here();

  void find_components();
  void begin_component();
  void search_component();
  /// Makes a suspect of a hull, and of each that leads to it.
  void suspect(Index index);

  Exploration& exploration_;
  RestrictedGraph& graph_;
  StateSpace& space_;
  std::deque<Hull> hulls_;
  std::map<Key, Index> indices_;
  std::deque<Index> waiting_;  // to be expanded
  bool sets_clocks_ahead_ = false;

  std::vector<std::vector<Index>> predecessors_;  // empty until the hulls are complete
  std::vector<std::vector<Index>> components_;
  std::size_t begun_ = 0;  // how many of them
  PassedList finished_{space_.zones(), space_.budget()};
  LoopSearch loops_{graph_, finished_};

  ExpandedState here_;
  std::vector<Threshold> thresholds_;
  Zone hull_;
};

}  // namespace taemu::symbolic
