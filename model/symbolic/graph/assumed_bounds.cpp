#include "model/symbolic/graph/assumed_bounds.hpp"

#include <algorithm>

#include "model/network/estimate.hpp"

namespace taemu::symbolic {

void AssumedBounds::restart() {
  assumed_ = Table<ExprId, Range>(network_.expressions.size(), all_32_bits);
  assumed_reset_.reset();
}

Range AssumedBounds::assume(ExprId comparison, std::int32_t initial) {
  const Expr& expression = network_.expressions[comparison];
  const auto& node = std::get<ClockBound>(expression.node);
  if (declared_) return estimate(network_, node.bound).range;
  Range range{initial, initial};
  if (const auto learnt = learnt_.find(expression.origin); learnt != learnt_.end()) {
    const Range possible = estimate(network_, node.bound).range;
    range = {std::min(initial, std::max(learnt->second.low, possible.low)),
             std::max(initial, std::min(learnt->second.high, possible.high))};
  }
  // Of a single clock, only the largest bound matters.
  assumed_[comparison] = {node.term.minus.symbol ? range.low : all_32_bits.low, range.high};
  return range;
}

std::int64_t AssumedBounds::assume_resets() {
  assumed_reset_ = largest_reset_;
  return largest_reset_;
}

void AssumedBounds::extend(ExprId comparison, std::int32_t bound) {
  Range& range =
      learnt_.try_emplace(network_.expressions[comparison].origin, Range{bound, bound}).first->second;
  const std::int64_t size = std::max<std::int64_t>(range.size(), std::abs(std::int64_t{range.high}));
  if (bound < range.low) range.low = std::clamp<std::int64_t>(range.low - size, all_32_bits.low, bound);
  if (bound > range.high) range.high = std::clamp<std::int64_t>(range.high + size, bound, all_32_bits.high);
  throw BoundExceeded();
}

void AssumedBounds::check_reset(std::int64_t value) {
  if (!assumed_reset_ || value <= *assumed_reset_) return;
  largest_reset_ = std::max(value, 2 * *assumed_reset_);
  throw BoundExceeded();
}

}  // namespace taemu::symbolic
