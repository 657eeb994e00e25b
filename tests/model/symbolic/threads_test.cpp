// Threads must change nothing but the time. random_test.cpp also tries them on random networks.

#include <fmt/format.h>
#include <gtest/gtest.h>

#include "model/symbolic/algorithms/checker.hpp"
#include "model/symbolic/algorithms/expander_pool.hpp"
#include "model/symbolic/algorithms/state_space.hpp"
#include "tests/support/networks.hpp"

namespace taemu::symbolic {
namespace {

/// Its bound outgrows what is assumed, its zones outgrow narrow bounds, and at last `n` overflows.
constexpr const char* restless = R"(int[0,11] n; clock total;
  process P(const int[0,5] i) { clock x; state a { x <= 2000 + n }, b, c; init a;
    trans a -> b { guard x >= 900; assign x = 0; }, b -> c { guard total > 2500; assign n++, total = 9000 * (i / 5); },
      c -> a { guard x > 5; assign x = 0; }; }
  system P;)";

TEST(ExpanderPool, GivesWhatTheSearchWouldFindItselfAtTheSameCost) {
  const testing::Example example(restless);
  Budget budget({});
  AssumedBounds assumed_bounds(example.network());
  StateSpace space(example.network(), {}, assumed_bounds, budget);
  const Zone everywhere(space.graph().dimension());
  const Expander::Source source{space.values().words(), everywhere};
  Expander& expander = space.expander();
  std::pmr::monotonic_buffer_resource memory;
  budget.forget_usage();
  const Expansion own = expander.expand(source, memory);
  ASSERT_EQ(own.successors.size(), 6U);

  const auto is_dropped = [](std::int32_t position) { return position % 3 == 0; };
  ExpanderPool pool(space.expander_setup(), assumed_bounds, 2, [&](std::int32_t position) {
    return is_dropped(position) ? std::nullopt : std::optional(source);
  });
  for (std::int32_t position = 0, results = 0; results < 100; ++position) {
    const ExpanderPool::Result* result = pool.advance_to(position, position + 1000, budget.work());
    if (result == nullptr) {
      std::this_thread::sleep_for(std::chrono::microseconds(20));
      continue;
    }
    ++results;
    ASSERT_FALSE(is_dropped(position));
    ASSERT_EQ(result->usage.work, budget.work());
    ASSERT_TRUE(std::ranges::equal(
        result->expansion.successors, own.successors, [](const Successor& some, const Successor& other) {
          return some.reached.changes.front().word == other.reached.changes.front().word &&
                 some.reached.zone.bytes() == other.reached.zone.bytes();
        }));
  }
}

TEST(Threads, MeetEachLimitAndErrorAtTheSamePoint) {
  const testing::Example example(restless, {"A[] n < 11", "A[] not deadlock", "sup: n"});
  const auto outcome = [&](Limits limits, std::int64_t jobs) {
    limits.jobs = jobs;
    limits.nodes_before_hulls = Limits::none;
    const Verification result = verify(example.network(), example.queries, limits);
    std::string text = result.abort ? result.abort->message : "";
    for (const Answer& answer : result.answers)
      text += fmt::format("; {} {} {}", answer.states, answer.witness ? answer.witness->end.count : -1,
                          answer.reason_unknown);
    return text;
  };
  for (const Limits& limits : {Limits{.states = 5000}, Limits{.bytes = 1 << 20}, Limits{.work = 30'000'000},
                               Limits{.work = 200'000'000}}) {
    const std::string alone = outcome(limits, 1);
    EXPECT_EQ(outcome(limits, 2), alone);
    EXPECT_EQ(outcome(limits, 9), alone);
  }
}

}  // namespace
}  // namespace taemu::symbolic
