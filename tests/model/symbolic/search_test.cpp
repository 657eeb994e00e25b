// The searches alone, with no query.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "model/symbolic/algorithms/loop_search.hpp"
#include "model/symbolic/algorithms/reachability_search.hpp"
#include "model/symbolic/algorithms/schedule.hpp"
#include "tests/support/networks.hpp"

namespace taemu::symbolic {
namespace {

/// The direct edge to `b` gives a smaller zone than the detour over `c`. Only that larger one leads to `d`.
constexpr const char* detour = R"(clock x;
  process P() { state a, b, c, d { x <= 4 }; init a;
    trans a -> b { guard x >= 3; }, a -> c { }, c -> b { }, b -> d { guard x <= 1; }, d -> d { guard x == 4; assign x = 0; }; }
  system P;)";

TEST(ReachabilitySearch, GoesBreadthFirstAndGivesAPathThatCanBeTimed) {
  const testing::Example example(detour);
  const Process& process = example.network().processes[ProcessId(0)];
  Budget budget({});
  AssumedBounds assumed_bounds(example.network());
  StateSpace space(example.network(), {}, assumed_bounds, budget);
  ReachabilitySearch search(space);
  std::string visited;
  std::int32_t last = 0;
  while (search.next()) {
    visited += process.locations[space.graph().exact().state().location(process)].name;
    last = search.position();
  }
  EXPECT_EQ(visited, "abcbd");
  EXPECT_EQ(search.state_count(), 4);
  EXPECT_EQ(budget.states(), 4);

  const SymbolicPath path = search.path_to(last);
  std::vector<std::int32_t> edges;
  for (const SymbolicTransition& move : path.moves) {
    for (const EdgeId edge : move.transition.edges) edges.push_back(example.network().edges[edge].number);
  }
  EXPECT_THAT(edges, ::testing::ElementsAre(1, 2, 3));
  EXPECT_TRUE(schedule(path.moves, space.graph().dimension(), 1, budget));
}

TEST(LoopSearch, FindsTheLoopThatOnlyTheLargerZoneLeadsTo) {
  testing::Example example(detour);
  const Query always = example.model.read_query(example.snippet("A[] true"));
  Budget budget({});
  AssumedBounds assumed_bounds(example.network());
  StateSpace space(example.network(), {.exact = true}, assumed_bounds, budget);
  RestrictedGraph graph(example.network(), space, std::get<Reachability>(always.form).predicate, true);
  PassedList finished(space.zones(), budget);
  LoopSearch search(graph, finished);
  ExpandedState start;
  space.graph().initial({}, start);
  search.add_roots(start, {});
  std::vector<LoopSearch::Loop> loops;
  while (loops.empty() && !search.is_done()) {
    if (search.step()) loops = search.add_successors();
  }
  ASSERT_EQ(loops.size(), 1U);
  EXPECT_EQ(loops.front().length, 0U);
  std::vector<SymbolicTransition> lasso = search.path();
  lasso.push_back(search.here().moves[loops.front().move]);
  std::vector<std::int32_t> edges;
  for (const SymbolicTransition& move : lasso)
    edges.push_back(example.network().edges[move.transition.edges.front()].number);
  EXPECT_THAT(edges, ::testing::ElementsAre(1, 2, 3, 4));
}

}  // namespace
}  // namespace taemu::symbolic
