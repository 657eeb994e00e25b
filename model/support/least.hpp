#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>

namespace taemu {

/// The lesser of two measurements, either of which may be missing.
constexpr std::optional<std::int64_t> least_of(std::optional<std::int64_t> a, std::optional<std::int64_t> b) {
  if (a && b) return std::min(*a, *b);
  return a ? a : b;
}

}  // namespace taemu
