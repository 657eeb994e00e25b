#pragma once

#include "model/periphery/checker_unit.hpp"
#include "model/periphery/devices.hpp"

namespace taemu {
class ScriptFollower;
}  // namespace taemu

namespace taemu::periphery {

/// All that lies around the tester's rounds if there are devices: the pins and lines, the devices themselves,
/// and the conformance checker. Both engines drive it, and may take turns within a run.
///
/// In a cycle, the calls come in this order: `clock_edge`, `start_round` or `on_decision`, and `run_devices`.
/// The first and the last may be left out while they are not due, and may be repeated.
class Periphery {
 public:
  /// Starts the devices.
  Periphery(const Plan& plan, conformance::Checker& checker, Interpreter& interpreter, Observer& observer,
            const StartDevice& start_device, std::uint64_t seed);
  Periphery(const Periphery&) = delete;
  Periphery& operator=(const Periphery&) = delete;

  /// Wakes the tester for the outputs that a test awaits. The follower must outlive this object.
  void wake_for(const ScriptFollower& test) { test_ = &test; }

  /// Does the work of the edge that starts a cycle. It comes before the grants that this edge writes.
  void clock_edge(Cycle now);
  /// Starts a round. `last` is the decision of the round before, which may be in an earlier tick. Gives the
  /// variables that it has changed.
  std::span<const CellId> start_round(Cycle now, const Decision& last);
  void on_decision(Cycle now, const Arbiter& arbiter);
  /// Lets the devices act, in the middle of a cycle. Once a tick is closed, the tester itself has nothing to
  /// do before `tester_due`.
  void run_devices(Cycle now, Tick tester_due);
  /// Drives an output of a device that runs elsewhere.
  void drive(Cycle now, PortId port, std::int64_t value) { ports_.drive(now_ = now, port, value); }

  /// The next cycles in which `clock_edge` and `run_devices` are due.
  Cycle next_edge() const;
  Cycle next_device() const;
  /// The next tick in which the tester must run, to take an output or to look at a proxy.
  Tick due() const;

  const Ports& ports() const { return ports_; }
  const CheckerUnit& checker() const { return checker_; }
  std::optional<Delivery> leftover() { return ports_.leftover(observer_.end()); }

 private:
  void on_pin(PortId port);
  /// The first later cycle in which an input of a device that is not wired may change, or the run may be
  /// over.
  Cycle horizon(Tick tester_due) const;

  const Settings& settings_;
  std::int64_t divider_;
  std::int64_t round_length_;
  Observer& observer_;
  Latches latches_;
  Ports ports_;
  Lines lines_;
  CheckerUnit checker_;
  Devices devices_;
  const ScriptFollower* test_ = nullptr;
  Cycle now_;
  std::optional<Cycle> next_round_;  // unless the tick is closed
};

}  // namespace taemu::periphery
