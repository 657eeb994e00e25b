#include "model/symbolic/algorithms/checker.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "tests/support/networks.hpp"

namespace taemu::testing {
namespace {

using ::testing::HasSubstr;
using Rows = std::vector<std::pair<std::string, std::string>>;

/// Such as "satisfied", "violated by a loop", "<5, unbounded" or "unknown: 7".
std::string words_for(const Query& query, const symbolic::Answer& answer) {
  std::vector<std::string> values;
  for (const auto& [value, strict] : answer.values)
    values.push_back(value ? fmt::format("{}{}", strict ? "<" : "", *value) : "unbounded");
  if (!answer.verdict) return fmt::format("unknown{}{}", values.empty() ? "" : ": ", fmt::join(values, ", "));
  if (std::holds_alternative<Extremum>(query.form)) return fmt::format("{}", fmt::join(values, ", "));
  constexpr std::array endings{"", " by a loop", " by idling", " by getting stuck"};
  return fmt::format("{}{}", answer.verdict == Verdict::satisfied ? "satisfied" : "violated",
                     answer.witness ? endings.at(static_cast<std::size_t>(answer.witness->ending)) : "");
}

/// A row of the form "TRIGGER ; RESPONSE ; WITHIN" is a deadline. Each query is asked alone, and then all at
/// once.
void expect_answers(const std::string& model, const Rows& rows) {
  Example example(model);
  for (const auto& [text, answer] : rows) {
    const std::size_t first = text.find(';');
    const std::size_t second = text.rfind(';');
    const auto condition = [&](std::string_view part) {
      return example.model.read_condition(example.snippet(std::string(part)));
    };
    example.queries.push_back(
        first == std::string::npos
            ? example.model.read_query(example.snippet(text))
            : Query{text, Deadline{condition(text.substr(0, first)),
                                   condition(text.substr(first + 1, second - first - 1)),
                                   std::stoi(text.substr(second + 1))}});
  }
  const symbolic::Limits limits{.work = 5'000'000'000};
  const symbolic::Verification together = symbolic::verify(example.network(), example.queries, limits);
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const Query& query = example.queries[i];
    const symbolic::Answer alone = symbolic::verify(example.network(), {&query, 1}, limits).answers.front();
    EXPECT_EQ(words_for(query, alone), rows[i].second) << query.formula << ' ' << alone.reason_unknown;
    EXPECT_EQ(words_for(query, together.answers[i]), rows[i].second) << query.formula;
  }
}

symbolic::Verification verify_one(const std::string& model, const std::string& formula,
                                  const symbolic::Limits& limits = {}) {
  const Example example(model, {formula});
  return symbolic::verify(example.network(), example.queries, limits);
}

/// Bouyer's automaton, on which extrapolation without regard to differences reaches `error`.
TEST(Checker, KeepsClockDifferencesApart) {
  expect_answers(R"(clock a, b, c, d;
    process P() { state s0, s1, s2, s3, s4, s5, s6, error; init s0;
      trans s0 -> s1 { guard c <= 3; assign a = 0, c = 0; }, s1 -> s2 { guard b == 3; assign b = 0; },
        s2 -> s3 { guard a == 2; assign a = 0; }, s3 -> s2 { guard b == 2; assign b = 0; },
        s3 -> s4 { guard b == 2; assign b = 0; }, s4 -> s5 { guard a == 3; assign a = 0; },
        s5 -> error { guard b - a > 2 && d - c < 2; }, s5 -> s6 { guard b - a > 2 && d - c < 3; }; }
    system P;)",
                 {{"E<> P.error", "violated"},
                  {"E<> P.s6", "satisfied"},
                  {"sup: d - c", "3"},
                  {"inf{P.s6}: d - c", "<2"}});
}

TEST(Checker, FollowsBoundsThatVariablesHold) {
  expect_answers(R"(int n = 1; clock x, y;
    process P() { state a { x <= n }, b; init a;
      trans a -> a { guard x == n && n < 40; assign n += 3, x = 0; }, a -> b { guard x > 39; }; }
    system P;)",
                 {{"E<> P.b", "satisfied"},
                  {"E<> P.a && x > 40", "violated"},
                  {"E<> n == 40 && y < 247", "violated"},
                  {"E<> n == 40 && y - x == 247", "satisfied"},
                  {"inf{P.b}: y", "<286"},
                  {"A<> P.b", "satisfied"}});
}

TEST(Checker, FindsJustTheRealDeadlocks) {
  // Lower and upper bounds alone would let y outrun x, and so find a deadlock.
  const std::string model = R"(clock x, y;
    process P() { state a { x <= 5 }, b { x <= 7 }; init a;
      trans a -> b { guard x >= 2; }, b -> a { guard x >= 6 && y <= BOUND; assign x = 0, y = 0; }; }
    system P;)";
  expect_answers(
      "const int BOUND = 7;" + model,
      {{"A[] not deadlock", "satisfied"}, {"A<> x == 0 && P.a", "satisfied"}, {"P.b --> P.a", "satisfied"}});
  expect_answers("const int BOUND = 6;" + model, {{"A[] not deadlock", "violated"},
                                                  {"E<> deadlock && x <= 6", "violated"},
                                                  {"E<> !deadlock && x > 6", "violated"},
                                                  {"P.b --> P.a", "violated by getting stuck"}});
}

TEST(Checker, WatchesPredicatesDuringDelays) {
  expect_answers(R"(clock x, y;
    process P() { state a { x <= 4 }, b, c; urgent b; init a;
      trans a -> b { guard x >= 3; }, b -> b { }, b -> c { assign y = 0; }; }
    system P;)",
                 {{"A<> x == 2", "satisfied"},
                  {"A<> x > 3", "violated by a loop"},
                  {"A<> P.b", "satisfied"},
                  {"E[] x <= 2 || x >= 3", "violated"},
                  {"E[] x <= 3", "satisfied by a loop"},
                  {"P.c --> y > 1000", "satisfied"},
                  {"P.c && y > 5 --> y < 5", "violated by idling"},
                  {"x < 1 --> x > 1 && x < 2", "satisfied"}});
}

TEST(Checker, CountsPrioritiesAndDeafListenersInDenseTime) {
  expect_answers(R"(clock x; broadcast chan b; int heard;
    process S() { state a, low, high; init a; trans a -> low { sync b!; }; }
    process H() { state a, done { x <= 6 }; init a; trans a -> done { guard x > 4; }; }
    process L() { state a, b; init a; trans a -> b { guard x >= 1 && x < 2; sync b?; }; }
    process T() { clock t; state a, b; init a; trans a -> b { sync b?; assign t = 0; }; }
    system S, L, T < H;)",
                 {{"E<> T.b && L.a && x - T.t >= 1 && x - T.t < 2", "violated"},
                  {"E<> T.b && L.a && x - T.t == 2", "satisfied"},
                  {"E<> T.b && H.a && x - T.t > 4 && x - T.t <= 6", "violated"},
                  {"E<> T.b && H.a && x - T.t > 6", "satisfied"}});
}

TEST(Checker, GivesExtremesWithTheirStrictness) {
  expect_answers(R"(clock x, total; int[0,9] n;
    process P() { state a { x < 5 }, b { x <= 9 }; init a;
      trans a -> b { guard x > 2; }, b -> a { guard x >= 8; assign x = 0, n = (n + 3) % 7; }; }
    system P;)",
                 {{"sup{P.a}: x", "<5"},
                  {"inf{P.b}: x", "<2"},
                  {"sup: x, n, total", "9, 6, unbounded"},
                  {"inf{n == 4}: total, -n", "48, -4"},
                  {"sup: total - x", "unbounded"},
                  {"inf: x - total", "unbounded"},
                  {"sup{n == 8}: x", ""}});
  // The state repeats after five steps.
  expect_answers(R"(clock total;
    process P(const int[2,3] period) { clock x; state a { x <= period }; init a;
      trans a -> a { guard x == period; assign x = 0; }; }
    system P;)",
                 {{"sup: total", "unbounded"}});
  // The loop need not take time, and a guard tells the first laps from the later ones.
  expect_answers(R"(clock x, total;
    process P() { state a { x <= 2 }, b; init a; trans a -> a { assign x = 0; }, a -> b { guard total < 30; }; }
    system P;)",
                 {{"sup{P.a && x == 1}: total", "unbounded"}, {"sup{P.a && total < 40}: total", "<40"}});
  // A loop that only looks endless.
  expect_answers(R"(clock x, total; int n;
    process P() { state a { x <= 1 }; init a; trans a -> a { guard x == 1 && n < 300; assign x = 0, n++; }; }
    system P;)",
                 {{"sup: total", "301"}});
  expect_answers(R"(clock x, total;
    process P() { state a { x <= 1 }; init a; trans a -> a { guard total <= 50; assign x = 0; }; }
    system P;)",
                 {{"sup: total", "51"}});
}

TEST(Checker, JudgesDeadlinesAsTheMonitorDoes) {
  expect_answers(R"(broadcast chan ask, answer; clock x;
    process P() { state idle, busy { x <= 4 }; init idle;
      trans idle -> busy { sync ask!; assign x = 0; }, busy -> busy { guard x == 3; sync ask!; },
        busy -> idle { guard x >= 2; sync answer!; }; }
    system P;)",
                 {{"ask! ; answer! ; 4", "satisfied"},
                  {"ask! ; answer! ; 3", "violated"},
                  {"ask! ; P.busy ; 0", "satisfied"},
                  {"P.idle ; P.busy ; 1000000", "violated"},
                  {"P.busy && x >= 1 ; P.idle ; 3", "satisfied"},
                  {"P.busy && x > 1 ; P.idle ; 2", "violated"},
                  {"P.busy && x >= 1 ; x >= 2 ; 1", "satisfied"},
                  {"P.busy && x == 1 ; x > 2 || P.idle ; 1", "violated"},
                  {"P.busy && x > 1 && x < 2 ; x > 2 || P.idle ; 1", "satisfied"}});
}

TEST(Checker, TrustsStopwatchesOnlyAsFarAsAWitnessReplays) {
  // `total` is always `left + right`, which no zone can say.
  expect_answers(R"(clock left, right, total;
    process P() { state a { right' == 0 && total <= 4 }, b { left' == 0 && total <= 4 }, c { left' == 0 && right' == 0 };
      init a; trans a -> b { }, b -> c { guard total == 4; }; }
    system P;)",
                 {{"E<> P.c && left == 1 && right == 3", "satisfied"},
                  {"E<> P.c && left == 3 && right == 3", "unknown"},
                  {"A[] left <= 4", "satisfied"},
                  {"A<> P.c", "satisfied"},
                  {"E<> deadlock && !P.c", "violated"},
                  {"sup: right", "4"},
                  {"sup{left >= 3}: right", "unknown: 4"}});
  expect_answers(R"(clock work, x;
    process P() { state run { work <= 2 }, pause { work' == 0 && x <= 1 }; init run;
      trans run -> pause { guard work == 2; assign x = 0; }, pause -> run { guard x == 1; assign work = 0; }; }
    system P;)",
                 {{"E[] true", "satisfied by a loop"}, {"A[] not deadlock", "satisfied"}});
}

TEST(Checker, DoesNotGuessAtClockGuardsOnUrgentChannels) {
  expect_answers(R"(urgent broadcast chan go; clock x;
    process P() { state a, b; init a; trans a -> b { guard x >= 3; sync go!; }; }
    system P;)",
                 {{"E<> P.b", "satisfied"}, {"E<> P.a && x > 5", "unknown"}, {"A<> P.b", "unknown"}});
}

TEST(Checker, GivesOnlyWitnessesOnceAnErrorIsReachable) {
  const std::string model = R"(int[0,2] n; int a[2]; clock x;
    process P() { state l { x <= 1 }; init l; trans l -> l { guard x == 1; assign x = 0, n++; }; }
    system P;)";
  expect_answers(model, {{"E<> n == 2", "satisfied"},
                         {"A[] n <= 2", "unknown"},
                         {"sup: n", "unknown"},
                         {"A<> false", "unknown"}});
  const symbolic::Verification result = verify_one(model, "A[] n <= 2");
  ASSERT_TRUE(result.abort);
  EXPECT_THAT(result.abort->message, HasSubstr("the value 3 is outside the range 0..2"));
  EXPECT_EQ(result.abort->trace.end, Tick{3});
  EXPECT_TRUE(verify_one(model, "A[] a[n] == 0").answers.front().is_error);
  // A committed location keeps this guard from its error.
  expect_answers(R"(int[0,2] i; int a[2];
    process P() { state l, wrap; commit wrap; init l; trans l -> wrap { assign i++; }, wrap -> l { assign i %= 2; }; }
    process Q() { state l; init l; trans l -> l { guard a[i] == 1; }; }
    system P, Q;)",
                 {{"A[] i <= 2", "satisfied"}});
  // Time keeps this edge from its error.
  expect_answers(R"(int n; clock x;
    process P() { state l { x <= 1 }; init l; trans l -> l { guard x > 1 && 1 / n > 0; }, l -> l { guard x > 1; assign n = 1 / n; }; }
    system P;)",
                 {{"A[] n == 0", "satisfied"}});
}

TEST(Checker, ChoosesAResolutionForStrictBounds) {
  const symbolic::Verification result = verify_one(R"(clock x, y; int n;
    process P() { state l; init l; trans l -> l { guard x > 0 && y < 1; assign x = 0, n++; }; }
    system P;)",
                                                   "E<> n == 7");
  ASSERT_TRUE(result.answers.front().witness);
  EXPECT_EQ(result.answers.front().witness->resolution, 10);
  EXPECT_EQ(result.answers.front().witness->end, Tick{7});
}

TEST(Checker, SaysUnknownAtEachLimit) {
  const std::string model =
      R"(int[0,2000000000] n; process P() { state l; urgent l; init l; trans l -> l { assign n++; }; } system P;)";
  const std::vector<std::pair<symbolic::Limits, std::string>> rows{
      {{.states = 100}, "limit of 100 states"},
      {{.bytes = 1 << 20}, "limit of 1 MiB"},
      {{.work = 1'000'000}, "budget"},
      {{.should_stop = [](std::int64_t states) { return states > 0; }}, "time limit"}};
  for (const auto& [limits, cause] : rows) {
    for (const char* formula : {"A[] n >= 0", "A<> n < 0", "sup: n"}) {
      const symbolic::Answer answer = verify_one(model, formula, limits).answers.front();
      EXPECT_FALSE(answer.verdict);
      EXPECT_TRUE(answer.values.empty());
      EXPECT_THAT(answer.reason_unknown, HasSubstr(cause));
    }
  }
  const std::string failing = R"(int n, a[9000]; int f() { int k; for (i : int[0,9000]) k += a[i]; return k; }
    process P() { state l; init l; trans l -> l { assign n++; }, l -> l { guard f() == 1; }; } system P;)";
  EXPECT_LT(verify_one(failing, "A[] true", {.work = 10'000'000}).answers.front().states, 20);
  const std::string wide =
      "process P(const int[0,1000] i) { clock x; state l { x <= 1 }; init l; } system P;";
  EXPECT_THAT(verify_one(wide, "A[] true").answers.front().reason_unknown, HasSubstr("limit of 1000 clocks"));
  const std::string void_start = "clock x; process P() { state l { x < 0 }; init l; } system P;";
  EXPECT_THAT(verify_one(void_start, "A[] false").answers.front().reason_unknown, HasSubstr("initial state"));
}

TEST(Checker, LetsNoEndlessSearchStarveAnother) {
  // Only the branch to `count` is endless.
  const Example example(
      R"(int[0,2000000000] n;
    process P() { state start, count, walk, end; urgent start, count, walk; init start;
      trans start -> count { }, count -> count { assign n++; },
        start -> walk { }, walk -> walk { guard n < 5000; assign n++; }, walk -> end { guard n == 5000; }; }
    system P;)",
      {"A[] n >= 0", "A<> P.walk", "A<> P.count || P.end", "P.count --> P.end", "E<> P.end"});
  const std::vector<symbolic::Answer> answers =
      symbolic::verify(example.network(), example.queries, {.work = 400'000'000}).answers;
  std::vector<std::string> words;
  for (std::size_t i = 0; i < answers.size(); ++i) words.push_back(words_for(example.queries[i], answers[i]));
  EXPECT_THAT(words, ::testing::ElementsAre("unknown", "unknown", "satisfied", "unknown", "satisfied"));
}

TEST(Checker, ProvesLivenessByHullsAmongUnrelatedClocks) {
  const std::string model = R"(
    process P(const int[0,4] i) { clock x; state a { x <= 31 + 6 * i }, b { x <= 2 }; init a;
      trans a -> b { guard x >= 30 + 6 * i; assign x = 0; }, b -> a { guard x >= 2; assign x = 0; }; }
    process W() { clock x; state wait { x <= 900 }, go { x <= 1 }; init wait;
      trans wait -> go { guard x >= 800; assign x = 0; }, go -> wait { guard x == 1; assign x = 0; }; }
    system P, W;)";
  for (const char* formula : {"A<> W.go", "W.wait --> W.go"})
    EXPECT_EQ(verify_one(model, formula, {.states = 30'000}).answers.front().verdict, Verdict::satisfied);
}

TEST(Checker, FindsALoopBesideAnEndlessDescent) {
  const std::string model = R"(int[0,2000000000] n; int[0,9] lap;
    process P() { state a, b, c; urgent a, b, c; init a;
      trans a -> b { }, a -> c { }, b -> b { assign lap = (lap + 1) % 10; }, c -> c { assign n++; }; }
    system P;)";
  const symbolic::Answer answer = verify_one(model, "A<> lap > 9", {.states = 20'000}).answers.front();
  ASSERT_TRUE(answer.witness);
  EXPECT_EQ(answer.witness->steps.size() - answer.witness->loop_start, 10U);
}

TEST(Checker, FindsADeepWitnessInAVastNetwork) {
  const std::string model = R"(
    process P(const int[0,9] i) { int n; state a; init a; trans a -> a { guard n < 20; assign n++; }; }
    system P;)";
  const symbolic::Answer answer = verify_one(model, "A[] not deadlock", {.states = 20'000}).answers.front();
  ASSERT_TRUE(answer.witness);
  EXPECT_EQ(answer.witness->steps.size(), 200U);
}

TEST(Checker, ProvesByHullsButTakesNoWitnessFromThem) {
  const std::string model = R"(
    process P(const int[0,3] i) { clock x; state a { x <= 31 + 6 * i }, b { x <= 2 }; init a;
      trans a -> b { guard x >= 30 + 6 * i; assign x = 0; }, b -> a { guard x >= 2; assign x = 0; }; }
    system P;)";
  const symbolic::Answer proved = verify_one(model, "A[] not deadlock").answers.front();
  EXPECT_EQ(proved.verdict, Verdict::satisfied);
  EXPECT_EQ(proved.states, 16);
  // The hull of x = 0 and x = 2 holds x = 1.
  const std::string even = R"(clock x, y;
    process P() { state a { x <= 2 }; init a; trans a -> a { guard x == 2; assign x = 0; }; }
    process Q() { state a { y <= 20 }, odd; init a;
      trans a -> a { guard y == 20; assign y = 0; }, a -> odd { guard x == 0 && y == 19; }; }
    system P, Q;)";
  EXPECT_EQ(verify_one(even, "E<> Q.odd", {.nodes_before_hulls = -1000}).answers.front().verdict,
            Verdict::violated);
}

}  // namespace
}  // namespace taemu::testing
