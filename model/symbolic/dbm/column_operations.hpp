#pragma once

#include <array>
#include <cstring>
#include <functional>
#include <numeric>
#include <type_traits>

#include "model/symbolic/dbm/vector_zone.hpp"

namespace taemu::symbolic {

/// The operations on the columns of a VectorZone, in vectors of this many bytes. With `is_single`, a column
/// is one vector. No function takes or gives a vector by value, since the way to pass one depends on the
/// instruction set.
template <class Lane, std::size_t bytes, bool is_single>
class ColumnOperations {
 public:
  /// A ceiling below every bound.
  static constexpr Lane drops_all = std::numeric_limits<Lane>::min();

  /// A column has `length` lanes, which make whole, aligned vectors.
  explicit ColumnOperations(std::ptrdiff_t length) : length_(length) {}

  void fill(Lane* target, Lane bound) const {
    for (std::ptrdiff_t i = 0; i < length(); i += lanes) vector_at(target + i) = Lanes{} + bound;
  }

  /// Sets one bound. A narrower write would stall the next read of its vector.
  void set(Lane* target, Clock row, Lane bound) const {
    const std::ptrdiff_t first = is_single ? 0 : row / lanes * lanes;
    const Lanes bounds = vector_at(target + first);
    const Lanes rows = vector_at(numbers.data());
    vector_at(target + first) = rows == static_cast<Lane>(row - first) ? Lanes{} + bound : bounds;
  }

  /// Sets `target` to the sums of `via` and `lead`, which must be finite.
  void add(Lane* target, const Lane* via, Bound lead) { combine<false>(target, via, lead); }
  /// Like `add`, but it keeps a bound that is tighter.
  void relax(Lane* target, const Lane* via, Bound lead) { combine<true>(target, via, lead); }

  /// Drops each bound that is above its ceiling. Gives true if it dropped a finite one, other than by
  /// `drops_all`.
  bool drop_above(Lane* target, const Lane* ceilings) const {
    Lanes loosened{};
    for (std::ptrdiff_t i = 0; i < length(); i += lanes) {
      const Lanes bounds = vector_at(target + i);
      const Lanes ceiling = vector_at(ceilings + i);
      const Lanes kept = bounds > ceiling ? Lanes{} + no_bound<Lane> : bounds;
      loosened |= (kept != bounds) & (ceiling != drops_all);
      vector_at(target + i) = kept;
    }
    return is_any_set(loosened);
  }

  /// True if a lead or a sum was past the limit.
  bool has_overflowed() const { return leads_ >= 2 * limit || is_any_set(sums_ < 0); }

 private:
  using UnsignedLane = std::make_unsigned_t<Lane>;
  using Lanes [[gnu::vector_size(bytes)]] = Lane;
  using Unsigned [[gnu::vector_size(bytes)]] = UnsignedLane;

  static constexpr std::uint64_t limit = lane_limit<Lane>;
  static constexpr std::ptrdiff_t lanes = bytes / sizeof(Lane);
  alignas(bytes) static constexpr std::array<Lane, 16> numbers{0, 1, 2,  3,  4,  5,  6,  7,
                                                               8, 9, 10, 11, 12, 13, 14, 15};

  // Unlike `memcpy`, these tell the compiler that only lanes change.
  static Lanes& vector_at(Lane* first) { return *reinterpret_cast<Lanes*>(first); }
  static const Lanes& vector_at(const Lane* first) { return *reinterpret_cast<const Lanes*>(first); }
  static bool is_any_set(const Lanes& vector) {
    std::array<std::uint64_t, bytes / 8> words{};
    std::memcpy(words.data(), &vector, bytes);
    return std::reduce(words.begin(), words.end(), std::uint64_t{0}, std::bit_or()) != 0;
  }
  std::ptrdiff_t length() const { return is_single ? lanes : length_; }

  template <bool keeps_tighter>
  void combine(Lane* target, const Lane* via, Bound lead) {
    leads_ |= lead + limit;
    // The sum of two bounds is strict unless both have their lowest bit set.
    const Unsigned addend = Unsigned{} + static_cast<UnsignedLane>(lead & ~Bound{1});
    const Unsigned strictness = Unsigned{} + static_cast<UnsignedLane>(lead | ~Bound{1});
    for (std::ptrdiff_t i = 0; i < length(); i += lanes) {
      const Lanes first = vector_at(via + i);
      const Lanes infinite = first == no_bound<Lane>;
      const Unsigned sums = (Unsigned(first) + addend) & strictness;
      sums_ |= Lanes(sums + static_cast<UnsignedLane>(limit)) & ~infinite;
      Lanes paths = infinite ? first : Lanes(sums);
      if constexpr (keeps_tighter) {
        const Lanes old = vector_at(target + i);
        paths = paths < old ? paths : old;
      }
      vector_at(target + i) = paths;
    }
  }

  std::ptrdiff_t length_;
  // The bits of all leads and of all finite sums, with the limit added to each.
  std::uint64_t leads_ = 0;
  Lanes sums_{};
};

}  // namespace taemu::symbolic
