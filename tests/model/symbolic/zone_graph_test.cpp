// The zone graph alone: the store and the search are this file's own.

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "model/symbolic/graph/abstract_zone_graph.hpp"
#include "tests/support/networks.hpp"

namespace taemu::symbolic {
namespace {

/// Keeps whole copies of the discrete states.
class ListOfStates final : public DiscreteStore {
 public:
  using DiscreteStore::DiscreteStore;

  void load(StateId id) override { state = list_[id.index]; }
  StateId save(std::span<const Overwritten> /*writes*/) override {
    const auto found = std::find(list_.begin(), list_.end(), state);
    const StateId id(found - list_.begin());
    if (found == list_.end()) list_.push_back(state);
    return id;
  }

 private:
  std::vector<State> list_{state};
};

std::vector<SymbolicState> breadth_first(AbstractZoneGraph& graph) {
  std::vector<SymbolicState> passed;
  ExpandedState here;
  graph.initial({}, here);
  for (std::size_t i = 0;; graph.next(passed[i++], {}, here)) {
    for (const SymbolicTransition& move : here.moves) {
      Zone after;
      Zone projection;
      if (!graph.follow(move, here.zone, after)) continue;
      graph.project(after, false, projection);
      graph.extrapolate(projection, [&](const Zone& zone) {
        const auto covers = [&](const SymbolicState& old) {
          return old.discrete == move.target && old.zone.includes(zone);
        };
        if (std::none_of(passed.begin(), passed.end(), covers)) passed.push_back({move.target, zone});
      });
    }
    if (i == passed.size()) return passed;
  }
}

/// The locations of each symbolic state, in the order in which a breadth-first search finds them.
std::vector<std::string> reached_locations(const std::string& model) {
  const testing::Example example(model);
  const Network& network = example.network();
  Budget budget({.work = 100'000'000});
  AssumedBounds assumed_bounds(network);
  const ClockMap clocks = compared_clocks(network, {}, budget);
  ListOfStates store(network);
  AbstractZoneGraph graph(network, clocks, {}, store, assumed_bounds, budget);
  std::vector<std::string> found;
  for (const SymbolicState& state : breadth_first(graph)) {
    store.load(state.discrete);
    std::string& names = found.emplace_back();
    for (const Process& process : network.processes)
      names += process.locations[store.state.location(process)].name;
  }
  return found;
}

TEST(ZoneGraph, IsFiniteAndKeepsToGuardsAndInvariants) {
  // Each loop adds 2 to y - x, so only extrapolation ends the search. `a` keeps 0, 2, 4 and "more".
  EXPECT_THAT(reached_locations(R"(clock x, y;
    process P() { state a { x <= 2 }, b, c, d; init a;
      trans a -> a { guard x == 2; assign x = 0; }, a -> b { guard y == 5 && x == 1; },
        a -> c { guard x > 2; }, a -> d { guard y == 5 && x == 0; }; }
    system P;)"),
              ::testing::UnorderedElementsAre("a", "a", "a", "a", "b"));
}

TEST(CompiledCondition, ReadsWhatTheEvaluatorDoesAtTheEndsOfTheIntegers) {
  std::string edges = "l -> l { guard n; }, l -> l { guard !n; }, l -> l { guard n + 1; }";
  for (const char* relation : {"<", "<=", "==", "!=", ">=", ">", "&", "||"}) {
    for (const char* constant : {"INT32_MIN", "-1", "0", "INT32_MAX"})
      edges += fmt::format(", l -> l {{ guard n {} {}; }}", relation, constant);
  }
  const testing::Example example("int32_t n; process P() { state l; init l; trans " + edges +
                                 "; } system P;");
  const Network& network = example.network();
  const CellId cell(std::ranges::find(network.symbols, "n", &Symbol::name)->first);
  State state = initial_discrete_state(network);
  Budget budget({});
  const ClockMap clocks(network);
  Conditions conditions(network, clocks, state, nullptr, budget);
  for (const Edge& edge : network.edges) {
    const CompiledCondition guard(network, conditions, edge.guard);
    for (const std::int32_t value : {all_32_bits.low, all_32_bits.low + 1, -2, -1, 0, 1, all_32_bits.high}) {
      state.cells[cell].value = value;
      Constraints none;
      EXPECT_EQ(guard.read(state, conditions, none), conditions.read(edge.guard, none))
          << "edge " << edge.number << " at " << value;
    }
  }
}

TEST(ZoneGraph, SplitsABroadcastByItsListenersGuards) {
  EXPECT_THAT(reached_locations(R"(clock x; broadcast chan go;
    process S() { state a, b; init a; trans a -> b { sync go!; }; }
    process L() { state p, q, r; init p; trans p -> q { guard x < 1; sync go?; }, p -> r { guard x > 2; sync go?; }; }
    system S, L;)"),
              ::testing::ElementsAre("ap", "bq", "br", "bp"));
}

TEST(ZoneGraph, StopsTimeForAnUrgentChannelOnlyWithAPartner) {
  const std::string sender = R"(clock x; urgent chan go;
    process S() { state a, b, late; init a; trans a -> b { sync go!; }, a -> a { sync go?; }, a -> late { guard x > 0; }; }
    process L() { state p, q; init p; trans p -> q { sync go?; }; })";
  EXPECT_THAT(reached_locations(sender + "system S;"), ::testing::ElementsAre("a", "late"));
  EXPECT_THAT(reached_locations(sender + "system S, L;"), ::testing::ElementsAre("ap", "bq"));
}

}  // namespace
}  // namespace taemu::symbolic
