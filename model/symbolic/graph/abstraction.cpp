#include "model/symbolic/graph/abstraction.hpp"

#include <algorithm>
#include <map>

namespace taemu::symbolic {

void extrapolate_lu(const Zone& zone, std::span<const Clock> clocks, std::span<const LuBound> clock_bounds,
                    Zone& extrapolated) {
  const Clock dimension = zone.dimension();
  extrapolated = zone;
  for (Clock clock = 1; clock < dimension; ++clock) {
    const LuBound& lu_bound = clock_bounds[clocks[clock]];
    const bool past_lower = is_past(zone.at(0, clock), lu_bound.lower);
    const bool past_upper = is_past(zone.at(0, clock), lu_bound.upper);
    for (Clock other = 0; other < dimension; ++other) {
      if (other == clock) continue;
      if (past_lower || zone.at(clock, other) > at_most(lu_bound.lower))
        extrapolated.at(clock, other) = unbounded;
      if (past_upper) extrapolated.at(other, clock) = unbounded;
    }
    if (past_upper) extrapolated.at(0, clock) = std::min(at_most(0), below(-lu_bound.upper));
  }
}

Abstraction::Abstraction(const Network& network, ClockBounds clock_bounds, Budget& budget)
    : clock_bounds_(std::move(clock_bounds)), budget_(budget), active_(clock_bounds_.everywhere.size()) {
  for (const ProcessId id : network.processes.ids()) {
    const auto& lists = clock_bounds_.local[id];
    std::map<Clock, std::vector<LuBound>> by_clock;
    for (const LocationId location : lists.ids()) {
      for (const LuBound& lu_bound : lists[location]) {
        const auto [row, is_new] =
            by_clock.try_emplace(lu_bound.clock, lists.size(), LuBound{lu_bound.clock});
        if (is_new) budget.spend(4 * std::ssize(lists));
        row->second[location.index] = lu_bound;
      }
    }
    for (auto& [clock, row] : by_clock)
      local_bounds_.push_back({network.processes[id].location, std::move(row)});
  }
}

void Abstraction::select_bounds(const State& state, const LuBound& extra) {
  budget_.spend(3 * (std::ssize(active_) + std::ssize(local_bounds_)));
  current_ = clock_bounds_.everywhere;
  current_[extra.clock].raise(extra);
  // Locations are hard to predict, so these loops do not branch on them.
  for (const auto& [location, by_location] : local_bounds_) {
    const LuBound& lu_bound = by_location[state.value(location)];
    current_[lu_bound.clock].raise(lu_bound);
  }
  std::size_t count = 1;
  for (const LuBound& lu_bound : std::span(current_).subspan(1)) {
    active_[count] = lu_bound.clock;
    count += std::max(lu_bound.lower, lu_bound.upper) >= 0 ? 1 : 0;
  }
  active_count_ = count;
}

bool Abstraction::splits() const {
  return std::any_of(clock_bounds_.differences.begin(), clock_bounds_.differences.end(),
                     [](const Difference& difference) { return difference.splits; });
}

bool Abstraction::preserves_paths() const {
  return std::all_of(clock_bounds_.differences.begin(), clock_bounds_.differences.end(),
                     [](const Difference& difference) { return difference.splits || difference.measured; });
}

Clock Abstraction::position(Clock clock) const {
  return static_cast<Clock>(std::ranges::lower_bound(active(), clock) - active().begin());
}

void Abstraction::split(const Zone& zone, std::size_t next, const std::function<void(const Zone&)>& visit) {
  for (; next < clock_bounds_.differences.size(); ++next) {
    const Difference& difference = clock_bounds_.differences[next];
    if (!difference.splits) continue;
    const Clock plus = position(difference.plus);
    const Clock minus = position(difference.minus);
    // The sides `< low`, `<= low`, `< low + 1` and so on are consecutive bounds.
    const Bound first = std::max(below(difference.low), 2 - zone.at(minus, plus));
    const Bound last = std::min(at_most(difference.high), zone.at(plus, minus) - 1);
    budget_.spend(20);
    if (first > last) continue;
    Zone rest = zone;
    for (Bound side = first; side <= last; ++side) {
      budget_.spend(100 + 4 * std::ssize(zone.bounds()));
      Zone part = rest;
      part.constrain({plus, minus, side});
      split(part, next + 1, visit);
      rest.constrain(Constraint{plus, minus, side}.negated());
    }
    return split(rest, next + 1, visit);
  }
  extrapolate(zone);
  visit(extrapolated_);
}

void Abstraction::extrapolate(const Zone& zone) {
  budget_.spend(std::ssize(zone.bounds()) * (4 + zone.dimension() / 4));
  extrapolate_lu(zone, active(), current_, extrapolated_);
  const auto keep = [&](Clock plus, Clock minus, std::int64_t low, std::int64_t high) {
    if (zone.at(plus, minus) <= at_most(high))
      extrapolated_.at(plus, minus) =
          std::min(extrapolated_.at(plus, minus), std::max(zone.at(plus, minus), below(low)));
  };
  for (const Difference& difference : clock_bounds_.differences) {
    keep(position(difference.plus), position(difference.minus), difference.low, difference.high);
    if (difference.measured) continue;
    keep(position(difference.minus), position(difference.plus), -difference.high, -difference.low);
  }
  extrapolated_.close_loosened(zone);
}

}  // namespace taemu::symbolic
