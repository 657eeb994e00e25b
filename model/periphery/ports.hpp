#pragma once

#include <functional>
#include <vector>

#include "model/periphery/latches.hpp"
#include "model/tester/observer.hpp"

namespace taemu::periphery {

/// The pins of all devices, the wires between them, and the registers behind them.
class Ports {
 public:
  /// `on_change` is called for every pin that changes.
  Ports(const Plan& plan, std::int64_t divider, Observer& observer, std::function<void(PortId)> on_change);

  std::int64_t value(PortId port) const { return values_[port]; }
  const Table<PortId, std::int64_t>& values() const { return values_; }
  /// Drives a device's output pin.
  void drive(Cycle now, PortId port, std::int64_t value);
  /// Gives a pin a new value, with nothing before or behind it.
  void set_pin(PortId port, std::int64_t value);

  /// Makes the pulses of the last round's grants, and latches the next outputs. `refused` says that the tick
  /// before could not deliver those in the latches.
  void start_round(Cycle now, std::span<const Offer* const> grants, bool refused, Latches& latches);
  /// The cycle in which the tester will next change a pin, if nothing more is granted.
  Cycle next_change() const;
  /// Moves the changes that are due onto the pins.
  void send(Cycle now);

  /// The first cycle in which there may be outputs to latch, if a tick starts then.
  Cycle next_delivery() const { return queue_.due(); }
  /// The oldest outputs that a run which ends now has not latched.
  std::optional<Delivery> leftover(Cycle end) { return queue_.leftover(end); }

 private:
  void pulse(Cycle fire, const Transition& transition);
  void latch(Cycle now, bool refused, Latches& latches);

  const Settings& settings_;
  const Table<PortId, Port>& ports_;
  std::int64_t divider_;
  Observer& observer_;
  std::function<void(PortId)> on_change_;
  std::vector<std::pair<PortId, OutputPort>> output_ports_;
  OutputQueue queue_;
  Table<PortId, std::int64_t> values_;
};

}  // namespace taemu::periphery
