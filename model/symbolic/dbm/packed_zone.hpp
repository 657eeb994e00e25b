#pragma once

#include <cstdint>
#include <limits>
#include <memory_resource>
#include <span>
#include <string_view>

#include "model/symbolic/dbm/zone.hpp"

namespace taemu::symbolic {

/// What stands for `unbounded` among bounds of this type.
template <class Narrow>
inline constexpr Narrow no_bound = std::numeric_limits<Narrow>::max();
template <>
inline constexpr Bound no_bound<Bound> = unbounded;

/// Converts a bound to another type, which must be able to hold it.
template <class To, class From>
constexpr To bound_cast(From bound) {
  // A mask in place of a branch, which would be hard to predict.
  const To mask = -static_cast<To>(bound == no_bound<From>);
  return static_cast<To>(bound) ^ (mask & (static_cast<To>(no_bound<From>) ^ no_bound<To>));
}

/// A view of a zone's bounds, row by row, as integers of one, two, four or eight bytes.
class PackedZone {
 public:
  PackedZone() = default;
  template <class Narrow>
  PackedZone(const Narrow* bounds, Clock dimension)
      : bounds_(bounds), dimension_(dimension), width_(sizeof(Narrow)) {}
  PackedZone(const Zone& zone) : PackedZone(zone.bounds().data(), zone.dimension()) {}

  Clock dimension() const { return dimension_; }
  /// The number of bounds.
  std::size_t size() const { return static_cast<std::size_t>(dimension_) * dimension_; }
  std::string_view bytes() const { return {static_cast<const char*>(bounds_), size() * width_}; }

  /// Calls `use` with a span of the bounds, in their own type.
  template <class Use>
  auto with_bounds(const Use& use) const {
    if (width_ == 1) return use(as<std::int8_t>());
    if (width_ == 2) return use(as<std::int16_t>());
    return width_ == 4 ? use(as<std::int32_t>()) : use(as<Bound>());
  }

  /// The other zone must have the same dimension.
  bool includes(PackedZone other) const;
  /// The largest magnitude of a finite bound.
  Bound magnitude() const;

  PackedZone copy(std::pmr::memory_resource& memory) const;
  /// Copies the zone into `memory`, in as few bytes a bound as its numbers allow.
  PackedZone pack(std::pmr::memory_resource& memory) const;
  /// Copies the zone into `memory`, with its clock `clocks[i]` as clock i.
  PackedZone reorder(std::span<const Clock> clocks, std::pmr::memory_resource& memory) const;
  void unpack(Zone& zone) const;

 private:
  template <class Narrow>
  std::span<const Narrow> as() const {
    return {static_cast<const Narrow*>(bounds_), size()};
  }

  const void* bounds_ = nullptr;
  Clock dimension_ = 0;
  std::uint32_t width_ = 0;  // the bytes of one bound
};

}  // namespace taemu::symbolic
