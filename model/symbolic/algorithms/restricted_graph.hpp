#pragma once

#include <algorithm>

#include "model/symbolic/algorithms/state_space.hpp"

namespace taemu::symbolic {

/// The part of a zone graph in which a predicate keeps one value, during delays too.
class RestrictedGraph {
 public:
  RestrictedGraph(const Network& network, StateSpace& space, ExprId predicate, bool value)
      : network_(network), space_(space), predicate_(predicate), value_(value) {}

  const Network& network() const { return network_; }
  StateSpace& space() { return space_; }
  ExprId predicate() const { return predicate_; }
  Watched watched() const { return {&predicate_, 1}; }

  /// Visits the index of each transition that stays in this part, with the projection of the zone that it
  /// leads to. Its target is then entered. Throws EvaluationError if the predicate fails there.
  template <class Visit>
  void for_each_successor(const ExpandedState& from, const Visit& visit) {
    AbstractZoneGraph& graph = space_.graph();
    for (std::uint32_t i = 0; i < from.moves.size(); ++i) {
      if (!graph.follow(from.moves[i], from.zone, after_)) continue;
      if (graph.conditions().holds(predicate_, after_) != value_) continue;
      graph.project(after_, false, projection_);
      visit(i, projection_);
    }
  }

 private:
  const Network& network_;
  StateSpace& space_;
  ExprId predicate_;
  bool value_;
  Zone after_;
  Zone projection_;
};

/// True if time can pass for ever under this delay constraint.
inline bool is_endless(const DelayConstraint& delay) {
  return delay.waits && std::none_of(delay.limits.begin(), delay.limits.end(), [&](const Constraint& limit) {
           return delay.rate(limit.plus) > delay.rate(limit.minus);
         });
}

}  // namespace taemu::symbolic
