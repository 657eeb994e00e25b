#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

namespace taemu::avr {

/// The voltages that the board puts on the analog pins. Its ports give millivolts if AVCC is among them, and
/// else 1024ths of a supply of 5 V. The results are all in 1024ths of a millivolt, which keeps both exact.
class Voltages {
 public:
  /// The analog pins. The channels come first.
  static constexpr std::array<std::string_view, 10> names{"ADC0", "ADC1", "ADC2", "ADC3", "ADC4",
                                                          "ADC5", "ADC6", "ADC7", "AREF", "AVCC"};
  static constexpr int channel_count = 8;
  static constexpr int aref = 8;
  static constexpr int avcc = 9;
  static constexpr std::int64_t steps = 1024;
  static constexpr std::int64_t bandgap = 1100 * steps;
  static constexpr std::int64_t temperature_sensor = 314 * steps;  // at 25 °C

  void set(int pin, std::int64_t value) { values_.at(pin) = value; }

  bool is_in_millivolts() const { return values_[avcc].has_value(); }
  std::int64_t supply() const { return values_[avcc].value_or(usual_supply_mv) * steps; }
  /// None for a pin that has no port.
  std::optional<std::int64_t> at(int pin) const {
    const std::optional<std::int64_t>& value = values_.at(pin);
    if (!value) return std::nullopt;
    return *value * (is_in_millivolts() ? steps : usual_supply_mv);
  }

  /// How the pin's digital input takes its voltage; none between the two thresholds.
  std::optional<bool> level(int pin) const {
    const std::int64_t tenths = 10 * at(pin).value_or(0);
    if (tenths >= 6 * supply()) return true;
    return tenths <= 3 * supply() ? std::optional(false) : std::nullopt;
  }

 private:
  static constexpr std::int64_t usual_supply_mv = 5000;

  std::array<std::optional<std::int64_t>, names.size()> values_;
};

}  // namespace taemu::avr
