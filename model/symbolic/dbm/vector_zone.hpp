#pragma once

#include <algorithm>
#include <array>
#include <exception>
#include <memory_resource>
#include <span>
#include <vector>

#include "model/symbolic/dbm/lu_bound.hpp"
#include "model/symbolic/dbm/packed_zone.hpp"

namespace taemu::symbolic {

/// Thrown when a bound does not fit a VectorZone, which must then not be used again until the next `embed`.
class BoundOverflow : public std::exception {};

/// A VectorZone's finite bounds lie from minus this to just below it, so that the sum of two fits a lane.
template <class Lane>
inline constexpr Bound lane_limit = Bound{1} << (8 * sizeof(Lane) - 2);

/// Which vector instructions to use. The results are the same.
enum class Vectors : std::uint8_t { portable, widest };

/// A zone with narrow bounds, of 16 or 32 bits, on which the steps of a search work a whole column at a time.
/// Each function gives exactly what that of Zone does, or throws BoundOverflow.
template <class Lane>
class VectorZone {
 public:
  explicit VectorZone(Clock dimension, Vectors vectors = Vectors::widest);

  Bound at(Clock plus, Clock minus) const { return bound_cast<Bound>(column(minus)[plus]); }

  /// Takes the bounds of a zone with the same dimension.
  void assign(const VectorZone& other) {
    std::copy(other.blocks_.begin(), other.blocks_.end(), blocks_.begin());
  }
  void embed(PackedZone part, std::span<const Clock> clocks);
  /// Gives the projection onto these clocks, packed into `memory`.
  PackedZone project(std::span<const Clock> clocks, std::pmr::memory_resource& memory);
  void unpack(Zone& zone) const;

  bool constrain(std::span<const Constraint> wanted);
  void reset(Reset reset);
  void delay(std::span<const Clock> stopped);
  void delay_within(std::span<const Constraint> limits);
  /// Does `extrapolate_lu` and `close` on these clocks. `lu_bounds` has a row for every clock. Only the
  /// projection onto these clocks has a meaning afterwards.
  void extrapolate(std::span<const Clock> clocks, std::span<const LuBound> lu_bounds);

 private:
  /// As many bounds as the widest vector holds. Each column is padded to whole blocks, with `no_bound`.
  struct alignas(32) Block {
    std::array<Lane, 32 / sizeof(Lane)> lanes;
  };

  /// The bounds on each clock minus this one.
  Lane* column(Clock minus) { return blocks_.front().lanes.data() + minus * stride_; }
  const Lane* column(Clock minus) const { return blocks_.front().lanes.data() + minus * stride_; }
  /// Calls `work` with the operations on columns, for the vectors that are in use.
  template <class Work>
  void with_columns(const Work& work);

  Clock dimension_;
  std::ptrdiff_t stride_;  // the lanes of a column
  bool uses_avx2_;
  std::vector<Block> blocks_;  // the columns, and a spare one
  std::array<std::vector<Clock>, 4> lists_;
  std::vector<Lane> projection_;
};

extern template class VectorZone<std::int16_t>;
extern template class VectorZone<std::int32_t>;

}  // namespace taemu::symbolic
