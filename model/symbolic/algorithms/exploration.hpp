#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "model/semantics/interpreter.hpp"
#include "model/symbolic/algorithms/answer.hpp"
#include "model/symbolic/algorithms/reachability_search.hpp"
#include "model/symbolic/algorithms/schedule.hpp"

namespace taemu::symbolic {

/// The data that lasts from one exploration for a group of queries to the next.
struct VerificationContext {
  const Network& network;
  const Dependencies& dependencies;
  std::int64_t resolution;
  Budget budget;
  AssumedBounds assumed_bounds{network};
  std::optional<Abort> abort;
};

/// A callback that builds the symbolic transitions from the initial state to the current node.
using PathBuilder = std::function<std::vector<SymbolicTransition>()>;

/// A path that may be a witness.
struct CandidateWitness {
  std::vector<SymbolicTransition> moves;
  TimedTrace::Ending ending = TimedTrace::Ending::state;
  std::size_t loop_start = 0;  // an index into `moves`
  /// Checks the last concrete state, if the zones alone do not settle it.
  std::function<bool(Interpreter&)> accepts_end;

  /// Makes the path end, after a delay, somewhere in this part of its last zone.
  CandidateWitness& end_in(Constraints part);
};

/// The progress of the convex-hull approximation. Where states have very many zones, their hulls may quickly
/// prove what the zones would take long to. They may also reach endlessly many states, so they get one try.
struct ConvexHullAttempt {
  enum class Stage : std::uint8_t { untried, running, over };

  Stage stage = Stage::untried;
  std::int64_t max_states = 0;
};

/// One pass over a network, under one abstraction.
class Exploration {
 public:
  /// Whether the search has met an evaluation error, and whether a run confirms it.
  enum class Errors : std::uint8_t { none, unconfirmed, reached };

  Exploration(VerificationContext& context, const QueryBounds& query_bounds, ConvexHullAttempt& hulls);

  const Network& network() const { return context_.network; }
  StateSpace& space() { return space_; }
  bool is_exact() const { return exact_; }
  bool uses_hulls() const { return uses_hulls_; }
  /// True if every path is that of some run, stopwatches aside.
  bool preserves_paths() const { return !uses_hulls_ && space_.graph().abstraction().preserves_paths(); }
  Errors errors() const { return errors_; }

  /// Finds concrete times for the candidate, and validates that trace. Gives nothing if either step fails.
  std::optional<TimedTrace> concretise(const CandidateWitness& candidate);
  /// True if the search should be abandoned, to start or to end the attempt with convex hulls.
  bool switches_abstraction(const ReachabilitySearch& search);
  /// Records the evaluation errors among a node's transitions. Call it for every expanded node.
  void note_errors(const ExpandedState& here, const PathBuilder& build_path);

  /// The deadlocked part of an expanded zone. Unless `is_certain` holds, the result may be too large.
  std::vector<Zone> deadlocked(const ExpandedState& here) {
    return space_.graph().exact().deadlocked(here, is_certain(here.delay));
  }
  /// True if the zones give the deadlocks under this delay constraint exactly.
  bool is_certain(const DelayConstraint& delay) const;

 private:
  std::optional<TimedTrace> concretise_at(const CandidateWitness& candidate, std::int64_t resolution);
  /// Looks for a loop of concrete states, since with stopped clocks a loop of zones proves nothing.
  bool repeats(const CandidateWitness& candidate, std::int64_t resolution);
  /// Replays the candidate at these times on a trace validator. Gives nothing if it is rejected.
  std::optional<TimedTrace> validate(const CandidateWitness& candidate,
                                     std::span<const TimedValuation> valuations, std::int64_t resolution);

  VerificationContext& context_;
  ConvexHullAttempt& hulls_;
  bool exact_;
  bool uses_hulls_;
  StateSpace space_;
  Errors errors_ = Errors::none;
  int unconfirmed_errors_ = 0;
};

bool any_approximate(std::span<const SymbolicTransition> moves);

}  // namespace taemu::symbolic
