#include "frontend/lint/write_times.hpp"

#include <algorithm>
#include <numeric>

namespace taemu {

bool WriteTimes::has(std::int64_t time) const {
  if (every == 0) return std::ranges::binary_search(at, time);
  return time >= at.front() && time <= last.value_or(time) && (time - at.front()) % every == 0;
}

bool coincide(const WriteTimes& a, const WriteTimes& b) {
  if (a.every == 0) return std::ranges::any_of(a.at, [&](std::int64_t time) { return b.has(time); });
  if (a.every > b.every) return coincide(b, a);
  if ((a.at.front() - b.at.front()) % std::gcd(a.every, b.every) != 0) return false;
  if (!a.last && !b.last) return true;
  // Once both have begun, they meet within `a.every` periods of `b`, unless one ends first.
  const std::int64_t skipped = std::max<std::int64_t>(0, a.at.front() - b.at.front()) / b.every;
  for (std::int64_t time = b.at.front() + skipped * b.every;
       time <= a.last.value_or(time) && time <= b.last.value_or(time); time += b.every) {
    if (a.has(time)) return true;
  }
  return false;
}

}  // namespace taemu
