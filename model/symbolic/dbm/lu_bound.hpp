#pragma once

#include <algorithm>

#include "model/symbolic/dbm/zone.hpp"

namespace taemu::symbolic {

/// A clock's LU bounds: the largest values that it may yet be compared with before it is reset; -1 for none.
struct LuBound {
  Clock clock = 0;
  std::int64_t lower = -1;  // as in `x > lower`
  std::int64_t upper = -1;

  /// Raises both bounds to at least the other's. Gives true if that changed anything.
  bool raise(const LuBound& other) {
    const bool grows = other.lower > lower || other.upper > upper;
    lower = std::max(lower, other.lower);
    upper = std::max(upper, other.upper);
    return grows;
  }
};

/// True if a clock is past `value` throughout a zone. `least` is the zone's bound on minus the clock.
constexpr bool is_past(Bound least, std::int64_t value) { return least < at_most(-value); }

}  // namespace taemu::symbolic
