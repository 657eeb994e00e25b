#include "runtime/hardware/board/simulation.hpp"

#include <atomic>
#include <deque>
#include <thread>

#include <fmt/format.h>

#include "model/network/errors.hpp"
#include "model/periphery/devices.hpp"
#include "runtime/hardware/board/chip.hpp"
#include "runtime/os/serial_port.hpp"

namespace taemu::hardware {

extern const std::string_view link_v_text;

namespace {

/// The UART at the host's end of the wires. It keeps its own time, as a USB adapter does.
class Adapter {
 public:
  explicit Adapter(std::int64_t hertz) : hertz_(hertz) {}

  std::string heard;

  void send(std::string_view bytes, Cycle now) {
    for (const char byte : bytes) {
      const Cycle start = std::max(now, sent_until_);
      const unsigned frame = static_cast<unsigned>(static_cast<unsigned char>(byte)) << 1U | 1U << stop_bit;
      for (int bit = 0; bit <= stop_bit; ++bit)
        changes_.emplace_back(start + half_bits(2 * bit), frame >> bit & 1U);
      sent_until_ = start + half_bits(2 * (stop_bit + 1));
    }
  }

  /// The level that it sends in this cycle.
  bool level(Cycle now) {
    for (; !changes_.empty() && changes_.front().first <= now; changes_.pop_front())
      sends_ = changes_.front().second;
    return sends_;
  }
  Cycle next_change() const { return changes_.empty() ? Cycle::never() : changes_.front().first; }

  /// Takes the level that the board sends from this cycle on.
  void hear(Cycle now, bool level) {
    while (frame_ && *frame_ + half_bits(2 * bit_ + 1) < now) {
      byte_ |= (hears_ ? 1U : 0U) << bit_;
      if (bit_++ < stop_bit) continue;
      heard += static_cast<char>(byte_ >> 1U);
      frame_.reset();
    }
    if (!frame_ && hears_ && !level) std::tie(frame_, bit_, byte_) = std::tuple(now, 0, 0U);
    hears_ = level;
  }

  std::int64_t half_bits(int count) const { return count * hertz_ / (std::int64_t{2} * os::serial_baud); }

 private:
  static constexpr int stop_bit = 9;

  std::int64_t hertz_;
  std::deque<std::pair<Cycle, bool>> changes_;
  Cycle sent_until_;
  bool sends_ = true;
  bool hears_ = true;
  std::optional<Cycle> frame_;  // the start of the one that it is hearing
  int bit_ = 0;
  unsigned byte_ = 0;
};

/// The devices of one run, and the wires around them. Only a fight is judged here.
class Rig final : public Observer {
 public:
  Rig(const BoardTester& tester, const StartDevice& start_device, std::uint64_t seed)
      : tester_(tester),
        settings_(tester.lowering_input.plan.settings),
        ports_(tester.lowering_input.plan, tester.lowering_input.divider, *this,
               [this](PortId port) {
                 devices_.on_pin(port);
                 lines_.on_pin(port);
               }),
        lines_(settings_, ports_, *this),
        devices_(settings_, ports_, lines_, *this, start_device, seed) {}

  /// Runs one cycle with the chip's outputs, and gives the chip its inputs.
  void step(Chip& chip) {
    lines_.report(now_);
    for (const TopPort& port : tester_.ports) {
      if (port.kind == TopPort::Kind::output) set(port.port, chip.output(port));
      if (port.kind == TopPort::Kind::line)
        drive(settings_.wiring.lines[settings_.ports[port.port].line], chip.drive(port));
    }
    devices_.run(now_, [&] { return now_ + 1; });
    for (const TopPort& port : tester_.ports) {
      if (port.kind == TopPort::Kind::input || port.kind == TopPort::Kind::line)
        chip.set(port, ports_.value(port.port));
    }
    now_ = now_ + 1;
  }

  void on_round(const Round& /*round*/, Arbiter& /*arbiter*/) override {}
  void on_grant(const Transition& /*transition*/, std::span<const Overwritten> /*changes*/) override {}
  void on_idle(Cycle /*cycle*/) override {}
  void on_pin(PortId /*port*/, std::int64_t /*value*/, Cycle /*cycle*/) override {}
  /// The board reads such a line as low, so its host would never know.
  void on_line(const SettledLine& line) override {
    if (!line.fight || settings_.ports[line.fight->high].is_drive) return;
    const Port& port = settings_.ports[line.fight->high];
    throw Refusal(
        fmt::format("two drivers fight in cycle {}: the device drives pin {} high, and another holds it low",
                    line.cycle.count, port.pin),
        port.origin);
  }
  void on_merged_pulse(PortId /*port*/, Cycle /*cycle*/) override {}
  void on_latch(const Delivery& /*delivery*/) override {}
  void on_checked(Cycle /*cycle*/) override {}
  Cycle end() const override { return Cycle::never(); }

 private:
  void set(PortId port, std::int64_t value) {
    if (ports_.value(port) != value) ports_.set_pin(port, value);
  }

  /// Lets each of the environment's drives do what the pad does, as far as it can.
  void drive(const Line& line, Drive pad) {
    for (const Line::EnvironmentDrive& own : line.drives) {
      set(own.level_port, settings_.ports[own.level_port].values.high & ~pad.low());
      if (own.enable_port) set(own.enable_port, pad.enable & settings_.ports[own.enable_port].values.high);
    }
  }

  const BoardTester& tester_;
  const Settings& settings_;
  periphery::Ports ports_;
  periphery::Lines lines_;
  periphery::Devices devices_;
  Cycle now_;
};

}  // namespace

class Simulation::Bench {
 public:
  Bench(Sources& sources, const SimulationSetup& setup)
      : tester_(setup.tester),
        start_device_(setup.start_device),
        chip_(sources, setup),
        adapter_(setup.clock.hertz),
        port(terminal_->device()),
        thread_([this](const std::stop_token& stop) { serve(stop); }) {}

  void rethrow() const {
    if (has_ended_) std::rethrow_exception(cause_);
  }

 private:
  void serve(const std::stop_token& stop) {
    try {
      while (!stop.stop_requested() && chip_.is_built()) run_a_while();
    } catch (...) {
      cause_ = std::current_exception();
      has_ended_ = true;
      terminal_.reset();
    }
  }

  void run_a_while() {
    // Time stands still while the board waits for its host, also at power-on, so that every run is the same.
    const bool is_waiting = !rig_ && now_ >= busy_until_ && adapter_.next_change() == Cycle::never();
    const std::string bytes = terminal_->read(std::chrono::milliseconds(is_waiting ? 20 : 0));
    adapter_.send(bytes, now_);
    for (const Cycle until = now_ + 4096; now_ < until && (!is_waiting || !bytes.empty());) step(until);
    adapter_.heard.erase(0, terminal_->write(adapter_.heard));
  }

  void step(Cycle until) {
    constexpr int longest_pause = 80;
    if (chip_.is_reset()) rig_.reset();
    if (!chip_.is_reset() && !rig_) rig_.emplace(tester_, start_device_, seed);
    if (rig_) rig_->step(chip_);
    const bool level = adapter_.level(now_);
    now_ = chip_.run(level, rig_ ? now_ + 1 : std::min(until, adapter_.next_change()));
    adapter_.hear(now_, chip_.uart_out());
    if (rig_ || !level || !chip_.uart_out()) busy_until_ = now_ + adapter_.half_bits(longest_pause);
  }

  const BoardTester& tester_;
  StartDevice start_device_;
  Chip chip_;
  Adapter adapter_;
  std::optional<os::PseudoTerminal> terminal_{std::in_place};
  std::optional<Rig> rig_;
  Cycle now_;
  Cycle busy_until_;
  std::exception_ptr cause_;
  std::atomic<bool> has_ended_ = false;

 public:
  const std::filesystem::path port;
  std::atomic<std::uint64_t> seed = 0;

 private:
  std::jthread thread_;
};

std::string simulation_key(const BoardTester& tester, const Board& board, const BoardClock& clock) {
  std::string key =
      fmt::format("{} {} {} {} {} {} {}", tester.identity, clock.hertz, board.fpga.name, board.package.text,
                  board.hertz, static_cast<int>(board.pll), board.led_running.text);
  for (const Snippet& pin : board.pins) key += " " + pin.text;
  for (const HeaderPin& pin : board.header) key += " " + pin.name;
  return key + std::string(link_v_text);
}

Simulation::Simulation(Sources& sources, const SimulationSetup& setup)
    : bench_(std::make_unique<Bench>(sources, setup)) {}
Simulation::~Simulation() = default;

const std::filesystem::path& Simulation::port() const { return bench_->port; }
void Simulation::seed_devices(std::uint64_t seed) { bench_->seed = seed; }
void Simulation::rethrow() const { bench_->rethrow(); }

}  // namespace taemu::hardware
