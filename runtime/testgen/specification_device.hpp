#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "model/semantics/interpreter.hpp"
#include "model/tester/device.hpp"
#include "runtime/testgen/closed_model.hpp"

namespace taemu::testgen {

/// One of the extremes among the timings that a specification allows its device.
struct Timing {
  bool is_latest = false;     // it takes an edge only when it must, and else as soon as it may
  bool uses_latency = false;  // each output takes the whole `latency` to reach its pin
};

/// The extremes that differ for these devices. With no device there is one, which means nothing.
std::vector<Timing> timings_of(const Wiring& wiring);

/// How a device departs from the network that it runs.
struct Quirks {
  std::vector<EdgeId> preferred;  // where it has a choice, it takes these
  int copies = 1;                 // of each output of those edges
};

/// Follows a specification as it runs. Its interpreter counts cycles as ticks.
class Watcher {
 public:
  virtual ~Watcher() = default;

  /// Called before an input is taken or ignored.
  virtual void on_input(CellId channel, Interpreter& interpreter) = 0;
  /// Called after each transition, and with no edges after a variable pin has changed.
  virtual void on_step(std::span<const EdgeId> edges, const State& state,
                       std::span<const Overwritten> changes) = 0;
  /// Called before and after the device's own steps of a cycle.
  virtual void on_wait(Interpreter& interpreter) = 0;
  /// Called when the device has done all that it does in this cycle. It is idle if it owes nothing.
  virtual void on_settled(DeviceId device, Cycle cycle, bool is_idle) = 0;
};

struct OpenSpecification;

/// Runs the specifications of a network, or of a mutant of it, in the place of their devices.
class SpecificationDevices {
 public:
  SpecificationDevices(const Network& network, const Settings& settings, Quirks quirks = {});
  ~SpecificationDevices();

  /// This object, the settings and the watcher must outlive the result. The watcher may be null.
  StartDevice starter(const Settings& settings, std::int64_t divider, Timing timing, Watcher* watcher) const;

 private:
  std::vector<std::unique_ptr<OpenSpecification>> devices_;
  Quirks quirks_;
};

}  // namespace taemu::testgen
