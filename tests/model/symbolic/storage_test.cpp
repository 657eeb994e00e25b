// The stores alone, with no zone graph. zone_test.cpp also tries them on random zones.

#include <gtest/gtest.h>

#include "model/symbolic/storage/passed_list.hpp"
#include "model/symbolic/storage/successor_store.hpp"
#include "model/symbolic/storage/value_store.hpp"
#include "tests/support/networks.hpp"

namespace taemu::symbolic {
namespace {

Zone zone_up_to(std::int64_t bound, Clock dimension = 2) {
  Zone zone(dimension);
  zone.constrain({1, 0, at_most(bound)});
  return zone;
}

TEST(ValueStore, NumbersEqualStatesAlikeAndLoadsThemBack) {
  // Nine of these take three words, so the tree has inner nodes.
  const testing::Example example("int a[9]; process P() { state s; init s; } system P;");
  const Network& network = example.network();
  std::vector<CellId> variables;
  for (const CellId cell : network.cells.ids()) {
    if (network.is_variable(cell)) variables.push_back(cell);
  }
  Budget budget({});
  ValueStore store(network, budget);
  const auto with = [&](StateId source, CellId cell, std::int64_t value) {
    store.load(source);
    const Overwritten write{cell, std::exchange(store.state.cells[cell], {value})};
    const StateId target = store.save({&write, 1});
    store.state.cells[cell] = write.content;
    return target;
  };
  const StateId initial(0);
  const StateId both = with(with(initial, variables.front(), -7), variables.back(), 300);
  EXPECT_EQ(both.index, 2);
  EXPECT_EQ(with(with(initial, variables.back(), 300), variables.front(), -7), both);
  EXPECT_EQ(with(StateId(1), variables.front(), 0), initial);

  State expected = initial_discrete_state(network);
  store.load(initial);
  EXPECT_EQ(store.state, expected);
  expected.cells[variables.front()].value = -7;
  expected.cells[variables.back()].value = 300;
  store.load(both);
  EXPECT_EQ(store.state, expected);
}

TEST(SuccessorStore, HandsItsStatesToAValueStoreAsChanges) {
  const testing::Example example("int a[9]; process P() { state s; init s; } system P;");
  const Network& network = example.network();
  const CellId first(std::ranges::find(network.symbols, "a", &Symbol::name)->first);
  Budget budget({});
  ValueStore values(network, budget);
  SuccessorStore successors(network);
  Evaluator evaluator(network, &successors.state, 1);
  const std::vector<std::uint64_t> source(values.words().begin(), values.words().end());
  successors.start(source);

  // The writes come in any order, and a state can build on another.
  for (const auto& [offset, value] : {std::pair(8, 300), {0, -7}, {4, 1}, {4, 0}})
    evaluator.write(first + offset, {value});
  const StateId near = successors.save(evaluator.writes());
  evaluator.undo();
  successors.load(near);
  evaluator.write(first + 1, {5});
  const State expected = successors.state;
  const StateId far = successors.save(evaluator.writes());
  evaluator.undo();
  successors.load(StateId(0));
  EXPECT_EQ(successors.state, initial_discrete_state(network));

  const StateId stored = values.save(successors.changes(far));
  successors.start(values.peek(stored));
  EXPECT_EQ(values.state, initial_discrete_state(network));
  EXPECT_EQ(successors.state, expected);
  values.load(stored);
  EXPECT_EQ(values.state, expected);
}

TEST(ZoneStore, RemembersTheDimensionOfEachZone) {
  // Both take 16 bytes: four bounds of four bytes, and sixteen of one.
  Budget budget({});
  ZoneStore store(budget);
  const ZoneId small = store.save(zone_up_to(100'000, 2));
  const ZoneId large = store.save(zone_up_to(5, 4));
  Zone loaded;
  store.load(small, loaded);
  EXPECT_EQ(loaded.dimension(), 2);
  EXPECT_EQ(loaded.at(1, 0), at_most(100'000));
  store.load(large, loaded);
  EXPECT_EQ(loaded.dimension(), 4);
  EXPECT_EQ(loaded.at(1, 0), at_most(5));
}

TEST(PassedList, CoversOnlyUnderTheSameKeyAndStopsAtTheLimit) {
  Budget budget({.states = 2});
  ZoneStore store(budget);
  PassedList passed(store, budget);
  const auto add = [&](std::size_t key, const Zone& zone) { passed.add(key, store.save(zone), zone); };
  add(0, zone_up_to(3));
  EXPECT_TRUE(passed.covers(0, zone_up_to(2)));
  EXPECT_FALSE(passed.covers(0, zone_up_to(4)));
  EXPECT_FALSE(passed.covers(1, zone_up_to(2)));
  add(1, zone_up_to(2));
  add(0, zone_up_to(4));
  EXPECT_TRUE(passed.is_dropped(0));
  EXPECT_FALSE(passed.is_dropped(1));
  EXPECT_THROW(add(2, zone_up_to(1)), LimitReached);
}

}  // namespace
}  // namespace taemu::symbolic
