#pragma once

#include <span>
#include <vector>

#include "model/zones/conditions.hpp"
#include "model/zones/leg.hpp"

namespace taemu::zones {

/// UPPAAL's rules for actions and delays, on the state that is loaded and a zone of clock values.
class Actions {
 public:
  Actions(const Network& network, const ClockMap& clocks, const State& state, ValueStore& values,
          Conditions& conditions, Ceilings& ceilings, Meter& meter);

  /// Appends a leg for each transition that is allowed somewhere in the zone, and perhaps for a few that are
  /// not. A part that cannot be evaluated gives a leg with an error.
  void add_legs(const Zone& zone, Legs& legs);

  /// Fills in a blank stay. Gives false if no clock values fit the invariants. Throws EvaluationError.
  bool read_stay(Stay& stay);

 private:
  /// An edge whose guard may hold.
  struct Open {
    CellId channel;
    EdgeId edge;
    std::size_t first = 0;  // its constraints in `guards_`
    std::size_t count = 0;
  };

  const Location& location(const Process& process) const {
    return process.locations[state_.location(process)];
  }
  std::span<const Constraint> guard_of(const Open& open) const {
    return std::span(guards_).subspan(open.first, open.count);
  }

  void find_open_edges(const Zone& zone, Legs& legs);
  void add_partners(const Zone& zone, Legs& legs);
  /// Adds each way in which these listeners can join the broadcast, or be unable to.
  void add_listeners(std::span<const Open> listeners, const Zone& zone, Legs& legs);
  void join(const Open& open);
  /// Makes a leg of `transition_` and `guard_`.
  void add_leg(const Zone& zone, Legs& legs);
  bool execute(Leg& leg);
  void apply_priorities(const Zone& zone, Legs& legs);
  void read_urgency(Stay& stay);

  const Network& network_;
  const ClockMap& clocks_;
  const State& state_;
  ValueStore& values_;
  Conditions& conditions_;
  Ceilings& ceilings_;
  Meter& meter_;
  bool has_urgent_channels_ = false;

  // The state in hand.
  bool committed_ = false;
  std::vector<Open> owners_;
  std::vector<Open> listeners_;  // by channel, then by edge
  std::vector<Open> urgent_;
  Constraints guards_;
  Constraints ignored_;
  // The transition in hand.
  Transition transition_;
  Constraints guard_;
};

}  // namespace taemu::zones
