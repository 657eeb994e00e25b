#pragma once

#include <functional>

#include "model/symbolic/graph/clock_bounds.hpp"

namespace taemu::symbolic {

/// The Extra+LU extrapolation of Behrmann, Bouyer, Larsen and Pelánek. The zone's clock i has the bounds
/// `clock_bounds[clocks[i]]`. The result, `extrapolated`, is left for the caller to close.
void extrapolate_lu(const Zone& zone, std::span<const Clock> clocks, std::span<const LuBound> clock_bounds,
                    Zone& extrapolated);

/// Extrapolates zones so that there are finitely many, by forgetting what no later comparison can tell apart.
/// It only ever adds values.
class Abstraction {
 public:
  Abstraction(const Network& network, ClockBounds clock_bounds, Budget& budget);

  /// Works out the LU bounds and the active clocks of this state's locations.
  /// `extra` is the bound of a timer.
  void select_bounds(const State& state, const LuBound& extra);

  /// The active clocks: clock 0, and those that may be compared before they are reset.
  std::span<const Clock> active() const { return {active_.data(), active_count_}; }
  /// The index of an active clock in `active()`.
  Clock position(Clock clock) const;
  const LuBound& lu_bound(Clock clock) const { return current_[clock]; }
  /// The LU bounds of all clocks.
  std::span<const LuBound> lu_bounds() const { return current_; }
  const ClockBounds& clock_bounds() const { return clock_bounds_; }
  bool has_differences() const { return !clock_bounds_.differences.empty(); }
  bool splits() const;
  /// True if every path through extrapolated zones is that of some run, stopwatches aside.
  bool preserves_paths() const;

  /// Extrapolates a zone of the active clocks. Clock differences may split it into several.
  void extrapolate(const Zone& zone, const std::function<void(const Zone&)>& visit) { split(zone, 0, visit); }

 private:
  /// The LU bounds that one process gives one clock, in each of its locations.
  struct LocalBounds {
    CellId location;
    std::vector<LuBound> by_location;
  };

  void split(const Zone& zone, std::size_t next, const std::function<void(const Zone&)>& visit);
  void extrapolate(const Zone& zone);

  ClockBounds clock_bounds_;
  std::vector<LocalBounds> local_bounds_;
  Budget& budget_;
  std::vector<LuBound> current_;
  std::vector<Clock> active_;  // with room for all clocks
  std::size_t active_count_ = 0;
  Zone extrapolated_;
};

}  // namespace taemu::symbolic
