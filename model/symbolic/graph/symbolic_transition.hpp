#pragma once

#include <optional>
#include <vector>

#include "model/network/errors.hpp"
#include "model/semantics/discrete_store.hpp"
#include "model/semantics/transition.hpp"
#include "model/symbolic/dbm/zone.hpp"

namespace taemu::symbolic {

/// How time may pass in a state.
struct DelayConstraint {
  Constraints limits;  // the invariants, and the interval of any watched predicates
  bool waits = false;
  /// True if an urgent synchronisation with a clock guard may stop time, and the zone lets it pass anyway.
  bool ignores_urgency = false;
  std::vector<Clock> stopped;  // ascending

  /// 1 for a clock that runs, and otherwise 0.
  int rate(Clock clock) const { return is_running(clock, stopped) ? 1 : 0; }
  /// True if a zone may gain values that no run has.
  bool approximate() const { return ignores_urgency || !stopped.empty(); }
  /// Intersects the zone with the limits, and lets time pass within them if `waits`.
  /// False if it becomes empty. This and `follow` take a Zone or a VectorZone.
  template <class AnyZone>
  bool apply(AnyZone& zone) const {
    if (!zone.constrain(limits)) return false;
    if (!waits) return true;
    if (stopped.empty()) {
      zone.delay_within(limits);
      return true;
    }
    zone.delay(stopped);
    return zone.constrain(limits);
  }
};

/// One transition of the zone graph: an action or none, and the delay constraint of its target.
struct SymbolicTransition {
  Transition transition;  // with no edges, the locations and variables stay
  bool is_delay = false;  // time passes first, into another interval of the watched predicates
  Constraints guard;
  std::vector<Reset> resets;
  StateId target;
  DelayConstraint delay;
  std::optional<EvaluationError> error;  // if set, there are no resets, target or delay

  /// Turns the zone before the transition into the one after it. False if it cannot be taken.
  template <class AnyZone>
  bool follow(AnyZone& zone) const {
    if (is_delay) zone.delay(delay.stopped);
    if (!zone.constrain(guard)) return false;
    for (const Reset& reset : resets) zone.reset(reset);
    return delay.apply(zone);
  }
  /// The condition for taking the transition: its guard, and the target's limits before the resets.
  Constraints enabling() const;
  /// Estimates the transition's memory, with the copies and the times that a witness needs.
  std::int64_t bytes() const;
};

/// A list of symbolic transitions that reuses the storage of those it drops.
class SymbolicTransitions {
 public:
  /// Appends a blank transition. References to the others may become invalid.
  SymbolicTransition& add();
  /// Appends a copy of the transition at this position.
  SymbolicTransition& repeat(std::size_t position);
  void drop_last() { --count_; }
  /// Drops the transitions before `position`.
  void drop_first(std::size_t position);
  void clear() { count_ = 0; }

  std::size_t size() const { return count_; }
  bool has_errors() const;
  SymbolicTransition& operator[](std::size_t position) { return moves_[position]; }
  const SymbolicTransition& operator[](std::size_t position) const { return moves_[position]; }
  auto begin() const { return moves_.begin(); }
  auto end() const { return moves_.begin() + static_cast<std::ptrdiff_t>(count_); }

 private:
  std::vector<SymbolicTransition> moves_;
  std::size_t count_ = 0;
};

/// Turns a constraint on the clocks after these resets into its weakest precondition.
Constraint before_resets(Constraint after, std::span<const Reset> resets);

/// Takes `cut` out of a union of conjunctions, as far as they lie in the zone. It adds only the constraints
/// of `cut` and their negations, which the abstraction is made for.
void exclude(std::vector<Constraints>& alternatives, std::span<const Constraint> cut, const Zone& zone);

}  // namespace taemu::symbolic
