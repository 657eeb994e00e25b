#pragma once

#include <memory>
#include <span>

#include "model/symbolic/algorithms/exploration.hpp"

namespace taemu::symbolic {

/// The base of the algorithms that decide one query, over as many explorations as it takes.
class QueryAlgorithm {
 public:
  enum class Status : std::uint8_t {
    open,
    settled,
    again,  // it needs another exploration, with the precision that `add_to` asks for
  };

  virtual ~QueryAlgorithm() = default;

  /// True if the query can share one reachability search with others.
  virtual bool shares_search() const { return true; }
  /// False if the query needs no reachability search, and goes straight from `begin` to `conclude`.
  virtual bool examines_nodes() const { return true; }
  /// True if `examine` may also be given the nodes of random depth-first searches, in any order.
  virtual bool accepts_random_dfs() const { return false; }

  // A GroupSearch calls these for each exploration, in this order.

  void reopen();
  /// Adds to the bounds what this query needs of the abstraction.
  void add_to(QueryBounds& query_bounds) const;
  /// Makes the reachability search. Only an algorithm that does not share may make one of its own kind.
  virtual ReachabilitySearch make_search(StateSpace& space) { return ReachabilitySearch(space); }
  virtual void begin(Exploration& /*exploration*/, ReachabilitySearch& /*search*/) {}
  /// Called for each node, with its state entered.
  virtual void examine(Exploration& exploration, ReachabilitySearch& search) = 0;
  /// Called after the last node, again and again for as long as the query is open.
  virtual void conclude(Exploration& exploration, ReachabilitySearch& search) = 0;
  /// Frees what was kept for the exploration.
  virtual void release() {}

  /// Handles a predicate of the query that cannot be evaluated.
  void fail(Exploration& exploration, const EvaluationError& error);
  /// Settles the query with no verdict.
  void abandon(std::string reason, std::int64_t states);

  Status status() const { return status_; }
  const Answer& answer() const { return answer_; }

 protected:
  /// Adds the query's predicates, measures and timer to the bounds.
  virtual void extend_query_bounds(QueryBounds& query_bounds) const = 0;

  /// Settles the query with this verdict if the path is that of a run.
  /// If there are `parts`, the run must end in one.
  void try_witness(Exploration& exploration, const CandidateWitness& path, std::span<const Zone> parts,
                   Verdict verdict);
  /// Reports that the zones hold a witness that could not be shown to be a run.
  void note_unconfirmed(Exploration& exploration);
  /// Settles the query with the verdict that holds when no witness exists,
  /// unless an evaluation error or an unconfirmed witness leaves that uncertain.
  void settle_without_witness(Exploration& exploration, Verdict verdict);
  void settle(Exploration& exploration, Verdict verdict);
  /// These ask for another exploration; `refine` asks for a more precise one.
  void ask_again() { status_ = Status::again; }
  void refine(const Exploration& exploration);
  bool has_unconfirmed() const { return unconfirmed_ > 0; }
  Answer& mutable_answer() { return answer_; }

 private:
  Status status_ = Status::open;
  Answer answer_;
  bool needs_exact_ = false;
  int unconfirmed_ = 0;  // the witnesses of this exploration that no run was found for
};

std::unique_ptr<QueryAlgorithm> make_algorithm(const Reachability& form, const Network& network);
std::unique_ptr<QueryAlgorithm> make_algorithm(const Liveness& form, const Network& network);
std::unique_ptr<QueryAlgorithm> make_algorithm(const Extremum& form, const Network& network);
std::unique_ptr<QueryAlgorithm> make_algorithm(const Deadline& form, const Network& network);

/// Why an answer is unknown, if no limit and no error is the cause.
constexpr const char* approximation_reason =
    "stopwatches, or clock guards on urgent channels, make the zones too large, and no witness in them "
    "replays";

}  // namespace taemu::symbolic
