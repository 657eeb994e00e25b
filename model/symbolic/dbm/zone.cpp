#include "model/symbolic/dbm/zone.hpp"

#include <algorithm>

namespace taemu::symbolic {

Zone::Zone(Clock dimension) {
  resize(dimension);
  std::fill(bounds_.begin(), bounds_.end(), unbounded);
  for (Clock clock = 0; clock < dimension; ++clock) at(0, clock) = at(clock, clock) = at_most(0);
}

Constraints Zone::constraints() const {
  Constraints list;
  for (Clock plus = 0; plus < dimension_; ++plus) {
    for (Clock minus = 0; minus < dimension_; ++minus) {
      const Bound usual = plus == 0 || plus == minus ? at_most(0) : unbounded;
      if (at(plus, minus) != usual) list.push_back({plus, minus, at(plus, minus)});
    }
  }
  return list;
}

bool Zone::includes(const Zone& other) const {
  return std::equal(bounds_.begin(), bounds_.end(), other.bounds_.begin(), std::greater_equal());
}

void Zone::relax(Clock row, Bound lead, Clock via) {
  Bound* const target = &at(row, 0);
  const Bound* const onward = &at(via, 0);
  for (Clock column = 0, count = dimension_; column < count; ++column)
    target[column] = std::min(target[column], sum(lead, onward[column]));
}

bool Zone::constrain(Constraint wanted) {
  if (implies(wanted)) return true;
  if (!meets(wanted)) return false;
  for (Clock row = 0; row < dimension_; ++row) {
    const Bound lead = sum(at(row, wanted.plus), wanted.bound);
    if (lead < at(row, wanted.minus)) relax(row, lead, wanted.minus);
  }
  return true;
}

bool Zone::constrain(std::span<const Constraint> wanted) {
  bool any_upper = false;
  for (const Constraint& one : wanted) {
    if (one.minus == 0 && one.plus != 0) {
      any_upper = any_upper || !implies(one);
    } else if (!constrain(one)) {
      return false;
    }
  }
  // A shortest path passes clock 0 once at most, so one sweep serves all upper bounds.
  for (Clock row = 0; any_upper && row < dimension_; ++row) {
    Bound lead = unbounded;
    for (const Constraint& one : wanted) {
      if (one.minus == 0) lead = std::min(lead, sum(at(row, one.plus), one.bound));
    }
    if (lead >= at(row, 0)) continue;
    if (row == 0) return false;
    relax(row, lead, 0);
  }
  return true;
}

void Zone::enclose(const Zone& other) {
  for (std::size_t i = 0; i < bounds_.size(); ++i) bounds_[i] = std::max(bounds_[i], other.bounds_[i]);
}

void Zone::reset(Reset reset) {
  for (Clock other = 0; other < dimension_; ++other) {
    at(reset.clock, other) = sum(at_most(reset.value), at(0, other));
    at(other, reset.clock) = sum(at(other, 0), at_most(-reset.value));
  }
  at(reset.clock, reset.clock) = at_most(0);
}

void Zone::release(Clock clock) {
  for (Clock other = 0; other < dimension_; ++other) {
    at(clock, other) = unbounded;
    at(other, clock) = at(other, 0);
  }
  at(clock, clock) = at_most(0);
}

void Zone::delay(std::span<const Clock> stopped) {
  for (Clock clock = 1; clock < dimension_; ++clock) {
    if (!is_running(clock, stopped)) continue;
    at(clock, 0) = unbounded;
    for (const Clock still : stopped) at(clock, still) = unbounded;
  }
}

void Zone::delay_within(std::span<const Constraint> limits) {
  // A delay keeps differences and lower bounds, so only the upper bounds change.
  for (Clock clock = 1; clock < dimension_; ++clock) {
    Bound upper = unbounded;
    for (const Constraint& one : limits) {
      if (one.minus == 0 && one.plus != 0) upper = std::min(upper, sum(at(clock, one.plus), one.bound));
    }
    at(clock, 0) = upper;
  }
}

void Zone::rewind(std::span<const Clock> stopped) {
  for (Clock clock = 1; clock < dimension_; ++clock) {
    if (!is_running(clock, stopped)) continue;
    // No clock is negative, which is all that still holds this one up.
    Bound lowest = at_most(0);
    for (Clock other = 1; other < dimension_; ++other) {
      if (is_running(other, stopped)) lowest = std::min(lowest, at(other, clock));
    }
    at(0, clock) = lowest;
    for (const Clock still : stopped) at(still, clock) = unbounded;
  }
  if (!stopped.empty()) close();
}

void Zone::project(const Zone& whole, std::span<const Clock> clocks) {
  Bound* next = resize(static_cast<Clock>(clocks.size())).data();
  for (const Clock plus : clocks) {
    const Bound* const row = &whole.bounds_[whole.index(plus, 0)];
    for (const Clock minus : clocks) *next++ = row[minus];
  }
}

void Zone::embed(const Zone& part, std::span<const Clock> clocks, Clock dimension) {
  resize(dimension);
  std::fill(bounds_.begin(), bounds_.end(), unbounded);
  for (Clock row = 0; row < part.dimension_; ++row) {
    std::fill_n(&at(clocks[row], 0), dimension, part.at(row, 0));
    for (Clock column = 0; column < part.dimension_; ++column)
      at(clocks[row], clocks[column]) = part.at(row, column);
  }
  for (Clock clock = 0; clock < dimension; ++clock) at(clock, clock) = at_most(0);
}

void Zone::close() {
  for (Clock via = 0; via < dimension_; ++via) {
    for (Clock row = 0; row < dimension_; ++row) {
      if (row != via && at(row, via) != unbounded) relax(row, at(row, via), via);
    }
  }
}

void Zone::close_loosened(const Zone& tighter) {
  // A bound that is as it was is still the tightest, and no path leaves a clock whose row is unbounded.
  std::vector<Clock> loosened;
  std::vector<Clock> bounded;
  loosened.reserve(dimension_);
  bounded.reserve(dimension_);
  for (Clock row = 0; row < dimension_; ++row) {
    const std::span<const Bound> own = bounds().subspan(index(row, 0), dimension_);
    if (std::count(own.begin(), own.end(), unbounded) == dimension_ - 1) continue;
    bounded.push_back(row);
    if (!std::equal(own.begin(), own.end(), &tighter.bounds_[index(row, 0)])) loosened.push_back(row);
  }
  for (const Clock via : bounded) {
    for (const Clock row : loosened) {
      if (row != via && at(row, via) != unbounded) relax(row, at(row, via), via);
    }
  }
}

void subtract(std::vector<Zone>& zones, std::span<const Constraint> cut) {
  std::vector<Zone> rest;
  for (Zone& zone : zones) {
    if (Zone common = zone; !common.constrain(cut)) {
      rest.push_back(std::move(zone));
      continue;
    }
    for (const Constraint& side : cut) {
      if (zone.implies(side)) continue;
      rest.emplace_back(zone).constrain(side.negated());
      zone.constrain(side);
    }
  }
  zones = std::move(rest);
}

}  // namespace taemu::symbolic
