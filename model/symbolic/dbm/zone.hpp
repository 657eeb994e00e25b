#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

namespace taemu::symbolic {

/// A clock's row and column in a zone. Clock 0 is always 0.
using Clock = std::int32_t;

/// An encoded DBM bound: `< c` is 2c and `<= c` is 2c + 1, so the smaller number is the tighter bound.
using Bound = std::int64_t;

constexpr Bound unbounded = Bound{1} << 61;

constexpr Bound below(std::int64_t value) { return 2 * value; }
constexpr Bound at_most(std::int64_t value) { return 2 * value + 1; }
constexpr std::int64_t value_of(Bound bound) { return bound >> 1; }
constexpr bool is_strict(Bound bound) { return (bound & 1) == 0; }

constexpr Bound sum(Bound a, Bound b) {
  return a == unbounded || b == unbounded ? unbounded : a + b - ((a | b) & 1);
}

/// A bound on `plus - minus`.
struct Constraint {
  Clock plus = 0;
  Clock minus = 0;
  Bound bound = unbounded;

  Constraint negated() const { return {minus, plus, 1 - bound}; }
};

/// A conjunction.
using Constraints = std::vector<Constraint>;

struct Reset {
  Clock clock = 0;
  std::int64_t value = 0;
};

/// True unless this is clock 0 or is in `stopped`, which must be sorted.
inline bool is_running(Clock clock, std::span<const Clock> stopped) {
  return clock != 0 && !std::binary_search(stopped.begin(), stopped.end(), clock);
}

/// A convex set of clock values, as a difference-bound matrix (DBM) in canonical form.
class Zone {
 public:
  Zone() = default;
  /// Makes the zone of all clock values. The dimension counts clock 0.
  explicit Zone(Clock dimension);

  Clock dimension() const { return dimension_; }
  Bound at(Clock plus, Clock minus) const { return bounds_[index(plus, minus)]; }
  std::span<const Bound> bounds() const { return bounds_; }
  /// Lists the zone's bounds, without those that every zone has.
  Constraints constraints() const;

  bool implies(Constraint wanted) const { return at(wanted.plus, wanted.minus) <= wanted.bound; }
  bool meets(Constraint wanted) const { return !implies(wanted.negated()); }
  /// True if the zone meets each constraint on its own, even if they exclude each other.
  bool may_meet(std::span<const Constraint> wanted) const {
    for (const Constraint& one : wanted) {
      if (!meets(one)) return false;
    }
    return true;
  }
  bool includes(const Zone& other) const;

  /// These intersect the zone with constraints.
  /// They give false if it becomes empty; it must then not be used again.
  bool constrain(Constraint wanted);
  bool constrain(std::span<const Constraint> wanted);

  /// Makes this zone the convex hull of itself and `other`.
  void enclose(const Zone& other);
  void reset(Reset reset);
  /// Lets a clock have any value (free).
  void release(Clock clock);
  /// `delay` adds the zone's future (up), and `rewind` its past (down). With stopped clocks the exact set may
  /// not be a zone, and then they over-approximate it.
  void delay(std::span<const Clock> stopped);
  void rewind(std::span<const Clock> stopped);
  /// Adds the zone's future as far as these limits hold, with no clock stopped. The zone must imply them.
  void delay_within(std::span<const Constraint> limits);

  /// Makes this zone the projection of `whole` onto these clocks, which ascend from clock 0.
  void project(const Zone& whole, std::span<const Clock> clocks);
  /// The reverse of `project`. The other clocks may have any value.
  void embed(const Zone& part, std::span<const Clock> clocks, Clock dimension);

  /// These allow direct writes. If those leave the matrix non-canonical, `close` must follow.
  std::span<Bound> resize(Clock dimension) {
    dimension_ = dimension;
    bounds_.resize(index(dimension, 0));
    return bounds_;
  }
  Bound& at(Clock plus, Clock minus) { return bounds_[index(plus, minus)]; }
  void close();
  /// Like `close`, for a matrix that was made by loosening bounds of `tighter`.
  void close_loosened(const Zone& tighter);

 private:
  std::size_t index(Clock plus, Clock minus) const {
    return static_cast<std::size_t>(plus) * dimension_ + minus;
  }
  /// Tightens one row by the paths that reach `via` within `lead`.
  void relax(Clock row, Bound lead, Clock via);

  Clock dimension_ = 0;
  std::vector<Bound> bounds_;
};

/// Takes a conjunction out of a union of zones.
void subtract(std::vector<Zone>& zones, std::span<const Constraint> cut);

}  // namespace taemu::symbolic
