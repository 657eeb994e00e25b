#pragma once

#include <map>
#include <span>
#include <vector>

#include "model/tester/settings.hpp"

namespace taemu::testgen {

/// The pins of a specification that runs as a device, with the changes of its outputs that are still to come.
/// A pin is known by its position among the device's ports.
class SpecificationPins {
 public:
  /// The settings must outlive it.
  SpecificationPins(const Settings& settings, std::span<const PortId> ports);

  std::size_t size() const { return pins_.size(); }
  const Port& port(std::size_t pin) const { return *pins_[pin].port; }

  /// Takes the inputs from the values of `Device::advance`, and gives the pins at which they have changed.
  std::vector<std::size_t> read(std::span<const std::int64_t> values);
  void write(std::span<std::int64_t> values) const;

  /// An input's value, or a line's once the outputs so far have come.
  std::int64_t value(std::size_t pin) const { return value_with(pins_[pin], pins_[pin].last_given); }
  /// False if another driver keeps the pin's line from having this value.
  bool can_give(std::size_t pin, std::int64_t value) const;
  /// Gives a pulse or a value from this cycle on, but after the outputs so far.
  void give(std::size_t pin, std::int64_t value, Cycle earliest);
  /// Changes an output in this cycle, ahead of all others.
  void give_at_once(std::size_t pin, std::int64_t value, Cycle cycle);
  /// Makes the changes that are due. Gives true if an output has another value.
  bool advance(Cycle cycle);

  Cycle next_change() const { return changes_.empty() ? Cycle::never() : changes_.begin()->first; }
  Cycle last_output() const { return last_output_; }
  /// When the output can change again.
  Cycle free_from(std::size_t pin) const { return pins_[pin].free_from; }

 private:
  struct Pin {
    const Port* port = nullptr;
    std::size_t offset = 0;     // among the values of `Device::advance`
    std::int64_t released = 0;  // a line's value when nothing drives it
    std::int64_t input = 0;     // of a line: its value without this device
    std::int64_t output = 0;    // of a line: it drives the bits that differ from `released`
    std::int64_t last_given = 0;
    Cycle free_from;
  };

  static std::int64_t value_with(const Pin& pin, std::int64_t output);

  std::vector<Pin> pins_;
  std::multimap<Cycle, std::pair<std::size_t, std::int64_t>> changes_;
  Cycle last_output_;
};

}  // namespace taemu::testgen
