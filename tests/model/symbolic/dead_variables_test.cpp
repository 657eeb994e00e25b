// The reset of dead variables, against the graph and the searches that keep every variable.

#include "model/symbolic/graph/dead_variables.hpp"

#include <random>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gtest/gtest.h>

#include "model/symbolic/algorithms/checker.hpp"
#include "model/symbolic/graph/abstract_zone_graph.hpp"
#include "model/symbolic/storage/value_store.hpp"
#include "tests/support/random_setup.hpp"

namespace taemu::testing {
namespace {

/// Writes networks in which variables are read so seldom that they are often dead.
class SparseDataWriter {
 public:
  explicit SparseDataWriter(int seed) : random_(seed) {}

  std::string network() {
    std::string text = R"(typedef int[0,2] T; T m, s, w, unread, a[2], b[2]; chan c, d[2]; broadcast chan e;
      urgent chan hurry;
      void bump(T &n) { n = (n + 1) % 3; }
      void scratch() { for (s = 0; s < 2; s++) a[s] = m; }
      void early() { if (w == 1) return; m = 1; }
      void either() { if (w == 0) m = 1; else m = 2; }
      void maybe(T n) { if (n == 0) s = 1; }
      void repeat(T n) { while (n > 0) { s = 2; n--; } }
      void relay() { T k; unread = k = s; m = k; }
      )";
    for (int i = 0; i < 3; ++i) {
      std::vector<std::string> edges;
      for (int j = 0, count = 4 + pick(2); j < count; ++j) edges.push_back(edge(j));
      text += fmt::format("process P{}() {{ clock x; T t; state l0 {}, l1, l2; {} init l0;\n trans {}; }}\n",
                          i, one_of({"", "", "", "{ x <= 2 }", "{ x <= 1 + $ }", "{ $ != 2 }"}),
                          one_of({"", "", "commit l1;"}), fmt::join(edges, ",\n  "));
    }
    return text + "system P0, P1, P2;\n";
  }

  std::string predicate() {
    return one_of({"P0.l2 && P1.l1", "P2.l2", "P1.l2 && m == #", "P0.l1 && P2.t == #"});
  }

  int pick(int count) { return static_cast<int>(random_() % count); }

 private:
  /// Fills in a pattern, where # stands for a value and $ for a variable.
  std::string one_of(std::initializer_list<std::string_view> patterns) {
    std::string text;
    for (const char letter : std::data(patterns)[pick(static_cast<int>(patterns.size()))]) {
      text += letter == '#'   ? std::to_string(pick(3))
              : letter == '$' ? one_of({"m", "m", "s", "s", "w", "t", "t", "a[0]", "b[1]"})
                              : std::string(1, letter);
    }
    return text;
  }

  std::string update() {
    if (pick(60) == 0) return one_of({"$++", "a[$] = 1", "$ = 2 / $"});
    if (pick(5) > 0) return one_of({"x = 0", "$ = #", "$ = #", "$ = #", "$ = $", "$ = ($ + 1) % 3"});
    return one_of({"bump($)", "scratch()", "early()", "either()", "maybe($)", "repeat($)", "relay()", "b = a",
                   "b[$ % 2] = 1", "$ == 1 && ($ = 2) > 0"});
  }

  std::string edge(int index) {
    const int source = index < 3 ? index : pick(3);
    const int target = index < 3 ? (index + 1) % 3 : pick(3);
    // The first edges mostly make a plain cycle, so that the network keeps running.
    const bool plain = index < 3 && pick(4) > 0;
    const std::string sync =
        plain ? ""
              : one_of({"", "sync c!;", "sync c?;", "sync e!;", "sync e?;", "sync c!;", "sync c?;",
                        "sync d[$ % 2]!;", "sync d[$ % 2]?;", "sync hurry!;", "sync hurry?;"});
    std::string guard = plain ? "" : one_of({"", "guard $ != #;", "guard $ == #;", "guard $ != $;"});
    if (pick(60) == 0) guard = one_of({"guard a[$] == 0;"});
    if (guard.empty() && sync.empty()) guard = one_of({"", "", "guard x >= 1;"});
    const std::string first = update();
    return fmt::format("l{} -> l{} {{ {} {} assign {}, {}; }}", source, target, guard, sync, first, update());
  }

  std::mt19937 random_;
};

/// A walk through the exact zone graph.
struct Walk {
  Walk(const Network& network, const symbolic::DeadVariables* dead)
      : clocks(symbolic::compared_clocks(network, {}, budget)),
        store(network, budget),
        graph(network, clocks, store, nullptr, budget, dead) {
    graph.initial({}, here);
  }

  /// False if the transition cannot be taken.
  bool take(std::size_t position) {
    const symbolic::SymbolicTransition move = here.moves[position];
    symbolic::Zone zone = here.zone;
    if (move.error || !move.follow(zone)) return false;
    here.zone = zone;
    graph.next(move.target, {}, here);
    return true;
  }

  /// The edges of each transition, with whether it fails, and then the zone.
  std::vector<std::int64_t> choices() const {
    std::vector<std::int64_t> numbers;
    for (const symbolic::SymbolicTransition& move : here.moves) {
      for (const EdgeId edge : move.transition.edges) numbers.push_back(edge.index);
      numbers.push_back(move.error ? -2 : -1);
    }
    numbers.insert(numbers.end(), here.zone.bounds().begin(), here.zone.bounds().end());
    return numbers;
  }

  symbolic::Budget budget{{}};
  symbolic::ClockMap clocks;
  symbolic::ValueStore store;
  symbolic::ZoneGraph graph;
  symbolic::ExpandedState here;
};

TEST(DeadVariables, ChangeNoTransitionAndNoObservedValue) {
  const int networks = 1500 * thoroughness();
  int reduced = 0;
  for (int seed = 0; seed < networks && !HasFailure(); ++seed) {
    SparseDataWriter writer(seed);
    const std::string text = writer.network();
    const Example example(text, {"E<> " + writer.predicate()});
    const ExprId predicate = std::get<Reachability>(example.queries[0].form).predicate;
    const symbolic::DataFlow flow(example.network());
    symbolic::Budget budget({});
    const symbolic::DeadVariables dead(flow, flow.observed_by(example.queries[0]), budget);
    Walk plain(example.network(), nullptr);
    Walk reset(example.network(), &dead);
    bool differs = false;
    for (int step = 0; step < 200 && plain.here.moves.size() > 0; ++step) {
      const std::size_t position = writer.pick(static_cast<int>(plain.here.moves.size()));
      ASSERT_EQ(reset.take(position), plain.take(position)) << text;
      ASSERT_EQ(reset.choices(), plain.choices()) << text;
      ASSERT_EQ(reset.graph.conditions().value(predicate), plain.graph.conditions().value(predicate)) << text;
      differs = differs || reset.store.state.cells != plain.store.state.cells;
    }
    reduced += differs ? 1 : 0;
  }
  EXPECT_GT(reduced, networks / 2);
}

TEST(DeadVariables, ChangeNoVerdictAndHideNoError) {
  const std::string all = " && m + s + w + a[0] + a[1] + b[0] + b[1] + P0.t + P1.t + P2.t >= 0";
  const int networks = 150 * thoroughness();
  int reduced = 0;
  int errors = 0;
  for (int seed = 0; seed < networks && !HasFailure(); ++seed) {
    SparseDataWriter writer(seed);
    const std::string text = writer.network();
    const std::string p = writer.predicate();
    const std::string q = writer.predicate();
    const std::vector<std::string> queries{"A[] true", "E<> deadlock", "E<> " + p, "E[] !(" + q + ")",
                                           fmt::format("{} --> {}", p, q)};
    std::vector<std::string> formulas = queries;
    for (const std::string& query : queries) formulas.push_back(query + all);
    const Example example(text, formulas);
    for (std::size_t i = 0; i < queries.size(); ++i) {
      SCOPED_TRACE(fmt::format("seed {}\n{}{}", seed, text, queries[i]));
      const auto check = [&](std::size_t index) {
        return symbolic::verify(example.network(), {&example.queries[index], 1}, {.states = 3000});
      };
      const symbolic::Verification plain = check(queries.size() + i);
      if (plain.answers[0].reason_unknown.find("limit") != std::string::npos) break;
      const symbolic::Verification result = check(i);
      EXPECT_EQ(result.answers[0].verdict, plain.answers[0].verdict) << result.answers[0].reason_unknown;
      if (i > 0) continue;
      EXPECT_EQ(result.abort.has_value(), plain.abort.has_value());
      errors += plain.abort ? 1 : 0;
      reduced += result.answers[0].states < plain.answers[0].states ? 1 : 0;
    }
  }
  EXPECT_GT(reduced, networks / 10);
  EXPECT_GT(errors, networks / 30);
}

std::int64_t states_of(const std::string& model, const std::string& formula = "A[] true") {
  const Example example(model, {formula});
  return symbolic::verify(example.network(), example.queries, {}).answers.front().states;
}

TEST(DeadVariables, IncludeWhatOnlyFlowsIntoALog) {
  const std::string model = R"(struct { int[0,3] data[4]; int[0,3] rear; } history; int[0,99] laps, last;
    void note(int[0,3] value) { history.data[history.rear] = value; history.rear = (history.rear + 1) % 4; }
    process P() { state a; init a;
      trans a -> a { select i : int[0,3]; assign note(i), last = laps, laps = (laps + 1) % 100; }; }
    system P;)";
  EXPECT_EQ(states_of(model), 1);
  EXPECT_EQ(states_of(model, "A[] last < 100"), 101);
}

TEST(DeadVariables, IncludeAValueOnceItIsPassedAndUsed) {
  const std::string model = R"(int[0,9] message; chan send;
    process S() { state idle, ready; commit ready; init idle;
      trans idle -> ready { select i : int[0,9]; assign message = i; }, ready -> idle { sync send!; }; }
    process R() { int[0,9] got; state idle, busy; commit busy; init idle;
      trans idle -> busy { guard message != 10; sync send?; assign got = message; }, busy -> idle { guard got < 10; }; }
    system S, R;)";
  EXPECT_EQ(states_of(model), 1 + 10 + 10);
}

TEST(DeadVariables, LeaveALoopThatChangesThemAsAWayOutOfATimelock) {
  Example example(
      R"(bool flag; process P() { state a; urgent a; init a; trans a -> a { assign flag = !flag; }; }
    system P;)");
  const Query query{"deadline", Deadline{example.model.read_condition(example.snippet("P.a")),
                                         example.model.read_condition(example.snippet("!P.a")), 1}};
  EXPECT_EQ(symbolic::verify(example.network(), {&query, 1}, {}).answers.front().verdict, Verdict::satisfied);
}

}  // namespace
}  // namespace taemu::testing
