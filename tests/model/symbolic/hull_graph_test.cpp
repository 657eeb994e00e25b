// What hulls rule out, against the search of the zones.

#include "model/symbolic/algorithms/hull_graph.hpp"

#include <map>
#include <random>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "model/symbolic/algorithms/checker.hpp"
#include "tests/support/random_setup.hpp"

namespace taemu::symbolic {
namespace {

/// Processes that seldom stop or idle, so that it is their timing which decides on their cycles.
testing::RandomNetwork random_timed_cycles(const std::function<int(int)>& pick) {
  const auto one_of = [&](std::initializer_list<const char*> texts) {
    return std::data(texts)[pick(static_cast<int>(texts.size()))];
  };
  std::string xta = "clock g; bool flag;\n";
  for (int i = 0; i < 3; ++i) {
    std::vector<std::string> edges;
    for (int j = 0, count = 3 + pick(2); j < count; ++j) {
      const char* guard =
          j < 3 ? one_of({"x >= 1", "x >= 2", "x > 2", "x == 3", "x > 0", "true"})
                : one_of({"x >= 1 && flag", "x >= 2 && g <= 4", "x == 3", "x > 1 && x - g < 1"});
      const char* update = pick(30) == 0 ? "x = 2" : one_of({"x = 0", "x = 0, flag = !flag", "x = 0, g = 0"});
      const int source = j < 3 ? j : pick(3);
      edges.push_back(fmt::format("l{} -> l{} {{ guard {}; assign {}; }}", source,
                                  j < 3 ? (j + 1) % 3 : pick(3), guard, update));
    }
    const int bound = 3 + pick(6);
    xta += fmt::format(
        "process P{0}() {{ clock x; state l0 {{ x <= {1} }}, l1 {{ x <= 3 {2} }}, l2 {{ x <= 4 }}; init l0;\n"
        " trans {3}; }}\n",
        i, bound, pick(20) == 0 ? "&& x' == flag" : "", fmt::join(edges, ",\n  "));
  }
  const char* goal = one_of({"P0.l2", "P0.l1 && flag", "P0.l2 || P1.l2 && P2.l2", "P0.l1 && P0.x > 0",
                             "g > 3", "P0.l1 && P0.x > 2", "P0.l2 && P0.x == 4"});
  return {xta + "system P0, P1, P2;\n", {fmt::format("E<> ({})", goal)}};
}

/// The part of a network that avoids the predicate of its first query.
struct Avoidance {
  explicit Avoidance(const testing::RandomNetwork& text) : example(text.xta, text.queries) {}

  std::vector<Node> initial_nodes() {
    PassedList finished(graph.space().zones(), context.budget);
    LoopSearch search(graph, finished);
    ExpandedState start;
    exploration.space().graph().initial(graph.watched(), start);
    search.add_roots(start, {});
    return search.open_roots();
  }

  /// True if the zones hold a maximal path or an error, from any of these nodes.
  bool has_maximal_path(std::span<const Node> roots) {
    PassedList finished(graph.space().zones(), context.budget);
    LoopSearch search(graph, finished);
    for (const Node& root : roots) search.add_root(root, {});
    while (!search.is_done()) {
      if (!search.step()) continue;
      const ExpandedState& here = search.here();
      for (const SymbolicTransition& move : here.moves) {
        if (move.error && Zone(here.zone).constrain(move.guard)) return true;
      }
      if (is_endless(here.delay) || !exploration.deadlocked(here).empty() || !search.add_successors().empty())
        return true;
    }
    return false;
  }

  testing::Example example;
  ExprId goal = std::get<Reachability>(example.queries.front().form).predicate;
  Dependencies dependencies{example.network()};
  VerificationContext context{example.network(), dependencies, 1, Budget({.work = 50'000'000})};
  ConvexHullAttempt attempt;
  Exploration exploration{context, {.predicates = {goal}, .exact = true}, attempt};
  RestrictedGraph graph{example.network(), exploration.space(), goal, false};
};

TEST(HullGraph, RulesOutNoHullInWhichTheZonesFindAPath) {
  const int networks = 300 * testing::thoroughness();
  int whole = 0;
  int partial = 0;
  for (int seed = 0; seed < networks && !HasFailure(); ++seed) {
    std::mt19937 random(seed);
    const testing::Generator generator = seed % 4 == 0 ? testing::random_lively_network : random_timed_cycles;
    const testing::RandomNetwork text =
        generator([&](int count) { return static_cast<int>(random() % count); });
    SCOPED_TRACE(fmt::format("seed {}\n{}{}", seed, text.xta, text.queries.front()));
    try {
      Avoidance avoidance(text);
      const std::vector<Node> roots = avoidance.initial_nodes();
      HullGraph hulls(avoidance.exploration, avoidance.graph, roots);
      while (hulls.step()) continue;
      const std::vector<Node> ruled_out = hulls.ruled_out();
      EXPECT_FALSE(avoidance.has_maximal_path(ruled_out));
      if (!ruled_out.empty()) ++(ruled_out.front().state == roots.front().state ? whole : partial);
    } catch (const BoundExceeded&) {
      // The checker would start again, with other bounds.
    } catch (const LimitReached&) {
      // The counts below show that few networks are too large.
    }
  }
  EXPECT_GT(whole, networks / 10);
  EXPECT_GT(partial, networks / 30);
}

TEST(HullGraph, AndTheRandomSearchChangeNoVerdict) {
  std::map<std::optional<Verdict>, int> verdicts;
  const int networks = 60 * testing::thoroughness();
  for (int seed = 0; seed < networks && !HasFailure(); ++seed) {
    std::mt19937 random(seed);
    const testing::RandomNetwork text =
        random_timed_cycles([&](int count) { return static_cast<int>(random() % count); });
    const std::string goal = text.queries.front().substr(3);
    const testing::Example example(text.xta, {"A<>" + goal, "P1.l1 && P1.x >= 1 -->" + goal});
    const auto answers = [&](std::int64_t nodes_before_hulls) {
      const Limits limits{.work = 50'000'000, .nodes_before_hulls = nodes_before_hulls};
      return verify(example.network(), example.queries, limits).answers;
    };
    const std::vector<Answer> plain = answers(Limits::none);
    const std::vector<Answer> with_hulls = answers(-1'000'000);
    for (std::size_t i = 0; i < plain.size(); ++i) {
      if (!plain[i].verdict || !with_hulls[i].verdict) continue;
      EXPECT_EQ(with_hulls[i].verdict, plain[i].verdict) << text.xta << example.queries[i].formula;
      ++verdicts[plain[i].verdict];
    }
  }
  EXPECT_GT(verdicts[Verdict::satisfied], networks / 4);
  EXPECT_GT(verdicts[Verdict::violated], networks / 4);
}

TEST(CyclicComponents, LoseTheArcsThatTakeTimeWhereTimeIsBounded) {
  const ClockSet x(0b010);
  const ClockSet y(0b100);
  const std::vector<Arc> arcs{
      {0, 1, x, true}, {1, 0, x | y},   {1, 1, x},  // only the loop at 1 can go on in finite time
      {1, 2},          {2, 3, x, true}, {3, 2, y},  // each clock is set somewhere in this cycle
      {3, 4},          {4, 4, y, true}};
  Budget budget({});
  EXPECT_THAT(cyclic_components(5, arcs, budget),
              ::testing::UnorderedElementsAre(::testing::ElementsAre(1), ::testing::ElementsAre(2, 3)));
}

}  // namespace
}  // namespace taemu::symbolic
