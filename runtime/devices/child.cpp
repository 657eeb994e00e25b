#include "runtime/devices/child.hpp"

#include <algorithm>
#include <csignal>
#include <sys/time.h>
#include <system_error>
#include <unistd.h>
#include <utility>

#include <fmt/format.h>

#include "model/network/errors.hpp"
#include "runtime/os/program.hpp"

namespace taemu::devices {
namespace {

/// A program with a socket as its standard input. It prints to our standard error.
class ChildProcess {
 public:
  explicit ChildProcess(const Launch& launch) {
    std::array<int, 2> ends{};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
      throw std::system_error(errno, std::generic_category(), "cannot make a socket for a device");
    socket_ = ends[0];
    limit_waits(launch.time_limit);
    try {
      id_ = os::start_program({launch.program}, ends[1], STDERR_FILENO, launch.folder);
    } catch (const std::system_error&) {
      for (const int end : ends) close(end);
      throw;
    }
    close(ends[1]);
  }
  ChildProcess(const ChildProcess&) = delete;
  ChildProcess& operator=(const ChildProcess&) = delete;
  ~ChildProcess() {
    end();
    close(socket_);
  }

  int socket() const { return socket_; }

  void limit_waits(std::chrono::milliseconds time) const {
    const timeval limit{time.count() / 1000, time.count() % 1000 * 1000};
    for (const int option : {SO_RCVTIMEO, SO_SNDTIMEO})
      setsockopt(socket_, SOL_SOCKET, option, &limit, sizeof limit);
  }

  void ask_where() const {
    limit_waits(std::chrono::seconds(1));
    kill(id_, protocol::where_signal);
  }

  os::ProgramResult end() {
    if (id_ == 0) return {};
    return os::end_program(std::exchange(id_, 0));
  }

 private:
  int socket_ = -1;
  int id_ = 0;
};

class ChildDevice final : public Device {
 public:
  explicit ChildDevice(Launch launch)
      : launch_(std::move(launch)), process_(launch_), link_(process_.socket()) {
    for (const protocol::Pin& pin : launch_.setup.pins) range_.values.push_back(pin.initial);
    link_.send(protocol::version);
    ask(launch_.setup);
    started_ = true;
  }

  Cycle advance(std::span<std::int64_t> pins, Cycle until) override {
    const bool is_same =
        pins.size() <= answer_.values.size() && std::equal(pins.begin(), pins.end(), answer_.values.begin());
    if (until.count <= answer_.idle_until && is_same) return now_ = until;
    return run(pins, now_, until);
  }

  void revise(std::span<std::int64_t> pins) override { run(pins, now_ - 1, now_); }
  Cycle idle_until() const override { return {answer_.idle_until}; }
  bool waits_to_fall() const override { return launch_.waits_to_fall; }
  void fall(std::span<std::int64_t> pins) override { run(pins, now_ - 1, now_, /*is_falling_edge=*/true); }

 private:
  Cycle run(std::span<std::int64_t> pins, Cycle from, Cycle until, bool is_falling_edge = false) {
    range_.from = from.count;
    range_.until = until.count;
    range_.is_revision = from < now_;
    range_.is_falling_edge = is_falling_edge;
    // The values of the ties follow these, and stay.
    std::ranges::copy(pins, range_.values.begin());
    ask(range_);
    std::copy_n(answer_.values.begin(), std::min(pins.size(), answer_.values.size()), pins.begin());
    const Cycle reached{answer_.reached};
    now_ = std::min(reached + 1, until);
    return reached;
  }

  void ask(auto& question) {
    // A process that has gone may have left its last answer.
    const bool is_stuck = !link_.send(question) && errno == EAGAIN;
    if (is_stuck) refuse_hang();
    if (!link_.receive(answer_)) errno == EAGAIN ? refuse_hang() : refuse_crash();
    if (!answer_.failure.message.empty())
      refuse(fmt::format("failed {}: {}", when(answer_.reached), answer_.failure.message), answer_.failure);
  }

  std::string when(std::int64_t cycle) const {
    return started_ ? fmt::format("in cycle {}", cycle) : "at its start";
  }

  std::string during_cycle_range() const {
    if (!started_ || range_.from == range_.until - 1) return when(range_.from);
    return fmt::format("between cycles {} and {}", range_.from, range_.until - 1);
  }

  [[noreturn]] void refuse_crash() {
    refuse(fmt::format("crashed {}: it {}", during_cycle_range(), os::ending_text(process_.end())), {});
  }

  [[noreturn]] void refuse_hang() {
    process_.ask_where();
    const bool is_located = link_.receive(answer_) && answer_.failure.line > 0;
    process_.end();
    refuse(fmt::format("hangs {}: it gave no answer within its 'time_limit' of {} s",
                       is_located ? when(answer_.reached) : during_cycle_range(),
                       std::chrono::duration<double>(launch_.time_limit).count()),
           is_located ? answer_.failure : protocol::Failure{});
  }

  [[noreturn]] void refuse(const std::string& problem, const protocol::Failure& place) const {
    std::string message = launch_.title + " " + problem;
    if (place.pin >= 0) throw Refusal(message, launch_.pin_origins.at(place.pin));
    if (place.line > 0 && launch_.find_file) {
      const auto [name, start] = launch_.find_file(place.file);
      if (start.file) throw Refusal(message, {start.file, static_cast<std::int32_t>(place.line), 1});
      message += fmt::format(", at {}:{}", name, place.line);
    }
    throw Refusal(message, launch_.origin);
  }

  Launch launch_;
  ChildProcess process_;
  protocol::Link link_;
  protocol::CycleRange range_;
  protocol::Answer answer_;
  Cycle now_;
  bool started_ = false;
};

}  // namespace

std::unique_ptr<Device> start_child(const Launch& launch) { return std::make_unique<ChildDevice>(launch); }

}  // namespace taemu::devices
