#pragma once

#include <functional>
#include <vector>

#include "model/semantics/arithmetic.hpp"
#include "model/semantics/evaluator.hpp"
#include "model/symbolic/dbm/budget.hpp"
#include "model/symbolic/graph/assumed_bounds.hpp"
#include "model/symbolic/graph/clock_map.hpp"

namespace taemu::symbolic {

/// The longest time in a zone. A sum of a few such times stays below `unbounded`.
constexpr std::int64_t longest_time = std::int64_t{1} << 57;

/// The value at which a comparison of `plus - minus` changes its result.
struct Threshold {
  Clock plus = 0;
  Clock minus = 0;
  std::int64_t value = 0;

  Constraint under() const { return {plus, minus, below(value)}; }
  Constraint up_to() const { return {plus, minus, at_most(value)}; }
  Constraint from() const { return under().negated(); }
  Constraint over() const { return up_to().negated(); }
  /// Appends the constraints that say `plus - minus RELATION value`.
  void add_constraints(BinaryOp relation, Constraints& constraints) const {
    const bool closed = compare(relation, 0, 0);
    if (!compare(relation, 1, 0)) constraints.emplace_back() = closed ? up_to() : under();
    if (!compare(relation, -1, 0)) constraints.emplace_back() = closed ? from() : over();
  }
  auto operator<=>(const Threshold&) const = default;
};

/// Evaluates expressions on the locations and variables of one state, and turns their clock comparisons into
/// constraints. Throws EvaluationError for what cannot be evaluated.
class Conditions {
 public:
  /// A time unit is `scale` in the zones. Each value that a clock is compared with or set to is checked
  /// against `assumed_bounds`, unless that is null.
  Conditions(const Network& network, const ClockMap& clocks, State& state, AssumedBounds* assumed_bounds,
             Budget& budget, std::int64_t scale = 1);

  Evaluator& evaluator() { return evaluator_; }
  /// Converts time units to the zones' scale. The result saturates at `longest_time`.
  std::int64_t scaled(std::int64_t units) const;
  /// The reset that sets a clock to this many time units.
  Reset reset_of(Clock clock, std::int64_t units);
  /// The value of a threshold, for a ClockBound whose bound is this many time units.
  std::int64_t bound_of(ExprId comparison, std::int32_t units) {
    if (assumed_bounds_ != nullptr) assumed_bounds_->check(comparison, units);
    return scale_ == 1 ? units : scaled(units);
  }
  /// True if the expression depends on the clocks.
  bool is_timed(ExprId expression) { return expression && facts(expression).timed; }
  /// Evaluates an expression that does not depend on the clocks.
  std::int32_t value(ExprId expression);
  CellId cell(const Place& place);
  bool runs(const Rate& rate);

  /// Appends the constraints of a guard or an invariant. Gives false if no clock values could make it hold.
  bool read(ExprId label, Constraints& constraints);

  /// The parts of a zone in which a predicate has this value. `deadlock` stands for `deadlocked`.
  std::vector<Zone> where(ExprId predicate, bool wanted, const Zone& zone, bool deadlocked = false);
  /// False if the locations and variables alone show that a predicate has the other value, where the state is
  /// not deadlocked.
  bool may_have(ExprId predicate, bool wanted);
  /// Tests a predicate on a zone throughout which it has one value.
  bool holds(ExprId predicate, const Zone& zone) { return !where(predicate, true, zone).empty(); }
  /// Tests a predicate with no zone: `side` gives the sign of a threshold's term minus its value.
  bool holds(ExprId predicate, const std::function<int(const Threshold&)>& side);

  /// The threshold of a ClockBound in the current state.
  Threshold threshold_of(ExprId comparison);
  /// Appends the threshold of each comparison in a predicate, except those that cannot be evaluated.
  void add_thresholds(ExprId predicate, std::vector<Threshold>& thresholds);
  /// The clocks of a term, as a threshold with the value 0.
  Threshold clocks_of(const ClockTerm& term);

 private:
  struct Facts {
    std::int32_t size = 0;  // with the bodies of the functions that it calls; 0 until it is known
    bool timed = false;
  };

  /// Runs an evaluation, and charges the budget for its loops and calls even if it fails.
  template <class Work>
  auto metered(Evaluator& evaluator, const Work& work);
  const Facts& facts(ExprId expression) {
    if (facts_[expression].size == 0) find_facts(expression);
    return facts_[expression];
  }
  void find_facts(ExprId expression);
  /// Keeps a part of `zone` in which the comparison has one result, and leaves the rest in `later`.
  bool decide(ExprId comparison, Zone& zone, std::vector<Zone>& later);

  const Network& network_;
  const ClockMap& clocks_;
  AssumedBounds* assumed_bounds_;
  Budget& budget_;
  std::int64_t scale_;
  Evaluator evaluator_;
  Evaluator outer_;  // evaluates predicates, while `evaluator_` evaluates their comparisons
  Table<ExprId, Facts> facts_;
  Table<FunctionId, std::int32_t> function_sizes_;
};

}  // namespace taemu::symbolic
