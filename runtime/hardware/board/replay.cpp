#include "runtime/hardware/board/replay.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "model/tester/line_resolver.hpp"
#include "runtime/os/program.hpp"

namespace taemu::hardware {
namespace {

class RecordedDevice final : public Device {
 public:
  RecordedDevice(std::shared_ptr<const Record> record, const Network& network, const Settings& settings,
                 DeviceId device, std::uint64_t seed)
      : record_(std::move(record)),
        network_(network),
        settings_(settings),
        seed_(seed),
        values_(settings.ports.size()),
        next_(settings.ports.size()) {
    for (const PortId id : settings.ports.ids()) {
      if (settings.ports[id].device == device && !settings.ports[id].is_drive) ports_.push_back(id);
    }
  }

  Cycle advance(std::span<std::int64_t> pins, Cycle until) override {
    // The inputs of a cycle may be revised, so they are checked only once time has gone on.
    if (!last_.empty()) check(last_, now_ - 1);
    Cycle cycle = now_;
    bool has_changed = false;
    for (;;) {
      move_to(cycle);
      has_changed = write_outputs(pins);
      if (has_changed || cycle + 1 >= until) break;
      check(pins, cycle);
      cycle = std::min(idle_until(), until - 1);
    }
    now_ = cycle + 1;
    last_.assign(pins.begin(), pins.end());
    return has_changed ? cycle : until;
  }

  void revise(std::span<std::int64_t> pins) override { last_.assign(pins.begin(), pins.end()); }

  Cycle idle_until() const override {
    Cycle next = Cycle::never();
    for (const PortId id : next_.ids()) {
      if (next_[id] < (*record_)[id].size()) next = std::min(next, (*record_)[id][next_[id]].from);
    }
    return next;
  }

 private:
  void move_to(Cycle cycle) {
    for (const PortId id : next_.ids()) {
      const std::vector<Sample>& samples = (*record_)[id];
      for (; next_[id] < samples.size() && samples[next_[id]].from <= cycle; ++next_[id])
        values_[id] = samples[next_[id]].value;
    }
  }

  /// No pin shows who drives a line, so each of its devices gives the bits that the environment's drive does
  /// not.
  Drive drive_on(LineId id) const {
    const Line& line = settings_.wiring.lines[id];
    LineResolver without_devices(id, line, settings_.ports);
    without_devices.read_environment(values_);
    const std::int64_t enable = values_[line.judged] ^ without_devices.value();
    return {values_[line.judged] & enable, enable};
  }

  bool write_outputs(std::span<std::int64_t> pins) const {
    bool has_changed = false;
    auto pin = pins.begin();
    const auto write = [&](std::int64_t value) { has_changed |= std::exchange(*pin++, value) != value; };
    for (const PortId id : ports_) {
      const Port& port = settings_.ports[id];
      if (port.line) {
        const Drive drive = drive_on(port.line);
        write(drive.level);
        write(drive.enable);
      }
      if (port.from_device && !port.line) {
        write(values_[id]);
      } else {
        ++pin;
      }
    }
    return has_changed;
  }

  /// Compares the emulator's pins with the record, which must have come to this cycle.
  void check(std::span<const std::int64_t> pins, Cycle cycle) const {
    std::size_t position = 0;
    for (const PortId id : ports_) {
      const Port& port = settings_.ports[id];
      const std::int64_t emulated =
          port.line ? pins[position] | (pins[position + 2] & ~pins[position + 1]) : pins[position];
      position += port.line ? 3 : 1;
      const std::int64_t recorded = values_[port.line ? settings_.wiring.lines[port.line].judged : id];
      if (emulated == recorded || (port.source && !port.line)) continue;
      throw os::ToolFailure(
          fmt::format("error: the board's tester differs from the emulator's in cycle {} of the run with "
                      "seed {}: {} is {} on the "
                      "board, and {} in the emulator\n      = the run has no verdict; check the board's "
                      "clock and its power, and "
                      "give each output of a device a 'sync' of at least 2",
                      cycle.count, seed_, pin_name(network_, port), recorded, emulated));
    }
  }

  std::shared_ptr<const Record> record_;
  const Network& network_;
  const Settings& settings_;
  std::uint64_t seed_;
  std::vector<PortId> ports_;
  Table<PortId, std::int64_t> values_;  // in the last cycle that it has run
  Table<PortId, std::size_t> next_;     // the first sample after that
  std::vector<std::int64_t> last_;      // the emulator's pins in that cycle
  Cycle now_;
};

}  // namespace

std::unique_ptr<Device> replay_record(std::shared_ptr<const Record> record, const Network& network,
                                      const Settings& settings, DeviceId device, std::uint64_t seed) {
  return std::make_unique<RecordedDevice>(std::move(record), network, settings, device, seed);
}

}  // namespace taemu::hardware
