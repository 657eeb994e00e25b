#pragma once

#include <cstdint>

#include "model/symbolic/dbm/packed_zone.hpp"

namespace taemu::symbolic {

/// A signature of a zone: sixteen coarse sums over its bounds. A larger zone has no smaller sum, so comparing
/// two signatures rules out most inclusions, in a few vector instructions.
class ZoneSignature {
 public:
  /// Only signatures of one dimension and one scale can be compared.
  ZoneSignature(PackedZone zone, int scale);
  /// The scale that suits zones like this one.
  static int scale_for(PackedZone zone);

  bool may_include(const ZoneSignature& other) const {
    const auto exceeds = __builtin_bit_cast(Words, (other.low_ > low_) | (other.high_ > high_));
    return (exceeds[0] | exceeds[1]) == 0;
  }

 private:
  using Lanes = std::int16_t __attribute__((vector_size(16)));
  using Words = std::uint64_t __attribute__((vector_size(16)));

  Lanes low_{};
  Lanes high_{};
};

}  // namespace taemu::symbolic
