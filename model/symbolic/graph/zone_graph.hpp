#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "model/symbolic/graph/actions.hpp"

namespace taemu::symbolic {

class DeadVariables;

/// The predicates that a search follows through delays. Their thresholds cut time into intervals in which
/// none of them changes: an instant on a threshold, or the open interval between two. A zone then lies within
/// one interval, and a delay transition leads to the next.
using Watched = std::span<const ExprId>;

/// A zone of one state, with its outgoing symbolic transitions.
struct ExpandedState {
  Zone zone;
  DelayConstraint delay;
  SymbolicTransitions moves;
};

/// The exact zone graph of a network, as a transition system: `initial` and `next` list transitions, and
/// `SymbolicTransition::follow` gives the zone that one leads to. It may be infinite, since it does not
/// extrapolate. The caller's store numbers the discrete states, and holds the one that was last entered.
class ZoneGraph {
 public:
  /// All arguments must outlive the graph. `assumed_bounds` may be null; see Conditions.
  ZoneGraph(const Network& network, const ClockMap& clocks, DiscreteStore& store,
            AssumedBounds* assumed_bounds, Budget& budget, const DeadVariables* dead_variables = nullptr);
  ZoneGraph(const ZoneGraph&) = delete;
  ZoneGraph& operator=(const ZoneGraph&) = delete;

  /// Loads a stored discrete state as the current one.
  void enter(StateId state) { store_.load(state); }
  const State& state() const { return store_.state; }
  Conditions& conditions() { return conditions_; }
  Actions& actions() { return actions_; }

  /// Fills `from` with the transitions from any clock values into the initial state;
  /// none if an invariant is false there.
  void initial(Watched watched, ExpandedState& from);
  /// Enters the state, and fills `delay` with its delay constraint.
  void read_delay(StateId state, DelayConstraint& delay);
  /// Enters the state, applies its delay constraint to `from.zone`, and fills in the rest of `from`.
  void next(StateId state, Watched watched, ExpandedState& from);
  /// Fills `from` with the transitions from a part of a zone into the intervals of other watched predicates,
  /// with no delay and no action.
  void initial_from(StateId state, const Zone& part, Watched watched, ExpandedState& from);

  /// The part of an expanded zone from which no transition can be taken, now or later. Without `may_delay`,
  /// the part from which no action can be taken now.
  std::vector<Zone> deadlocked(const ExpandedState& from, bool may_delay);

 private:
  void find_thresholds(Watched watched);
  /// Visits each interval that the zone meets, with its constraints in `interval`.
  /// Starts at threshold `first`.
  void for_each_interval(const Zone& zone, std::size_t first, Constraints& interval,
                         const std::function<void()>& visit);
  /// Replaces each transition by one for each interval in which it may end.
  void split(Watched watched, ExpandedState& from);
  /// Narrows the delay constraint to the interval that the zone lies in,
  /// and gives what time may reach from there.
  std::optional<Constraints> confine_to_zone(ExpandedState& from);
  void add_delay_transitions(StateId state, const DelayConstraint& unwatched, const Constraints& reach,
                             ExpandedState& from);
  /// Restricts a delay constraint to an interval. No time passes on a threshold.
  void confine(DelayConstraint& delay, const Constraints& interval) const;

  const ClockMap& clocks_;
  DiscreteStore& store_;
  Budget& budget_;
  Conditions conditions_;
  Actions actions_;
  std::vector<Threshold> thresholds_;
};

}  // namespace taemu::symbolic
