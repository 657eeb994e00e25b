#include "model/symbolic/graph/conditions.hpp"

#include <algorithm>

#include "model/network/walk.hpp"

namespace taemu::symbolic {
namespace {

constexpr std::int64_t work_per_node = 10;
constexpr std::int64_t work_per_round = 100;  // of a loop
constexpr std::int64_t work_per_error = 15'000;
constexpr std::int32_t largest_size = 10'000;

}  // namespace

Conditions::Conditions(const Network& network, const ClockMap& clocks, State& state,
                       AssumedBounds* assumed_bounds, Budget& budget, std::int64_t scale)
    : network_(network),
      clocks_(clocks),
      assumed_bounds_(assumed_bounds),
      budget_(budget),
      scale_(scale),
      evaluator_(network, &state, 1),
      outer_(network, &state, 1),
      facts_(network.expressions.size()) {
  for (const Function& function : network.functions) {
    std::int32_t size = 0;
    walk(network, function.body, [&](ExprId id) {
      const auto* call = std::get_if<Call>(&network.expressions[id].node);
      size = std::min(largest_size, size + (call != nullptr ? function_sizes_[call->function] : 1));
    });
    function_sizes_.add(size);
  }
}

std::int64_t Conditions::scaled(std::int64_t units) const {
  std::int64_t time = 0;
  if (__builtin_mul_overflow(units, scale_, &time)) return units < 0 ? -longest_time : longest_time;
  return std::clamp(time, -longest_time, longest_time);
}

Reset Conditions::reset_of(Clock clock, std::int64_t units) {
  if (assumed_bounds_ != nullptr) assumed_bounds_->check_reset(units);
  return {clock, scaled(units)};
}

void Conditions::find_facts(ExprId expression) {
  Facts& known = facts_[expression];
  walk(network_, expression, [&](ExprId id) {
    const Expr::Node& node = network_.expressions[id].node;
    const auto* call = std::get_if<Call>(&node);
    known.size = std::min(largest_size * largest_size,
                          known.size + 1 + (call != nullptr ? function_sizes_[call->function] : 0));
    known.timed =
        known.timed || std::holds_alternative<ClockBound>(node) || std::holds_alternative<Deadlock>(node);
  });
}

template <class Work>
auto Conditions::metered(Evaluator& evaluator, const Work& work) {
  try {
    const auto result = work();
    budget_.spend(work_per_round * evaluator.steps());
    return result;
  } catch (const EvaluationError&) {
    budget_.spend(work_per_error + work_per_round * evaluator.steps());
    throw;
  }
}

std::int32_t Conditions::value(ExprId expression) {
  budget_.spend(work_per_node * facts(expression).size);
  return metered(evaluator_, [&] { return evaluator_.value(expression); });
}

CellId Conditions::cell(const Place& place) {
  return metered(evaluator_, [&] { return evaluator_.cell(place); });
}

bool Conditions::runs(const Rate& rate) {
  budget_.spend(work_per_node * facts(rate.rate).size);
  return metered(evaluator_, [&] { return evaluator_.runs(rate); });
}

Threshold Conditions::clocks_of(const ClockTerm& term) {
  return {clocks_[cell(term.clock)], term.minus.symbol ? clocks_[cell(term.minus)] : 0};
}

Threshold Conditions::threshold_of(ExprId comparison) {
  const auto& node = std::get<ClockBound>(network_.expressions[comparison].node);
  Threshold threshold = clocks_of(node.term);
  threshold.value = bound_of(comparison, value(node.bound));
  budget_.spend(3 * work_per_node);
  return threshold;
}

bool Conditions::read(ExprId label, Constraints& constraints) {
  if (!label) return true;
  if (!facts(label).timed) return value(label) != 0;
  const Expr::Node& node = network_.expressions[label].node;
  if (const auto* comparison = std::get_if<ClockBound>(&node)) {
    threshold_of(label).add_constraints(comparison->relation, constraints);
    return true;
  }
  if (const auto* choice = std::get_if<Conditional>(&node))
    return read(value(choice->condition) != 0 ? choice->then : choice->otherwise, constraints);
  const auto& [op, left, right] = std::get<Binary>(node);
  if (op == BinaryOp::logical_and) return read(left, constraints) && read(right, constraints);
  // Only one side of an `||` in a label compares clocks.
  return facts(left).timed ? value(right) != 0 || read(left, constraints)
                           : value(left) != 0 || read(right, constraints);
}

bool Conditions::decide(ExprId comparison, Zone& zone, std::vector<Zone>& later) {
  const BinaryOp relation = std::get<ClockBound>(network_.expressions[comparison].node).relation;
  const Threshold threshold = threshold_of(comparison);
  const auto keep = [&](Constraint side) {
    if (!zone.meets(side)) return false;
    if (zone.implies(side)) return true;
    budget_.spend(work_per_round + 4 * std::ssize(zone.bounds()));
    later.emplace_back(zone).constrain(side.negated());
    return zone.constrain(side);
  };
  const bool under = compare(relation, -1, 0);
  const bool at = compare(relation, 0, 0);
  const bool over = compare(relation, 1, 0);
  if (under != at && keep(threshold.under())) return under;
  return over != at && keep(threshold.over()) ? over : at;
}

std::vector<Zone> Conditions::where(ExprId predicate, bool wanted, const Zone& zone, bool deadlocked) {
  std::vector<Zone> found;
  if (!is_timed(predicate)) {
    if ((!predicate || value(predicate) != 0) == wanted) found.push_back(zone);
    return found;
  }
  for (std::vector<Zone> later{zone}; !later.empty();) {
    Zone part = std::move(later.back());
    later.pop_back();
    const Oracle oracle(outer_, [&](ExprId id) {
      const bool compares = std::holds_alternative<ClockBound>(network_.expressions[id].node);
      return std::optional(compares ? decide(id, part, later) : deadlocked);
    });
    if (metered(outer_, [&] { return outer_.holds(predicate); }) == wanted) found.push_back(std::move(part));
    budget_.spend(work_per_node * facts(predicate).size + work_per_round);
    budget_.borrow_bytes(std::ssize(zone.bounds()) * (std::ssize(found) + std::ssize(later)) * 8);
  }
  return found;
}

bool Conditions::may_have(ExprId predicate, bool wanted) {
  if (!is_timed(predicate)) return (!predicate || value(predicate) != 0) == wanted;
  bool reads_clocks = false;
  const Oracle oracle(outer_, [&](ExprId id) {
    reads_clocks = reads_clocks || std::holds_alternative<ClockBound>(network_.expressions[id].node);
    return std::optional(false);
  });
  budget_.spend(work_per_node * facts(predicate).size);
  try {
    return metered(outer_, [&] { return outer_.holds(predicate); }) == wanted || reads_clocks;
  } catch (const EvaluationError&) {
    // Only the zone can tell whether the evaluation gets this far.
    return true;
  }
}

bool Conditions::holds(ExprId predicate, const std::function<int(const Threshold&)>& side) {
  const Oracle oracle(outer_, [&](ExprId id) {
    const BinaryOp relation = std::get<ClockBound>(network_.expressions[id].node).relation;
    return std::optional(compare(relation, side(threshold_of(id)), 0));
  });
  return metered(outer_, [&] { return outer_.holds(predicate); });
}

void Conditions::add_thresholds(ExprId predicate, std::vector<Threshold>& thresholds) {
  if (!facts(predicate).timed) return;
  walk_all<ClockBound>(network_, predicate, [&](const ClockBound& /*node*/, ExprId id) {
    try {
      thresholds.push_back(threshold_of(id));
    } catch (const EvaluationError&) {
      // The predicate may never get as far as this comparison. If it does, the error is reported then.
    }
  });
}

}  // namespace taemu::symbolic
