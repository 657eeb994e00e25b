// The protocol between taemu and a device's process, over a pair of sockets.

#include <array>
#include <stdexcept>
#include <string>
#include <sys/wait.h>
#include <unistd.h>
#include <utility>
#include <vector>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "runtime/devices/serve.hpp"

namespace taemu::protocol {
namespace {

class DeviceLink : public ::testing::Test {
 public:
  ~DeviceLink() override {
    for (const int end : ends) close(end);
  }

  static std::array<int, 2> open_pair() {
    std::array<int, 2> pair{};
    if (socketpair(AF_UNIX, SOCK_STREAM, 0, pair.data()) != 0) throw std::runtime_error("no pair of sockets");
    // A fault of the protocol is to fail the test, and not to hang it.
    const timeval limit{60, 0};
    setsockopt(pair[0], SOL_SOCKET, SO_RCVTIMEO, &limit, sizeof limit);
    return pair;
  }

  /// Writes 64-bit words at the device's end, with no framing.
  void write_words(const Values& words) const {
    const std::size_t size = words.size() * sizeof(std::int64_t);
    ASSERT_EQ(write(ends[1], words.data(), size), static_cast<ssize_t>(size));
  }

  void hang_up() const { shutdown(ends[1], SHUT_RDWR); }

  std::array<int, 2> ends = open_pair();
  Link tester{ends[0]};
  Link device{ends[1]};
};

TEST_F(DeviceLink, SendsTheLengthAndThenTheFields) {
  CycleRange range{.from = 3, .until = 9, .values = {-1, 7}, .is_revision = true};
  ASSERT_TRUE(tester.send(range));
  Values words(7);
  EXPECT_EQ(read(ends[1], words.data(), 56), 50);
  EXPECT_EQ(words, (Values{50, 3, 9, 2, -1, 7, 1}));
}

TEST_F(DeviceLink, CarriesNestedFields) {
  protocol::Setup sent{
      .hertz = 50'000'000,
      .pins = {{.name = "sda", .part = Part::enable, .split = {"sda_t", true, "sda_o", "sda_i"}},
               {"level", true, false, -128, 127, 8, -5, 2}},
      .parameters = {{"DELAY", 17}},
      .seed = ~std::uint64_t{0}};
  ASSERT_TRUE(tester.send(sent));
  protocol::Setup got;
  ASSERT_TRUE(device.receive(got));
  EXPECT_EQ(got.hertz, 50'000'000);
  EXPECT_EQ(got.seed, sent.seed);
  EXPECT_THAT(got.pins, ::testing::ElementsAre(
                            ::testing::FieldsAre("sda", false, false, 0, 0, 0, 0, 0, Part::enable,
                                                 ::testing::FieldsAre("sda_t", true, "sda_o", "sda_i")),
                            ::testing::FieldsAre("level", true, false, -128, 127, 8, -5, 2, Part::whole,
                                                 ::testing::_)));
  EXPECT_THAT(got.parameters, ::testing::ElementsAre(::testing::FieldsAre("DELAY", 17)));
}

TEST_F(DeviceLink, KeepsWaitingMessagesApartWhateverTheirSize) {
  const std::vector<std::string> texts{"a", std::string(10'000, '\0'), ""};
  for (const std::string& text : texts) {
    Answer sent{.failure = {text}};
    ASSERT_TRUE(device.send(sent));
  }
  hang_up();
  std::vector<std::string> got;
  for (Answer answer; tester.receive(answer);) got.push_back(answer.failure.message);
  EXPECT_EQ(got, texts);
}

TEST_F(DeviceLink, TellsATimeLimitFromAnEndAndKeepsHalfAMessage) {
  const timeval limit{0, 1000};
  setsockopt(ends[0], SOL_SOCKET, SO_RCVTIMEO, &limit, sizeof limit);
  CycleRange range;
  write_words({48, 3});
  EXPECT_TRUE(!tester.receive(range) && errno == EAGAIN);
  write_words({9, 1, -4, 0x100});
  ASSERT_TRUE(tester.receive(range));
  EXPECT_THAT(range, ::testing::FieldsAre(3, 9, Values{-4}, false, true));
  hang_up();
  EXPECT_TRUE(!tester.receive(range) && errno != EAGAIN);
}

TEST_F(DeviceLink, ReportsAnEndInsideAMessage) {
  write_words({40, 3, 9});
  hang_up();
  CycleRange range;
  EXPECT_FALSE(tester.receive(range));
  EXPECT_EQ(range.from, 0);
}

TEST_F(DeviceLink, ReportsAnEndToTheSenderWithoutASignal) {
  hang_up();
  CycleRange range;
  EXPECT_FALSE(tester.send(range));
}

TEST_F(DeviceLink, AllocatesNothingForAnOversizedLength) {
  write_words({never, 3, 9, 0});
  hang_up();
  CycleRange range;
  EXPECT_FALSE(tester.receive(range));
}

TEST_F(DeviceLink, RefusesFieldsBeyondTheLength) {
  write_words({16, 3, 9, 0});
  CycleRange range;
  EXPECT_THROW(tester.receive(range), std::length_error);
}

TEST_F(DeviceLink, RefusesAnOversizedCount) {
  write_words({40, 3, 9, never, 1});
  CycleRange range;
  EXPECT_THROW(tester.receive(range), std::length_error);
  EXPECT_EQ(range.values.capacity(), 0);
}

/// A device that asks to run in every tenth cycle. If its input is not 0, it shows how many cycles it has
/// run, times that input. It throws on the input -1.
class RunCounter {
 public:
  explicit RunCounter(const Setup& setup) {
    if (setup.pins.empty()) throw std::runtime_error("it has no pins");
  }

  std::int64_t run(std::int64_t cycle, Values& values) {
    ++runs_;
    if (values[0] == -1) throw std::runtime_error("it is broken");
    if (values[0] != 0) values[1] = runs_ * values[0];
    return cycle / 10 * 10 + 10;
  }

 private:
  std::int64_t runs_ = 0;
};

/// Serves a RunCounter in a child process.
class DeviceServer : public DeviceLink {
 public:
  DeviceServer() {
    std::fflush(nullptr);
    child = fork();
    if (child == 0) {
      close(ends[0]);
      dup2(ends[1], STDIN_FILENO);
      _exit(serve<RunCounter>());
    }
    close(std::exchange(ends[1], -1));
  }
  ~DeviceServer() override {
    if (child > 0) exit_status();
  }

  Answer answer() {
    Answer got;
    EXPECT_TRUE(tester.receive(got));
    return got;
  }

  Answer start(const std::vector<Pin>& pins = {{.name = "in", .low = -1, .high = 99},
                                               {.name = "out", .is_output = true, .high = 9}}) {
    protocol::Setup setup{.pins = pins};
    EXPECT_TRUE(tester.send(version) && tester.send(setup));
    return answer();
  }

  Answer ask(CycleRange range) {
    EXPECT_TRUE(tester.send(range));
    return answer();
  }

  /// Closes the socket, and waits for the child.
  int exit_status() {
    shutdown(ends[0], SHUT_RDWR);
    int status = 0;
    waitpid(std::exchange(child, 0), &status, 0);
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
  }

  pid_t child = 0;
};

auto is_answer(std::int64_t reached, std::int64_t idle_until, const Values& values) {
  return ::testing::FieldsAre(reached, idle_until, values, ::testing::Field(&Failure::message, ""));
}

TEST_F(DeviceServer, RunsARangesFirstCycleAndThenOnlyThoseThatTheDeviceAsksFor) {
  EXPECT_THAT(start(), is_answer(0, 0, {}));
  EXPECT_THAT(ask({0, 30, {0, 0}}), is_answer(30, 30, {0, 0}));   // runs 0, 10 and 20
  EXPECT_THAT(ask({30, 45, {0, 0}}), is_answer(45, 50, {0, 0}));  // runs 30 and 40
  EXPECT_THAT(ask({47, 48, {1, 0}}), is_answer(47, 50, {1, 6}));
  EXPECT_EQ(exit_status(), EXIT_SUCCESS);
}

TEST_F(DeviceServer, StopsAfterTheFirstCycleInWhichAnOutputChanges) {
  start();
  EXPECT_THAT(ask({0, 100, {1, 0}}), is_answer(0, 10, {1, 1}));
  EXPECT_THAT(ask({1, 100, {1, 2}}), is_answer(10, 20, {1, 3}));
}

TEST_F(DeviceServer, RunsTheLastCycleAgainWithOtherInputs) {
  start();
  EXPECT_THAT(ask({4, 5, {0, 0}}), is_answer(5, 10, {0, 0}));
  EXPECT_THAT(ask({4, 5, {3, 0}}), is_answer(4, 10, {3, 6}));
}

TEST_F(DeviceServer, FailsOnAnOutputOutOfRange) {
  start();
  const Answer got = ask({7, 9, {10, 0}});
  EXPECT_EQ(got.reached, 7);
  EXPECT_EQ(got.failure.message, "pin 'out' has the value 10, but its port holds 0 to 9");
  EXPECT_EQ(got.failure.pin, 1);
  EXPECT_EQ(exit_status(), EXIT_FAILURE);
}

TEST_F(DeviceServer, PassesOnAnExceptionWithItsCycle) {
  start();
  const Answer got = ask({12, 20, {-1, 0}});
  EXPECT_EQ(got.reached, 12);
  EXPECT_EQ(got.failure.message, "it is broken");
  EXPECT_EQ(exit_status(), EXIT_FAILURE);
}

TEST_F(DeviceServer, PassesOnAFailureAtItsStart) { EXPECT_EQ(start({}).failure.message, "it has no pins"); }

TEST_F(DeviceServer, RefusesAnotherVersion) {
  const std::int64_t other = version + 1;
  ASSERT_TRUE(tester.send(other));
  EXPECT_EQ(answer().failure.message, "its plug-in is from another release of taemu");
}

TEST_F(DeviceServer, FailsOnAMessageThatIsCutShort) {
  start();
  const std::int64_t only_from = 3;
  ASSERT_TRUE(tester.send(only_from));
  EXPECT_EQ(answer().failure.message, "a message between taemu and a device is cut short");
}

TEST(DevicePins, AreSignedOnlyIfTheirPortHasNegativeValues) {
  EXPECT_EQ(value_of({.low = 0}, 0xF9, 8), 249);
  EXPECT_EQ(value_of({.low = -128}, 0xF9, 8), -7);
  EXPECT_EQ(value_of({.low = -128}, 0x79, 8), 121);
  EXPECT_EQ(value_of({.low = -1}, ~std::uint64_t{0}, 64), -1);
}

}  // namespace
}  // namespace taemu::protocol
