#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "model/symbolic/algorithms/query_algorithm.hpp"
#include "model/symbolic/graph/dead_variables.hpp"

namespace taemu::symbolic {

/// A query's algorithm, the cells that the query observes, and the symmetry that it allows.
struct Member {
  QueryAlgorithm* algorithm = nullptr;
  Footprint::Cells observed;
  std::vector<ScalarSetId> symmetric_sets;  // the same throughout a group
};

/// One query, or any number that share a reachability search.
using Group = std::vector<Member>;

/// Repeats explorations until every query of a group is settled. It can pause between any two nodes, so that
/// several groups can take turns.
class GroupSearch {
 public:
  GroupSearch(VerificationContext context, const DataFlow& flow, Group group)
      : context_(std::move(context)), flow_(flow), group_(std::move(group)) {}
  GroupSearch(const GroupSearch&) = delete;
  GroupSearch& operator=(const GroupSearch&) = delete;

  /// Goes on for about `turn` units of work, and gives how many it did. At a limit, such as `most` units, the
  /// queries that are still open get no verdict.
  std::int64_t run(std::int64_t turn, std::int64_t most);

  bool is_done() const { return group_.empty(); }
  /// The first evaluation error that it has met.
  const std::optional<Abort>& abort() const { return context_.abort; }
  /// Estimates the memory that it holds while it pauses.
  std::int64_t bytes() const;

 private:
  /// An exploration that is under way.
  struct Pass {
    Pass(VerificationContext& context, const QueryBounds& query_bounds, ConvexHullAttempt& hulls,
         QueryAlgorithm& leader)
        : exploration(context, query_bounds, hulls),
          search(leader.make_search(exploration.space())),
          has_nodes(leader.examines_nodes()) {}

    Exploration exploration;
    ReachabilitySearch search;
    bool has_nodes;  // that are still to be examined
    /// The nodes before the next random depth-first search. Until the first, a witness is a shortest one.
    std::int64_t next_random_dfs = 8000;
  };

  void step();
  /// These give false once the exploration is over.
  bool begin_pass();
  bool examine_next();
  void end_pass();
  void abandon(const std::string& reason);

  /// Calls `work` on each open algorithm. Gives true if any is still open.
  template <class Work>
  bool for_each_open(const Group& group, const Work& work);
  /// Has each open algorithm examine the current node. Gives true if any is still open.
  bool examine(const Group& group, ReachabilitySearch& search);
  /// Looks for witnesses too deep for the breadth-first search, along this many nodes of random paths.
  void run_random_dfs(std::int64_t nodes);

  VerificationContext context_;
  const DataFlow& flow_;
  Group group_;  // those that are not settled, as of the last exploration
  ConvexHullAttempt hulls_;
  std::optional<DeadVariables> dead_variables_;
  std::unique_ptr<Pass> pass_;
};

}  // namespace taemu::symbolic
