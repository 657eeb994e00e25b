#pragma once

#include <optional>
#include <vector>

#include "model/symbolic/dbm/lu_bound.hpp"
#include "model/symbolic/graph/assumed_bounds.hpp"
#include "model/symbolic/graph/conditions.hpp"

namespace taemu::symbolic {

class DeadVariables;

/// A clock term whose extreme value is wanted.
struct Measured {
  const ClockTerm* term = nullptr;
  bool supremum = true;
  std::int64_t ceiling = 0;        // values past it are not told apart
  std::vector<std::int64_t> cuts;  // of a difference: values at which it must be exact
};

/// What the queries of an exploration ask of the clocks.
struct QueryBounds {
  std::vector<ExprId> predicates;
  std::vector<Measured> measures;
  std::optional<std::int64_t> timer;  // an extra clock, and the largest value that it is compared with
  /// Asks for the precise abstraction. Otherwise zones also gain values that a reachable one simulates, and
  /// are not split at clock differences. That keeps all reachable states, and may add some.
  bool exact = false;
  /// True if a search relies on each path being real, so that clock differences must be exact in any case.
  bool follows_paths = false;
  /// The scalar sets whose members neither the network nor a query tells apart.
  std::vector<ScalarSetId> symmetric_sets;
  /// The variables that the graph resets, which must outlive it. Null to keep them all.
  const DeadVariables* dead_variables = nullptr;
};

/// Two clocks whose difference is compared with the values from `low` to `high`.
struct Difference {
  Clock plus = 0;
  Clock minus = 0;
  std::int64_t low = 0;
  std::int64_t high = 0;
  bool splits = false;    // no zone may lie on both sides of such a value
  bool measured = false;  // only its upper bound matters, and to no guard or predicate

  auto operator<=>(const Difference&) const = default;
};

/// The LU bounds of a network, by location and global, and the clock differences that it compares.
struct ClockBounds {
  Table<ProcessId, Table<LocationId, std::vector<LuBound>>> local;
  std::vector<LuBound> everywhere;  // one for each clock
  std::vector<Difference> differences;

  /// The largest of all LU bounds.
  std::int64_t largest() const;
};

/// Computes the clock bounds by static analysis. The evaluator must be in the initial state.
ClockBounds find_clock_bounds(const Network& network, const ClockMap& clocks, const QueryBounds& query_bounds,
                              Evaluator& evaluator, AssumedBounds& assumed_bounds, Budget& budget);

}  // namespace taemu::symbolic
