#include "runtime/os/worker_pool.hpp"

#include <algorithm>
#include <array>
#include <csignal>
#include <numeric>
#include <sstream>
#include <sys/wait.h>
#include <unistd.h>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "model/network/errors.hpp"
#include "runtime/os/program.hpp"

namespace taemu {
namespace {

using ::testing::HasSubstr;
using ::testing::ThrowsMessage;
using StopRule = std::function<bool()>;

/// Each worker hands in the numbers of its runs.
class Workers : public ::testing::Test {
 protected:
  void TearDown() override { EXPECT_EQ(waitpid(-1, nullptr, WNOHANG), -1) << "a worker is left"; }

  /// Until it is told to stop.
  static void linger(const StopRule& is_cancelled) {
    while (!is_cancelled()) usleep(1000);
  }

  std::function<void(std::int64_t, const StopRule&)> also = [](auto&&...) {};
  std::string own;
  std::vector<std::uint64_t> runs;
  int hands = 0;
  os::Task task{.first = 10,
                .end = 110,
                .work =
                    [this](std::int64_t run, const StopRule& is_cancelled) {
                      also(run, is_cancelled);
                      own += fmt::format("{} ", run);
                    },
                .results = [this] { return own; },
                .collect =
                    [this](const std::string& text) {
                      ++hands;
                      std::istringstream words(text);
                      for (std::uint64_t run = 0; words >> run;) runs.push_back(run);
                    }};
};

TEST_F(Workers, DoEachRunOnce) {
  task.end = 50'010;  // more than a pipe holds
  std::vector<std::uint64_t> wanted(50'000);
  std::iota(wanted.begin(), wanted.end(), 10);
  for (const int jobs : {1, 2, 7}) {
    runs.clear();
    hands = 0;
    os::run_in_pool(task, {jobs});
    std::sort(runs.begin(), runs.end());
    EXPECT_TRUE(runs == wanted) << jobs;
    EXPECT_EQ(hands, jobs);
  }
}

TEST_F(Workers, AreNoMoreThanTheRuns) {
  task.end = 12;
  os::run_in_pool(task, {50});
  EXPECT_EQ(hands, 2);
}

TEST_F(Workers, AreReplacedWhenTheyAreOld) {
  task.runs_per_worker = 30;
  os::run_in_pool(task, {1});
  EXPECT_EQ(hands, 4);
  EXPECT_EQ(runs.size(), 100);
}

TEST_F(Workers, TellTheLowestRefusalThoughItComesLast) {
  also = [](std::int64_t run, const StopRule& is_cancelled) {
    if (run == 20) usleep(200'000);
    if (run == 20 || run == 21) throw Refusal(fmt::format("run {}", run), {});
    if (run > 21) linger(is_cancelled);
  };
  EXPECT_THAT([&] { os::run_in_pool(task, {3}); }, ThrowsMessage<Refusal>("run 20"));
}

TEST_F(Workers, OneThatEndsBadlyFailsTheTaskAndEndsTheOthers) {
  const std::vector<std::pair<std::function<void()>, std::string>> ends{
      {[] { std::raise(SIGKILL); }, "before it gave its results"},
      {[] { _exit(0); }, "status 0 before it gave its results"},
      {[] { throw std::bad_alloc(); }, "out of memory"}};
  for (const auto& end : ends) {
    also = [&](std::int64_t run, const StopRule& is_cancelled) {
      run == 11 ? end.first() : linger(is_cancelled);
    };
    EXPECT_THAT([&] { os::run_in_pool(task, {3}); }, ThrowsMessage<os::ToolFailure>(HasSubstr(end.second)));
  }
}

TEST_F(Workers, StopWhenOnlyThisProcessIsAsked) {
  bool asked = false;
  task.should_stop = [&] { return asked; };
  also = [](std::int64_t /*run*/, const StopRule& is_cancelled) { linger(is_cancelled); };
  os::run_in_pool(task, {2, [&](auto&&...) { asked = true; }});
  EXPECT_EQ(hands, 2);
  EXPECT_LE(runs.size(), 2);
}

TEST_F(Workers, AreNotAwaitedForWhatTheyStarted) {
  std::array<int, 2> gate{};
  ASSERT_EQ(pipe(gate.data()), 0);
  also = [&](std::int64_t run, const StopRule& /*is_cancelled*/) {
    if (run != 10 || fork() != 0) return;
    close(gate[1]);
    char byte = 0;
    _exit(static_cast<int>(read(gate[0], &byte, 1)));
  };
  os::run_in_pool(task, {1});
  EXPECT_EQ(runs.size(), 100);
  for (const int end : gate) close(end);
}

}  // namespace
}  // namespace taemu
