#pragma once

#include <array>
#include <cstring>
#include <functional>
#include <numeric>
#include <type_traits>

#include "model/symbolic/dbm/vector_zone.hpp"

namespace taemu::symbolic {

/// The operations on the columns of a VectorZone, in vectors of this many bytes. No function takes or gives a
/// vector, since the way to pass one depends on the instruction set.
template <class Lane, std::size_t bytes>
class ColumnOperations {
 public:
  /// A column has `length` lanes, which make whole vectors.
  explicit ColumnOperations(std::ptrdiff_t length) : length_(length) {}

  void fill(Lane* target, Lane bound) const {
    const Lanes all = Lanes{} + bound;
    for (std::ptrdiff_t i = 0; i < length_; i += lanes) std::memcpy(target + i, &all, bytes);
  }

  /// Tightens `target` to the sums of `via` and `lead`, which must be finite.
  void relax(Lane* target, const Lane* via, Bound lead) {
    lead_overflows_ |= lead < -limit || lead >= limit;
    // The sum of two bounds is strict unless both have their lowest bit set.
    const Unsigned addend = Unsigned{} + static_cast<UnsignedLane>(lead & ~Bound{1});
    const Unsigned strictness = Unsigned{} + static_cast<UnsignedLane>(lead | ~Bound{1});
    for (std::ptrdiff_t i = 0; i < length_; i += lanes) {
      Lanes first;
      Lanes old;
      std::memcpy(&first, via + i, bytes);
      std::memcpy(&old, target + i, bytes);
      const Lanes infinite = first == no_bound<Lane>;
      const Unsigned sums = (Unsigned(first) + addend) & strictness;
      overflows_ |= Lanes(sums + static_cast<UnsignedLane>(limit)) & ~infinite;
      const Lanes paths = infinite ? old : Lanes(sums);
      const Lanes shortest = paths < old ? paths : old;
      std::memcpy(target + i, &shortest, bytes);
    }
  }

  /// Drops each bound that is above its ceiling. Gives true if it dropped a finite one, other than by the
  /// ceiling `drops_all`.
  bool drop_above(Lane* target, const Lane* ceilings) const {
    Lanes loosened{};
    for (std::ptrdiff_t i = 0; i < length_; i += lanes) {
      Lanes bounds;
      Lanes ceiling;
      std::memcpy(&bounds, target + i, bytes);
      std::memcpy(&ceiling, ceilings + i, bytes);
      const Lanes kept = bounds > ceiling ? Lanes{} + no_bound<Lane> : bounds;
      loosened |= (kept != bounds) & (ceiling != drops_all);
      std::memcpy(target + i, &kept, bytes);
    }
    return any_negative(loosened);
  }

  /// True if a lead or a sum of `relax` was past the limit.
  bool has_overflowed() const { return lead_overflows_ || any_negative(overflows_); }

  static constexpr Lane drops_all = std::numeric_limits<Lane>::min();

 private:
  using UnsignedLane = std::make_unsigned_t<Lane>;
  using Lanes [[gnu::vector_size(bytes)]] = Lane;
  using Unsigned [[gnu::vector_size(bytes)]] = UnsignedLane;
  static constexpr Bound limit = lane_limit<Lane>;
  static constexpr std::ptrdiff_t lanes = bytes / sizeof(Lane);

  static bool any_negative(const Lanes& values) {
    const Lanes negative = values < 0;
    std::array<std::uint64_t, bytes / 8> words{};
    std::memcpy(words.data(), &negative, bytes);
    return std::reduce(words.begin(), words.end(), std::uint64_t{0}, std::bit_or()) != 0;
  }

  std::ptrdiff_t length_;
  Lanes overflows_{};  // negative in a lane that has overflowed
  bool lead_overflows_ = false;
};

}  // namespace taemu::symbolic
