#include "model/symbolic/dbm/packed_zone.hpp"

#include <algorithm>
#include <array>
#include <cstring>

namespace taemu::symbolic {
namespace {

template <class Narrow>
Narrow* allocate_bounds(std::size_t count, std::pmr::memory_resource& memory) {
  return std::pmr::polymorphic_allocator<Narrow>(&memory).allocate(count);
}

constexpr std::size_t block = 16;

/// True if `test` holds for a position below `count`. It tests whole blocks with no branch, which become
/// vector instructions with lanes like `Flag`.
template <class Flag, class Test>
bool any_in_blocks(std::size_t count, const Test& test) {
  Flag any = 0;
  if (count < block) {
    for (std::size_t i = 0; i < count; ++i) any |= test(i) ? -1 : 0;
    return any != 0;
  }
  // The last block overlaps the one before.
  for (std::size_t first = 0;; first = std::min(first + block, count - block)) {
#pragma GCC unroll 1
    for (std::size_t i = 0; i < block; ++i) any |= test(first + i) ? -1 : 0;
    if (any != 0 || first == count - block) return any != 0;
  }
}

template <class To, class From>
void convert_bounds(std::span<const From> from, To* to) {
  if constexpr (std::is_same_v<To, From>) {
    std::ranges::copy(from, to);
  } else if (from.size() < block) {
    std::ranges::transform(from, to, bound_cast<To, From>);
  } else {
    for (std::size_t end = block; end < from.size() + block; end += block) {
      const std::size_t first = std::min(end, from.size()) - block;
      std::array<To, block> converted;
#pragma GCC unroll 1
      for (std::size_t i = 0; i < block; ++i) converted[i] = bound_cast<To>(from[first + i]);
      std::ranges::copy(converted, to + first);
    }
  }
}

template <class Left, class Right>
bool all_at_least(std::span<const Left> left, std::span<const Right> right) {
  using Wider = std::conditional_t<(sizeof(Left) > sizeof(Right)), Left, Right>;
  return !any_in_blocks<Wider>(
      left.size(), [&](std::size_t i) { return bound_cast<Wider>(left[i]) < bound_cast<Wider>(right[i]); });
}

/// Copies the bounds as the narrowest type that holds them, from `To` on.
template <class To, class... Wider, class From>
PackedZone pack_bounds(std::span<const From> bounds, Clock dimension, std::pmr::memory_resource& memory) {
  if constexpr (sizeof(To) < sizeof(From)) {
    const auto is_too_large = [&](std::size_t i) {
      return (bounds[i] != no_bound<From>)&((bounds[i] >= no_bound<To>) | (bounds[i] <= -no_bound<To>));
    };
    if (any_in_blocks<From>(bounds.size(), is_too_large))
      return pack_bounds<Wider...>(bounds, dimension, memory);
  }
  auto* const packed = allocate_bounds<To>(bounds.size(), memory);
  convert_bounds(bounds, packed);
  return {packed, dimension};
}

}  // namespace

bool PackedZone::includes(PackedZone other) const {
  return with_bounds(
      [&](auto own) { return other.with_bounds([&](auto others) { return all_at_least(own, others); }); });
}

Bound PackedZone::magnitude() const {
  return with_bounds([]<class Narrow>(std::span<const Narrow> bounds) {
    Narrow least = 0;
    Narrow most = 0;
    for (const Narrow bound : bounds) {
      least = std::min(least, bound);
      most = std::max<Narrow>(most, bound & (bound == no_bound<Narrow> ? 0 : -1));
    }
    return std::max<Bound>(-Bound{least}, most);
  });
}

PackedZone PackedZone::copy(std::pmr::memory_resource& memory) const {
  PackedZone copied = *this;
  copied.bounds_ = std::memcpy(memory.allocate(bytes().size(), width_), bounds_, bytes().size());
  return copied;
}

PackedZone PackedZone::pack(std::pmr::memory_resource& memory) const {
  return with_bounds([&](auto bounds) {
    return pack_bounds<std::int8_t, std::int16_t, std::int32_t, Bound>(bounds, dimension_, memory);
  });
}

PackedZone PackedZone::reorder(std::span<const Clock> clocks, std::pmr::memory_resource& memory) const {
  return with_bounds([&]<class Narrow>(std::span<const Narrow> bounds) {
    auto* const reordered = allocate_bounds<Narrow>(size(), memory);
    Narrow* next = reordered;
    for (const Clock plus : clocks) {
      const Narrow* const row = &bounds[plus * clocks.size()];
      for (const Clock minus : clocks) *next++ = row[minus];
    }
    return PackedZone(reordered, dimension_);
  });
}

void PackedZone::unpack(Zone& zone) const {
  with_bounds([&](auto bounds) { convert_bounds(bounds, zone.resize(dimension_).data()); });
}

}  // namespace taemu::symbolic
