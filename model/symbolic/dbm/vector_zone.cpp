#include "model/symbolic/dbm/vector_zone.hpp"

#include <algorithm>

#include "model/symbolic/dbm/column_operations.hpp"

namespace taemu::symbolic {
namespace {

template <class Columns, class Work>
bool overflows_with(Columns&& columns, const Work& work) {
  work(columns);
  return columns.has_overflowed();
}

#ifdef __x86_64__
bool has_avx2() { return __builtin_cpu_supports("avx2"); }

/// All that this calls is inlined, and so compiled for AVX2.
template <class Lane, bool is_single, class Work>
[[gnu::target("avx2"), gnu::flatten]] bool overflows_in_avx2(std::ptrdiff_t length, const Work& work) {
  return overflows_with(ColumnOperations<Lane, 32, is_single>(length), work);
}
#else
bool has_avx2() { return false; }
#endif

/// A list of clocks that is filled with no branch, since the choice is hard to predict.
class ClockList {
 public:
  /// `room` must have a place for each clock that is offered.
  explicit ClockList(std::vector<Clock>& room) : begin_(room.data()), end_(begin_) {}

  void add_if(bool wanted, Clock clock) {
    *end_ = clock;
    end_ += wanted ? 1 : 0;
  }
  const Clock* begin() const { return begin_; }
  const Clock* end() const { return end_; }
  bool empty() const { return begin_ == end_; }

 private:
  Clock* begin_;
  Clock* end_;
};

template <class Lane>
void require_fit(Bound magnitude) {
  if (magnitude >= lane_limit<Lane>) throw BoundOverflow();
}

}  // namespace

template <class Lane>
VectorZone<Lane>::VectorZone(Clock dimension, Vectors vectors)
    : dimension_(dimension), uses_avx2_(vectors == Vectors::widest && has_avx2()) {
  constexpr std::ptrdiff_t lanes = sizeof(Block) / sizeof(Lane);
  const std::ptrdiff_t blocks = (dimension + lanes - 1) / lanes;
  stride_ = blocks * lanes;
  blocks_.resize(blocks * (dimension + 1));
  lists_.fill(std::vector<Clock>(dimension));
}

template <class Lane>
template <class Work>
void VectorZone<Lane>::with_columns(const Work& work) {
  const auto overflows = [&] {
#ifdef __x86_64__
    if (uses_avx2_ && stride_ * sizeof(Lane) == sizeof(Block))
      return overflows_in_avx2<Lane, true>(stride_, work);
    if (uses_avx2_) return overflows_in_avx2<Lane, false>(stride_, work);
#endif
    return overflows_with(ColumnOperations<Lane, 16, false>(stride_), work);
  };
  if (overflows()) throw BoundOverflow();
}

template <class Lane>
void VectorZone<Lane>::embed(PackedZone part, std::span<const Clock> clocks) {
  with_columns([&](auto& columns) {
    for (Clock minus = 0; minus < dimension_; ++minus) columns.fill(column(minus), no_bound<Lane>);
  });
  part.with_bounds([&]<class Narrow>(std::span<const Narrow> bounds) {
    if constexpr (sizeof(Narrow) >= sizeof(Lane)) require_fit<Lane>(part.magnitude());
    for (std::size_t minus = 0; minus < clocks.size(); ++minus) {
      Lane* const target = column(clocks[minus]);
      for (std::size_t plus = 0; plus < clocks.size(); ++plus)
        target[clocks[plus]] = bound_cast<Lane>(bounds[plus * clocks.size() + minus]);
    }
  });
  // Any other clock may be 0, so its column is that of clock 0.
  with_columns([&](auto& columns) {
    for (Clock clock = 1; clock < dimension_; ++clock) {
      if (column(clock)[clock] != no_bound<Lane>) continue;
      columns.add(column(clock), column(0), at_most(0));
      columns.set(column(clock), clock, at_most(0));
    }
  });
}

template <class Lane>
PackedZone VectorZone<Lane>::project(std::span<const Clock> clocks, std::pmr::memory_resource& memory) {
  projection_.resize(static_cast<std::size_t>(dimension_) * dimension_);
  // Two columns at a time halve the cost of the loop. An odd one is done twice.
  const std::size_t count = clocks.size();
  for (std::size_t first = 0; first < count; first += 2) {
    const std::size_t second = std::min(first + 1, count - 1);
    const Lane* const left = column(clocks[first]);
    const Lane* const right = column(clocks[second]);
    Lane* row = projection_.data();
    for (const Clock plus : clocks) {
      row[first] = left[plus];
      row[second] = right[plus];
      row += count;
    }
  }
  return PackedZone(projection_.data(), static_cast<Clock>(clocks.size())).pack(memory);
}

template <class Lane>
void VectorZone<Lane>::unpack(Zone& zone) const {
  Bound* next = zone.resize(dimension_).data();
  const std::ptrdiff_t stride = stride_;
  for (Clock plus = 0, count = dimension_; plus < count; ++plus) {
    const Lane* const row = column(0) + plus;
    for (Clock minus = 0; minus < count; ++minus) *next++ = bound_cast<Bound>(row[minus * stride]);
  }
}

template <class Lane>
bool VectorZone<Lane>::constrain(std::span<const Constraint> wanted) {
  const auto is_implied = [&](const Constraint& one) { return at(one.plus, one.minus) <= one.bound; };
  if (std::all_of(wanted.begin(), wanted.end(), is_implied)) return true;
  bool is_empty = false;
  with_columns([&](auto& columns) {
    // A shortest path passes clock 0 once at most, so one sweep serves all upper bounds.
    bool any_upper = false;
    for (const Constraint& one : wanted) {
      if (is_implied(one)) continue;
      is_empty = is_implied(one.negated());
      if (is_empty) return;
      if (one.minus == 0) {
        any_upper = true;
        continue;
      }
      for (Clock minus = 0; minus < dimension_; ++minus) {
        const Bound lead = sum(one.bound, at(one.minus, minus));
        if (lead < at(one.plus, minus)) columns.relax(column(minus), column(one.plus), lead);
      }
    }
    if (!any_upper) return;
    for (const Constraint& one : wanted) {
      if (one.minus == 0 && !is_implied(one)) columns.relax(column(0), column(one.plus), one.bound);
    }
    is_empty = column(0)[0] < at_most(0);
    for (Clock minus = 1; minus < dimension_ && !is_empty; ++minus)
      columns.relax(column(minus), column(0), column(minus)[0]);
  });
  return !is_empty;
}

template <class Lane>
void VectorZone<Lane>::reset(Reset reset) {
  require_fit<Lane>(at_most(reset.value));
  with_columns([&](auto& columns) {
    for (Clock minus = 0; minus < dimension_; ++minus)
      columns.set(column(minus), reset.clock, static_cast<Lane>(column(minus)[0] + below(reset.value)));
    columns.add(column(reset.clock), column(0), at_most(-reset.value));
  });
}

template <class Lane>
void VectorZone<Lane>::delay(std::span<const Clock> stopped) {
  for (Clock clock = 1; clock < dimension_; ++clock) {
    if (!is_running(clock, stopped)) continue;
    column(0)[clock] = no_bound<Lane>;
    for (const Clock still : stopped) column(still)[clock] = no_bound<Lane>;
  }
}

template <class Lane>
void VectorZone<Lane>::delay_within(std::span<const Constraint> limits) {
  with_columns([&](auto& columns) {
    columns.fill(column(0), no_bound<Lane>);
    for (const Constraint& one : limits) {
      if (one.minus == 0 && one.plus != 0) columns.relax(column(0), column(one.plus), one.bound);
    }
    columns.set(column(0), 0, at_most(0));
  });
}

template <class Lane>
void VectorZone<Lane>::extrapolate(std::span<const Clock> clocks, std::span<const LuBound> lu_bounds) {
  with_columns([&](auto& columns) {
    Lane* const ceilings = column(dimension_);
    ClockList pivots(lists_[0]);
    ClockList within_upper(lists_[1]);
    ClockList past_upper(lists_[2]);
    ClockList loosened(lists_[3]);
    columns.fill(ceilings, columns.drops_all);
    columns.set(ceilings, 0, no_bound<Lane>);
    pivots.add_if(true, 0);
    within_upper.add_if(true, 0);
    for (const Clock clock : clocks.subspan(1)) {
      const LuBound& lu_bound = lu_bounds[clock];
      const bool is_past_lower = is_past(column(clock)[0], lu_bound.lower);
      const bool is_past_upper = is_past(column(clock)[0], lu_bound.upper);
      const std::array<Bound, 2> ceiling{std::min(at_most(lu_bound.lower), lane_limit<Lane>),
                                         columns.drops_all};
      columns.set(ceilings, clock, static_cast<Lane>(ceiling[is_past_lower ? 1 : 0]));
      pivots.add_if(!(is_past_lower || is_past_upper), clock);
      within_upper.add_if(!is_past_upper, clock);
      past_upper.add_if(is_past_upper, clock);
    }
    for (const Clock clock : within_upper) {
      loosened.add_if(columns.drop_above(column(clock), ceilings), clock);
      columns.set(column(clock), clock, at_most(0));
    }
    // The bounds that stay are still the tightest, so only the columns that lose some need closing. No
    // shortest path leaves a clock that is past its lower bound, or enters one that is past its upper bound.
    for (const Clock via : loosened.empty() ? loosened : pivots) {
      for (const Clock minus : loosened) {
        const Lane lead = column(minus)[via];
        if (lead != no_bound<Lane>) columns.relax(column(minus), column(via), lead);
      }
    }
    for (const Clock clock : past_upper) {
      columns.add(column(clock), column(0), std::min(at_most(0), below(-lu_bounds[clock].upper)));
      columns.set(column(clock), clock, at_most(0));
    }
  });
}

template class VectorZone<std::int16_t>;
template class VectorZone<std::int32_t>;

}  // namespace taemu::symbolic
