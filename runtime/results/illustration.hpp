#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "frontend/uppaal/drawing/drawing.hpp"
#include "runtime/results/report.hpp"

// What the HTML report shows beyond the others.

namespace taemu {

/// A witness or a failure, in the run that shows it.
struct Mark {
  std::string title;
  Tick tick;
  Cycle cycle;
  std::uint64_t seed = 0;
  bool fails = false;
  std::optional<std::size_t> row;    // among the report's queries, then its faults, then its failures
  std::optional<std::size_t> query;  // of a witness: among its timeline's queries
};

/// What one pin did in a timeline, and what the specification allowed it.
struct PinLane {
  struct Change {
    Cycle cycle;
    std::int64_t value = 0;
    // For an output in time: the bounds of its window. One that an event opened has no lower bound.
    std::optional<Cycle> first_allowed;
    std::optional<Cycle> last_allowed;
  };

  std::int64_t initial = 0;
  std::vector<Change> changes;
  std::vector<conformance::Window> windows;  // by their start
};

/// How a pin is at fault. It spans the cycles between a change and its window, or those in which none came.
struct PinMiss {
  enum class Kind : std::uint8_t {
    early,
    late,
    silent,
    not_allowed,
    invariant,  // its value breaks one of the specification
    unknown,    // x or z
    not_taken,  // an input that the specification cannot take
    unheard,
    refused,  // by an invariant of the environment
    fight,
  };

  Kind kind{};
  PortId port;
  Cycle from;
  Cycle to;
  std::optional<Cycle> came;
  Cycle since = from;    // when what led up to it began
  std::size_t mark = 0;  // of its fault
};

/// A range of ticks of one run, as the stops of a cursor.
struct Timeline {
  struct Move {
    std::int32_t process = 0;
    std::int32_t arrow = 0;  // in its drawing
    std::string selection;
  };

  struct Variable {
    std::string name;
    Type::Kind kind{};
  };

  /// The value of a variable, or of a clock in time units. A running clock has `amount` at the first stop,
  /// and grows with the ticks or the cycles.
  struct Value {
    enum class Kind : std::uint8_t { unknown, fixed, ticks, cycles };

    Kind kind{};
    double amount = 0;

    bool operator==(const Value&) const = default;
  };

  /// A condition of a query, or an operand of the condition before it.
  struct Term {
    std::size_t query = 0;
    std::string text;
    bool is_operand = false;
  };

  struct Query {
    std::string title;
    bool is_partial = false;  // it has more conditions than terms
  };

  struct Stop {
    enum class Kind : std::uint8_t { start, step, pins, mark, end };

    Kind kind{};
    Instant instant;
    Cycle cycle;
    std::string channel;      // of a step; empty for an internal edge
    std::vector<Move> moves;  // of a step, with the owner's first
    std::size_t mark = 0;
    // These two have only what differs from the stop before, by position in `variables` and `terms`.
    std::vector<std::pair<std::size_t, Value>> values;
    std::vector<std::pair<std::size_t, std::string>> terms;
  };

  RunSetup setup;  // with the seed of this run
  std::int64_t steps_before = 0;
  bool goes_on = false;             // the run has more steps
  std::vector<std::int32_t> start;  // the location of each process
  std::vector<Stop> stops;
  std::vector<Mark> marks;
  std::vector<Variable> variables;
  std::int64_t omitted_variables = 0;
  std::vector<Query> queries;
  std::vector<Term> terms;
  std::vector<PinLane> pins;  // for the ports of the setup
  std::vector<PinMiss> misses;
  std::optional<symbolic::TimedTrace::Ending> ending;  // only of a run that the checker found
  std::int64_t loop_start = 0;                         // the steps before the loop, if it ends in one
};

/// The drawings of a scenario's automata, and its timelines.
struct Illustration {
  std::vector<std::string> processes;
  Drawings drawings;
  std::vector<Timeline> timelines;  // those of failures come first
  std::vector<std::string> notes;
};

}  // namespace taemu
