#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "model/semantics/state.hpp"
#include "model/semantics/transition.hpp"
#include "model/tester/fault.hpp"
#include "model/tester/monitor.hpp"
#include "model/tester/pins.hpp"

// The inputs and the results of the conformance checker. Times are cycles at the pins.

namespace taemu::conformance {

/// Limits past which the run fails, as the tester's fault. docs/limits.md states them.
constexpr std::size_t max_states = 10'000;
constexpr std::size_t max_events_at_once = 64;
/// How many values of a reported variable are kept. The rest are only counted.
constexpr std::size_t max_reported_values = 4096;
/// The longest run, in cycles, that zones can represent.
constexpr std::int64_t max_checked_cycles = std::int64_t{1} << 55;

struct PinRecord;
using PinHook = std::function<void(const PinRecord&)>;

/// What the checker is built from. The network, the settings and the queries must outlive the checker.
struct Config {
  const Network& network;  // with its specifications and observers
  const Settings& settings;
  std::span<const Query> queries;
  std::int64_t divider = 1;  // the cycles in a tick
  bool recorded = false;     // all pins come from a file
  bool keeps_steps = false;
  PinHook on_pins;  // if set, it gets the pin trace, and the steps have their writes

  std::int64_t cycles_per_unit() const { return divider * settings.resolution; }
};

/// A clock bound of a specification, for which a margin is reported.
struct ClockLimit {
  ProcessId process;
  ExprId comparison;
  const NamedLiteral* parameter = nullptr;  // the constant that gives the bound, if one does
};

/// A ClockLimit with a parameter, which the device has missed.
struct Breach {
  std::int32_t limit = 0;
  std::int64_t factor = 1;  // of the parameter in the bound
  std::int64_t missed = 0;  // in cycles; 0 where that depends on when a late output comes
};

/// The values that a variable took, in order. A missing one stands for all that the pins leave open there.
using ValueSequence = std::vector<std::optional<std::int32_t>>;

/// The values of one of the network's `reported` variables.
struct ValueLog {
  std::int64_t count = 0;
  ValueSequence first;

  void add(std::optional<std::int32_t> value) {
    ++count;
    if (first.size() < max_reported_values) first.push_back(value);
  }
};

/// What a variable or a clock holds after a step of a run with devices.
struct Written {
  CellId cell;
  std::optional<Content> content;  // none if the pins do not fix it
  bool counts_cycles = false;      // it is one of the checker's clocks, in half cycles

  bool operator==(const Written&) const = default;
};

/// A transition of the specifications or the observers, in one run that explains the pins.
struct FollowedStep {
  Cycle cycle;
  Transition transition;
  std::vector<Written> writes;
};

/// What the checker has found for one query.
struct QueryFinding {
  std::optional<Cycle> sure;      // from this cycle on, every state has a witness behind it
  std::optional<Cycle> possible;  // from this cycle on, some state has one
  EdgeId choice;                  // the last hidden choice on that state's way; may be none
  std::string error;
  DeadlineCounts deadline;
  std::vector<double> values;  // of a `sup` or an `inf`
};

/// The results of a run so far: verdicts of queries, coverage and margins.
struct Findings {
  std::vector<QueryFinding> queries;
  IdSet<EdgeId> taken;  // the edges surely taken; one stands for all that a `select` expands to
  std::vector<std::optional<std::int64_t>> margins;          // for each ClockLimit, in cycles
  std::vector<std::optional<std::int64_t>> latency_margins;  // for each device
  std::vector<ValueLog> values;                              // for each reported variable
  IdSet<DeviceId> could_answer;     // the devices that were allowed an output at some time
  std::vector<FollowedStep> steps;  // the steps since the last `take_steps`
};

/// Two outputs of one cycle, which the specification allows in only this order.
struct Precedence {
  Cycle cycle;
  PortId first;
  PortId second;
};

/// An interval of cycles in which an output was allowed.
struct Window {
  PortId port;
  std::optional<std::int32_t> value;  // a variable's new value; none if several were allowed
  Cycle from;
  std::optional<Cycle> to;       // the last allowed cycle; none if there is no end
  std::vector<Breach> if_early;  // what an output before `from` breaks
  std::vector<Breach> if_late;
};

/// Why no state is left, or why the checker cannot go on.
struct Violation {
  enum class Cause : std::uint8_t {
    silence,     // time ran out, and an output would have been in order
    output,      // an output was not allowed
    pin_value,   // an invariant does not allow a pin's value
    unknown,     // a recorded pin is x or z
    input,       // no state can take an input
    timelock,    // time ran out, and no output could have helped
    observer,    // an observer's invariant ran out
    zeno,        // an observer never rests
    evaluation,  // an evaluation error, or a pin's value outside its variable's range
    limit,
  };

  Cause cause{};
  Cycle cycle;
  DeviceId device;
  std::optional<PinChange> came;  // the pin change at fault; for `silence`, the late output if it came
  CellId channel;                 // of an `input`
  std::vector<Window> allowed;
  Cycle since;          // when the specification last moved at a pin
  CellId since_what;    // the channel or the variable of that move; none for the start of the run
  Cycle watched_until;  // for `silence`: the last cycle in which to look for a late output
  std::string where;    // the locations, with what they allow; or for the last four causes, what went wrong
  std::vector<std::int64_t> pins;  // each port's value, at `cycle` or when the output came
  std::vector<PinChange> lead_up;
  std::vector<Breach> breaches;
};

/// An output that is at fault on the environment's side, whatever the specification allows.
struct RefusedOutput {
  enum class Cause : std::uint8_t { unheard, invariant, fight };

  Cause cause{};
  PortId port;
};

/// The pins' changes in one cycle, and the windows that the specifications had opened since the last record.
/// A window may reach past the cycle. The record at the end of the run has no changes.
struct PinRecord {
  Cycle cycle;
  std::vector<PinChange> changes;
  std::vector<Window> allowed;
  Cycle since;                           // the cycle of the last record, from which the windows count
  const Violation* violation = nullptr;  // only at the end of the run, and only during the hook's call
  std::vector<RefusedOutput> refused;    // these come in a record of their own, when their fault is found
};

/// Whether none, some or all of the states can take an input, and for how long that stays so.
struct InputReadiness {
  Readiness readiness = Readiness::none;
  Cycle until = Cycle::never();  // the readiness is the same in all cycles before this one
};

/// The values that one location, variable or clock has in the set of states.
struct PossibleValues {
  CellId cell;
  std::vector<std::int64_t> values;  // ascending; a clock has one value, in cycles, or none
};

/// Outputs of which a run has shown none, although it should have.
struct Omission {
  DeviceId device;
  std::vector<PortId> ports;
  bool is_owed = false;  // the specification is bound to give one
};

}  // namespace taemu::conformance
