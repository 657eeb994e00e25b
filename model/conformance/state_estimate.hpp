#pragma once

#include "model/conformance/state_set.hpp"
#include "model/support/least.hpp"

namespace taemu::conformance {

/// An output on a pin, which a transition of the specification must give.
struct PinOutput {
  std::int64_t number = 0;
  PinChange change;
};

/// The set of states after following a pin trace up to `now`, with the findings. A copy is independent.
struct StateEstimate {
  Cycle now;
  States states;
  bool started = false;
  bool rested = false;  // all of cycle `now` is done
  Cycle due;            // the next stop, once `rested`
  /// False for a look-ahead, which follows only the specifications.
  bool judges = true;
  bool observers_moved = false;         // in cycle `now`
  std::vector<PinOutput> outputs;       // the known outputs from `now` on, in order of time
  std::vector<bool> extrapolated;       // by clock: its true value has been forgotten
  std::vector<Precedence> precedences;  // of the last instant
  Findings findings;

  void note_margin(History::Margin margin) {
    findings.margins[margin.limit] = least_of(findings.margins[margin.limit], margin.cycles);
  }
  /// True if the pins determine a single state, including its clock values.
  bool is_sure() const { return states.size() == 1 && states.front().clocks.is_point(); }
};

/// Thrown when an observer cannot go on.
class ObserverFailure : public std::runtime_error {
 public:
  ObserverFailure(Violation::Cause why, const std::string& message)
      : std::runtime_error(message), cause(why) {}

  Violation::Cause cause;
};

using Successors = States;

}  // namespace taemu::conformance
