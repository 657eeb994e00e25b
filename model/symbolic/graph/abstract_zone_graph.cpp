#include "model/symbolic/graph/abstract_zone_graph.hpp"

#include <algorithm>

namespace taemu::symbolic {

ClockMap compared_clocks(const Network& network, const QueryBounds& query_bounds, Budget& budget) {
  // This charges the budget for building all the tables of a graph.
  budget.spend(100 * std::ssize(network.expressions) + 300 * std::ssize(network.edges) +
               50 * std::ssize(network.cells));
  ClockMap clocks(network);
  for (const Edge& edge : network.edges) clocks.add(edge.guard);
  for (const Process& process : network.processes) {
    for (const Location& location : process.locations) clocks.add(location.invariant);
  }
  for (const ExprId predicate : query_bounds.predicates) clocks.add(predicate);
  for (const Measured& measure : query_bounds.measures) clocks.add(*measure.term);
  if (query_bounds.timer) clocks.add_timer();
  return clocks;
}

AbstractZoneGraph::AbstractZoneGraph(const Network& network, const ClockMap& clocks,
                                     const QueryBounds& query_bounds, DiscreteStore& store,
                                     AssumedBounds& assumed_bounds, Budget& budget)
    : budget_(budget),
      dimension_(clocks.dimension()),
      timer_(query_bounds.timer ? LuBound{dimension_ - 1, *query_bounds.timer} : LuBound{}),
      exact_(network, clocks, store, &assumed_bounds, budget, query_bounds.dead_variables),
      abstraction_(network,
                   find_clock_bounds(network, clocks, query_bounds, exact_.conditions().evaluator(),
                                     assumed_bounds, budget),
                   budget) {}

void AbstractZoneGraph::embed(const SymbolicState& source, Zone& zone) {
  enter(source.discrete);
  select_bounds(source.timing);
  zone.embed(source.zone, abstraction_.active(), dimension_);
}

void AbstractZoneGraph::next(const SymbolicState& source, Watched watched, ExpandedState& from) {
  embed(source, from.zone);
  exact_.next(source.discrete, watched, from);
}

void AbstractZoneGraph::delay(const SymbolicState& source, ExpandedState& from) {
  embed(source, from.zone);
  exact_.read_delay(source.discrete, from.delay);
  budget_.spend(4 * std::ssize(from.zone.bounds()));
  from.delay.apply(from.zone);
}

bool AbstractZoneGraph::follow(const SymbolicTransition& move, const Zone& before, Zone& after) {
  if (move.error) return false;
  budget_.spend(50 + std::ssize(before.bounds()) * 3 +
                before.dimension() * (std::ssize(move.delay.limits) + 4 * std::ssize(move.resets)));
  after = before;
  if (!move.follow(after)) return false;
  enter(move.target);
  return true;
}

bool AbstractZoneGraph::follow(std::span<const SymbolicTransition> moves, Zone& zone) {
  return std::all_of(moves.begin(), moves.end(),
                     [&](const SymbolicTransition& move) { return follow(move, zone, zone); });
}

void AbstractZoneGraph::project(const Zone& zone, bool timing, Zone& projection) {
  select_bounds(timing);
  projection.project(zone, abstraction_.active());
}

}  // namespace taemu::symbolic
