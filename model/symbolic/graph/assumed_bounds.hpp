#pragma once

#include <exception>
#include <map>
#include <optional>

#include "model/network/network.hpp"

namespace taemu::symbolic {

/// Thrown when a value lies outside what the abstraction assumed, so that the exploration must start again.
class BoundExceeded : public std::exception {};

/// What the abstraction assumes of the values that clocks are compared with and set to. Declared ranges are
/// far too wide for that, so it starts from the initial values and doubles an assumption that fails.
class AssumedBounds {
 public:
  /// Assumes the initial values, or with `declared` the declared ranges, for a caller that cannot restart its
  /// search.
  explicit AssumedBounds(const Network& network, bool declared = false)
      : network_(network), declared_(declared) {
    restart();
  }

  /// Begins another exploration, with nothing assumed. What earlier ones have learnt is kept.
  void restart();
  /// Gives the range that the bound of this ClockBound is assumed to stay in. `initial` is its initial value.
  Range assume(ExprId comparison, std::int32_t initial);
  /// Gives the largest value that a clock is assumed to be set to.
  std::int64_t assume_resets();

  /// These check a value against the assumptions, and throw BoundExceeded if one fails. What they learn
  /// changes no assumption before the next `restart`.
  void check(ExprId comparison, std::int32_t bound) {
    if (!assumed_[comparison].contains(bound)) extend(comparison, bound);
  }
  void check_reset(std::int64_t value);

 private:
  [[noreturn]] void extend(ExprId comparison, std::int32_t bound);

  const Network& network_;
  bool declared_;
  Table<ExprId, Range> assumed_;
  std::map<Origin, Range> learnt_;             // by source location, so a template's instances learn together
  std::optional<std::int64_t> assumed_reset_;  // none if the values of resets do not matter
  std::int64_t largest_reset_ = 0;             // as learnt
};

}  // namespace taemu::symbolic
