#include "runtime/testgen/specification_pins.hpp"

#include <algorithm>
#include <utility>

namespace taemu::testgen {

SpecificationPins::SpecificationPins(const Settings& settings, std::span<const PortId> ports) {
  std::size_t offset = 0;
  for (const PortId id : ports) {
    const Port& port = settings.ports[id];
    const bool pulls_up = port.line && settings.wiring.lines[port.line].pulls_up;
    const std::int64_t released = pulls_up ? port.values.high : 0;
    const std::int64_t output = port.line ? released : port.initial;
    pins_.push_back({&port, offset, released, port.initial, output, output});
    offset += port.line ? 3 : 1;
  }
}

std::vector<std::size_t> SpecificationPins::read(std::span<const std::int64_t> values) {
  std::vector<std::size_t> changed;
  for (std::size_t i = 0; i < pins_.size(); ++i) {
    Pin& pin = pins_[i];
    if (pin.port->from_device && !pin.port->line) continue;
    const std::int64_t value = values[pin.offset + (pin.port->line ? 2 : 0)];
    if (std::exchange(pin.input, value) != value) changed.push_back(i);
  }
  return changed;
}

void SpecificationPins::write(std::span<std::int64_t> values) const {
  for (const Pin& pin : pins_) {
    if (pin.port->from_device || pin.port->line) values[pin.offset] = pin.output;
    if (pin.port->line) values[pin.offset + 1] = pin.output ^ pin.released;
  }
}

std::int64_t SpecificationPins::value_with(const Pin& pin, std::int64_t output) {
  const std::int64_t driven = pin.port->line ? output ^ pin.released : 0;
  return (pin.input & ~driven) | (output & driven);
}

bool SpecificationPins::can_give(std::size_t pin, std::int64_t value) const {
  return !port(pin).line || value_with(pins_[pin], value) == value;
}

void SpecificationPins::give(std::size_t pin, std::int64_t value, Cycle earliest) {
  last_output_ = std::max({earliest, last_output_, pins_[pin].free_from});
  give_at_once(pin, value, last_output_);
  if (!port(pin).is_event) return;
  changes_.insert({last_output_ + port(pin).pulse, {pin, 0}});
  pins_[pin].free_from = last_output_ + port(pin).pulse + 1;
}

void SpecificationPins::give_at_once(std::size_t pin, std::int64_t value, Cycle cycle) {
  changes_.insert({cycle, {pin, value}});
  pins_[pin].last_given = value;
  pins_[pin].free_from = cycle + 1;
}

bool SpecificationPins::advance(Cycle cycle) {
  bool has_changed = false;
  for (; next_change() <= cycle; changes_.erase(changes_.begin())) {
    const auto [pin, value] = changes_.begin()->second;
    has_changed |= std::exchange(pins_[pin].output, value) != value;
  }
  return has_changed;
}

}  // namespace taemu::testgen
