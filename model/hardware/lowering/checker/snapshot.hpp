#pragma once

#include <map>

#include "model/conformance/alphabet.hpp"
#include "model/hardware/lowering/executor.hpp"

namespace taemu::hardware::checker {

using conformance::Alphabet;
using conformance::Clock;
using conformance::ComponentId;
using conformance::Event;
using conformance::EventId;
using conformance::per_cycle;
using conformance::Slot;

/// A clock value: a signal in cycles, plus a constant in half cycles.
struct Term {
  NodeId cycles = Builder::zero;
  std::int64_t halves = 0;

  auto operator<=>(const Term&) const = default;
};

/// The value of a clock, as the terms that it may equal, each with a one-hot select bit. So a comparator
/// reads a register directly, however many resets and delays lie between.
using ClockValue = std::map<Term, NodeId>;

/// What the checker keeps for one query. The last four are a deadline's.
struct QueryFlags {
  NodeId witnessed = Builder::zero;
  NodeId failed = Builder::zero;  // it could not be evaluated, and is judged no more
  NodeId open = Builder::zero;
  NodeId triggered = Builder::zero;
  NodeId met = Builder::zero;  // an obligation has had its response
  NodeId heard_trigger = Builder::zero;
  NodeId heard_response = Builder::zero;

  bool operator==(const QueryFlags&) const = default;
};

/// The one state of the specifications and the observers, at some point within a cycle.
struct Snapshot {
  Table<Slot, NodeId> values;
  std::vector<ClockValue> clocks;
  std::vector<QueryFlags> queries;
  std::vector<NodeId> pending;    // the events of this cycle that have yet to happen
  NodeId broken = Builder::zero;  // something could not be evaluated, on this path or an alternative

  bool operator==(const Snapshot&) const = default;
};

/// A step: whether it can be taken, and the state after it.
struct Attempt {
  NodeId possible;
  Snapshot after;
};

Snapshot choose(Builder& builder, NodeId when, const Snapshot& then, const Snapshot& otherwise);
/// Selects the first attempt that is possible. If none is, the resulting state is arbitrary; `none` is used
/// if there are no attempts.
Attempt first_of(Builder& builder, std::vector<Attempt> attempts, const Snapshot& none);
/// High if two snapshots differ. Clocks count as different unless they are the same term.
NodeId differ(Builder& builder, const Snapshot& one, const Snapshot& other);

/// Sets a clock to `reset.value` cycles plus `halves` half cycles, while `reset.when` is high.
void reset_clock(Builder& builder, ClockValue& clock, Write reset, std::int64_t halves = 0);
ClockValue shifted(Builder& builder, const ClockValue& clock, std::int64_t halves,
                   NodeId stopped = Builder::zero);
/// Compares `clock - minus` with a bound in cycles.
NodeId compare_clocks(Builder& builder, const ClockValue& clock, const ClockValue& minus, BinaryOp relation,
                      NodeId bound);
/// The value for a clock's register: whole cycles, saturated at `top`.
NodeId saturated(Builder& builder, const ClockValue& clock, std::int64_t top);

inline ClockValue clock_at(Term term) { return {{term, Builder::one}}; }

}  // namespace taemu::hardware::checker
