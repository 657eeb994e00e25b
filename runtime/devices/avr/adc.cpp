#include "runtime/devices/avr/adc.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "runtime/devices/avr/refusal.hpp"

namespace taemu::avr {
namespace {

/// The values of REFS.
enum AdcReference { from_aref, from_avcc, reserved_reference, from_bandgap };

constexpr std::string_view adc_name = "the ADC";
constexpr int temperature_channel = 8;
constexpr int bandgap_channel = 14;
constexpr int ground_channel = 15;
constexpr int free_running = 0;  // as ADTS has them
constexpr int by_comparator = 1;
constexpr int trigger_sync_cycles = 3;
constexpr std::int64_t fastest_adc_hertz = 1'000'000;

}  // namespace

Adc::Adc(Registers& registers, const Ports& ports, Interrupts& interrupts, const Clock& clock,
         const Voltages& voltages)
    : ports_(ports),
      system_(clock.system),
      voltages_(voltages),
      clock_(registers, clock, clock.adc, "PRADC", "ADCL ADCH ADCSRA ADCSRB ADMUX"),
      pins_(ports.pins("ADC")),
      is_enabled_(registers.allow_bit("ADEN")),
      start_(registers.allow_bit("ADSC")),
      is_automatic_(registers.allow_bit("ADATE")),
      is_left_adjusted_(registers.allow_bit("ADLAR")),
      done_(interrupts.add("ADIE", "ADIF").flag),
      prescaler_(registers.allow_field("ADPS")),
      channel_(registers.allow_field("MUX")),
      reference_(registers.allow_field("REFS")),
      trigger_(registers.allow_field("ADTS")) {
  for (const char* name : {"", "", "INTF0", "OCF0A", "TOV0", "OCF1B", "TOV1", "ICF1"})
    trigger_flags_.push_back(registers.find_bit(name));
  start_.owner->after_write.emplace_back([this](std::uint8_t old) { on_control(old); });
  allow_result(registers);
}

void Adc::allow_result(Registers& registers) {
  for (const bool is_low : {true, false}) {
    Register* half = registers.allow(is_low ? "ADCL" : "ADCH");
    half->before_read.emplace_back([this, half, is_low] {
      if (shown_.is_too_fast) {
        refuse(adc_name, "it reads a result that was converted with a clock above 1 MHz",
               "divide the clock further by ADPS in ADCSRA");
      }
      half->value = shown_.result << (is_left_adjusted_.is_set() ? 6 : 0) >> (is_low ? 0 : 8);
      is_locked_ = is_low;
    });
  }
}

int Adc::divider() const { return 1 << std::max(prescaler_.value(), 1); }

void Adc::on_control(std::uint8_t old) {
  if (!is_enabled_.is_set()) {
    next_edge_ = protocol::never;
    return;
  }
  if ((old & is_enabled_.mask) == 0) {
    prescaler_reset_ = clock_.now();
    is_first_ = true;
  }
  // ADPS may have changed.
  if (is_busy() && clock_.now() >= prescaler_reset_) schedule();
  if (start_.is_set()) request();
}

void Adc::request() {
  if (!is_enabled_.is_set() || !clock_.is_powered() || is_busy()) return;
  current_ = {};
  schedule();
}

void Adc::schedule() {
  const int period = current_.has_begun ? divider() / 2 : divider();
  next_edge_ = clock_.now() + period - (clock_.now() - prescaler_reset_) % period;
}

void Adc::update() {
  if (clock_.now() >= next_edge_) current_.has_begun ? step() : begin();
  const bool is_armed = is_enabled_.is_set() && is_automatic_.is_set() && clock_.is_running();
  if (is_armed && trigger_.value() == by_comparator)
    refuse("the analog comparator", "it lets it trigger the ADC (ADTS in ADCSRB)");
  const bool is_triggered = trigger_flags_.at(trigger_.value()).is_set();
  if (!std::exchange(was_triggered_, is_triggered) && is_triggered && is_armed && !is_busy()) {
    current_ = {.is_triggered = true};
    next_edge_ = prescaler_reset_ = clock_.now() + trigger_sync_cycles;
  }
  start_.set(is_busy());
}

void Adc::begin() {
  Conversion& it = current_;
  it.has_begun = true;
  it.channel = channel_.value();
  it.reference = reference_.value();
  // In cycles of its clock, it samples after 1.5 and ends after 13. A trigger adds 0.5, and the first 12.
  const int delay = std::exchange(is_first_, false) ? 24 : it.is_triggered ? 1 : 0;
  it.sample_edge = 3 + delay;
  it.last_edge = 26 + delay;
  schedule();
}

void Adc::step() {
  Conversion& it = current_;
  if (++it.edges == it.sample_edge) it.result = convert();
  if (it.edges >= it.sample_edge && system_.hertz() > fastest_adc_hertz * divider() * system_.division())
    it.is_too_fast = true;
  if (it.edges < it.last_edge) return schedule();
  if (!is_locked_) shown_ = it;
  done_.set();
  next_edge_ = protocol::never;
  if (!is_automatic_.is_set() || trigger_.value() != free_running) return;
  current_ = {};
  begin();
}

int Adc::convert() const {
  const std::int64_t steps =
      input_voltage() * Voltages::steps / std::max<std::int64_t>(reference_voltage(), 1);
  return static_cast<int>(std::clamp<std::int64_t>(steps, 0, Voltages::steps - 1));
}

std::int64_t Adc::input_voltage() const {
  const int channel = current_.channel;
  if (channel == bandgap_channel) return Voltages::bandgap;
  if (channel == ground_channel) return 0;
  if (channel == temperature_channel) return Voltages::temperature_sensor;
  if (channel >= Voltages::channel_count)
    refuse(adc_name, fmt::format("it converts the reserved channel {} (MUX in ADMUX)", channel));
  const bool is_high = channel < std::ssize(pins_) && ports_.is_high(pins_[channel]);
  return voltages_.at(channel).value_or(is_high ? voltages_.supply() : 0);
}

std::int64_t Adc::reference_voltage() const {
  const std::optional<std::int64_t> outside = voltages_.at(Voltages::aref);
  if (current_.reference == from_aref) return outside.value_or(voltages_.supply());
  if (current_.reference == reserved_reference)
    refuse(adc_name, "it selects the reserved reference 2 (REFS in ADMUX)");
  const std::int64_t own = current_.reference == from_avcc ? voltages_.supply() : Voltages::bandgap;
  if (outside && *outside != own) {
    refuse(adc_name, "it selects an internal reference (REFS in ADMUX), which shorts the voltage on AREF",
           "leave REFS at 0");
  }
  return own;
}

}  // namespace taemu::avr
