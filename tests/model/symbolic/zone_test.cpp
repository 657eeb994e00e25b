#include "model/symbolic/dbm/zone.hpp"

#include <array>
#include <random>

#include <gtest/gtest.h>

#include "model/symbolic/dbm/vector_zone.hpp"
#include "model/symbolic/graph/abstraction.hpp"
#include "model/symbolic/graph/symbolic_transition.hpp"
#include "model/symbolic/storage/passed_list.hpp"

namespace taemu::symbolic {
namespace {

/// Three clocks, in quarters of a time unit, which is fine enough to meet every zone of theirs.
using Point = std::array<std::int64_t, 4>;
constexpr std::int64_t quarters = 4;

bool satisfies(const Point& point, const Constraints& constraints) {
  return std::all_of(constraints.begin(), constraints.end(), [&](const Constraint& one) {
    const std::int64_t room = value_of(one.bound) * quarters - point.at(one.plus) + point.at(one.minus);
    return room >= (is_strict(one.bound) ? 1 : 0);
  });
}

class RandomZones : public ::testing::Test {
 protected:
  std::int32_t pick(int count) { return static_cast<std::int32_t>(random_() % count); }
  Point point() { return {0, pick(20), pick(20), pick(20)}; }

  Constraints constraints(std::int64_t scale = 1) {
    Constraints list(1 + pick(4));
    for (Constraint& one : list) one = {pick(4), pick(2) == 0 ? 0 : pick(4), (pick(13) - 4) * scale};
    return list;
  }

  Zone zone(std::int64_t scale = 1) {
    Zone result(4);
    return result.constrain(constraints(scale)) ? result : zone(scale);
  }

  static bool is_closed(const Zone& zone) {
    Zone closed = zone;
    closed.close();
    return closed.includes(zone);
  }

 private:
  std::mt19937 random_{1};
};

TEST_F(RandomZones, ConstraintsAndSubtractionKeepTheRightPoints) {
  for (int trial = 0; trial < 300; ++trial) {
    const Zone whole = zone();
    const Constraints cut = constraints();
    Zone common = whole;
    const bool any = common.constrain(cut);
    EXPECT_TRUE(!any || is_closed(common));
    std::vector<Zone> rest{whole};
    subtract(rest, cut);
    for (int i = 0; i < 50; ++i) {
      const Point at = point();
      const bool inside = satisfies(at, whole.constraints());
      EXPECT_EQ(any && satisfies(at, common.constraints()), inside && satisfies(at, cut));
      const auto holders = std::count_if(rest.begin(), rest.end(),
                                         [&](const Zone& part) { return satisfies(at, part.constraints()); });
      EXPECT_EQ(holders, inside && !satisfies(at, cut) ? 1 : 0);
    }
  }
}

TEST_F(RandomZones, DelaysTakeInEveryLaterAndEarlierPoint) {
  for (int trial = 0; trial < 300; ++trial) {
    const Zone start = zone();
    const std::vector<Clock> stopped(pick(2), 1 + pick(3));
    Zone later = start;
    later.delay(stopped);
    Zone earlier = start;
    earlier.rewind(stopped);
    EXPECT_TRUE(is_closed(later) && is_closed(earlier));
    for (int i = 0; i < 50; ++i) {
      const Point from = point();
      Point to = from;
      const std::int64_t delay = pick(12);
      for (Clock clock = 1; clock < 4; ++clock) to.at(clock) += is_running(clock, stopped) ? delay : 0;
      EXPECT_TRUE(!satisfies(from, start.constraints()) || satisfies(to, later.constraints()));
      EXPECT_TRUE(!satisfies(to, start.constraints()) || satisfies(from, earlier.constraints()));
    }
  }
}

TEST_F(RandomZones, AreStoredOnceAndComeBackAtEveryWidth) {
  Budget budget({});
  ZoneStore store(budget);
  for (const std::int64_t scale :
       {std::int64_t{1}, std::int64_t{18}, std::int64_t{4681}, std::int64_t{1} << 29}) {
    for (int trial = 0; trial < 200; ++trial) {
      const Zone saved = zone(scale);
      const ZoneId id = store.save(saved);
      Zone loaded;
      store.load(id, loaded);
      EXPECT_TRUE(loaded.includes(saved) && saved.includes(loaded));
      EXPECT_EQ(store.save(saved), id);
    }
  }
}

TEST_F(RandomZones, APassedListKeepsJustTheLargest) {
  Budget budget({});
  ZoneStore store(budget);
  PassedList passed(store, budget);
  std::vector<Zone> largest;
  for (int trial = 0; trial < 2000; ++trial) {
    Zone next = zone(trial < 1000 ? 7 : 70'000);
    if (!next.constrain(
            Constraints{{1, 0, at_most(pick(50))}, {0, 1, at_most(-pick(50))}, {2, 3, at_most(pick(50))}}))
      continue;
    const bool covered =
        std::any_of(largest.begin(), largest.end(), [&](const Zone& held) { return held.includes(next); });
    ASSERT_EQ(passed.covers(3, next), covered);
    if (covered) continue;
    passed.add(3, store.save(next), next);
    std::erase_if(largest, [&](const Zone& held) { return next.includes(held); });
    largest.push_back(next);
    ASSERT_EQ(budget.states(), std::ssize(largest));
  }
  EXPECT_GT(largest.size(), 20U);
}

/// Random walks through a zone graph with up to 40 clocks, so that a column takes one vector or several.
class RandomWalks : public RandomZones {
 protected:
  /// Gives how many steps were compared, and how many overflowed.
  template <class Lane>
  std::pair<int, int> compare_with_wide_zones(Vectors vectors, std::int64_t unit) {
    std::pair<int, int> counts;
    for (int walk = 0; walk < 40 && !HasFailure(); ++walk) {
      dimension_ = 2 + pick(walk % 4 == 0 ? 39 : 8);
      VectorZone<Lane> narrow(dimension_, vectors);
      std::vector<Clock> active{0};
      Zone zone(1);
      for (int step = 0; step < 25; ++step) {
        const SymbolicTransition move = transition(unit);
        const std::vector<Clock> before = active;
        const Zone source = zone;
        Zone wide;
        wide.embed(source, before, dimension_);
        const bool is_open = follow_plainly(move, wide);
        const std::vector<LuBound> lu_bounds = choose_bounds(unit, active, is_open);
        if (is_open) zone = extrapolated(wide, active, lu_bounds);
        try {
          narrow.embed(source, before);
          EXPECT_EQ(move.follow(narrow), is_open);
          if (!is_open) continue;
          Zone result;
          narrow.unpack(result);
          expect_equal(result, wide);
          narrow.extrapolate(active, lu_bounds);
          std::pmr::monotonic_buffer_resource memory;
          narrow.project(active, memory).unpack(result);
          expect_equal(result, zone);
          ++counts.first;
        } catch (const BoundOverflow&) {
          ++counts.second;
        }
      }
    }
    return counts;
  }

 private:
  static void expect_equal(const Zone& some, const Zone& other) {
    EXPECT_TRUE(std::ranges::equal(some.bounds(), other.bounds()));
  }

  Clock any_clock() { return 1 + pick(dimension_ - 1); }

  SymbolicTransition transition(std::int64_t unit) {
    SymbolicTransition move{.delay = {.waits = pick(5) > 0}};
    for (int i = pick(3); i > 0; --i)
      move.guard.push_back({pick(2) * any_clock(), pick(2) * any_clock(), (pick(12) - 4) * unit + pick(2)});
    for (int i = pick(2 + dimension_ / 3); i > 0; --i)
      move.resets.push_back({any_clock(), pick(4) / 3 * unit});
    for (int i = pick(4); i > 0; --i)
      move.delay.limits.push_back({any_clock(), 0, (2 + pick(10)) * unit + pick(2)});
    if (pick(8) == 0) move.delay.stopped = {any_clock()};
    return move;
  }

  /// Follows a transition by the textbook's steps, and checks that `follow` gives the same.
  static bool follow_plainly(const SymbolicTransition& move, Zone& zone) {
    Zone followed = zone;
    bool is_open = zone.constrain(move.guard);
    for (const Reset& reset : move.resets) zone.reset(reset);
    is_open = is_open && zone.constrain(move.delay.limits);
    if (move.delay.waits) zone.delay(move.delay.stopped);
    is_open = is_open && zone.constrain(move.delay.limits);
    EXPECT_EQ(move.follow(followed), is_open);
    if (is_open) expect_equal(followed, zone);
    return is_open;
  }

  std::vector<LuBound> choose_bounds(std::int64_t unit, std::vector<Clock>& active, bool moves) {
    const auto bound = [&] { return pick(5) == 0 ? -1 : pick(7) * unit; };
    std::vector<LuBound> lu_bounds(1);
    if (!moves) return lu_bounds;
    active = {0};
    for (Clock clock = 1; clock < dimension_; ++clock) {
      lu_bounds.push_back({clock, bound(), bound()});
      if (pick(6) > 0) active.push_back(clock);
    }
    return lu_bounds;
  }

  /// Extrapolates with a full closure, and checks that the short one gives the same.
  static Zone extrapolated(const Zone& zone, std::span<const Clock> active,
                           std::span<const LuBound> lu_bounds) {
    Zone projection;
    projection.project(zone, active);
    Zone result;
    extrapolate_lu(projection, active, lu_bounds, result);
    Zone shortly = result;
    shortly.close_loosened(projection);
    result.close();
    expect_equal(shortly, result);
    return result;
  }

  Clock dimension_ = 0;
};

TEST_F(RandomWalks, GiveTheSameZonesInEveryKindOfVector) {
  for (const Vectors vectors : {Vectors::portable, Vectors::widest}) {
    for (const auto& [compared, overflowed] : {compare_with_wide_zones<std::int16_t>(vectors, 2),
                                               compare_with_wide_zones<std::int32_t>(vectors, 50'000)}) {
      EXPECT_GT(compared, 300);
      EXPECT_EQ(overflowed, 0);
    }
  }
}

TEST_F(RandomWalks, GiveNoWrongZoneWhereBoundsOverflow) {
  for (const Vectors vectors : {Vectors::portable, Vectors::widest}) {
    for (const auto& [compared, overflowed] : {compare_with_wide_zones<std::int16_t>(vectors, 1400),
                                               compare_with_wide_zones<std::int32_t>(vectors, 1400 << 16)}) {
      EXPECT_GT(compared, 100);
      EXPECT_GT(overflowed, 10);
    }
  }
}

TEST(PackedZone, ComparesEveryBoundAtEveryPairOfWidths) {
  // 25 bounds make one block, and one that overlaps it.
  constexpr Clock dimension = 5;
  constexpr std::array<Bound, 9> bounds{-(Bound{1} << 31), -32'767,  -127, 126, 127, 32'766, 32'767,
                                        Bound{1} << 31,    unbounded};
  std::pmr::monotonic_buffer_resource memory;
  const auto with = [&](std::size_t position, Bound bound) {
    Zone zone(dimension);
    zone.resize(dimension)[position] = bound;
    return PackedZone(zone).pack(memory);
  };
  for (std::size_t position = 1; position < 24; ++position) {
    for (const Bound left : bounds) {
      for (const Bound right : bounds) {
        EXPECT_EQ(with(position, left).includes(with(position, right)), left >= right);
        EXPECT_TRUE(
            left < right ||
            ZoneSignature(with(position, left), 3).may_include(ZoneSignature(with(position, right), 3)));
      }
    }
  }
  EXPECT_EQ(with(5, 126).bytes().size(), 25U);
  EXPECT_EQ(with(5, 127).bytes().size(), 50U);
}

}  // namespace
}  // namespace taemu::symbolic
