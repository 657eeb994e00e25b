#include "runtime/devices/avr/peripherals.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "runtime/devices/avr/refusal.hpp"

namespace taemu::avr {
namespace {

constexpr int max_timers = 6;
constexpr std::int64_t oscillator_start_cycles = 6;

}  // namespace

Peripherals::Interfaces::Interfaces(Registers& registers, const Ports& ports, Interrupts& interrupts,
                                    const Clock& clock, const Voltages& voltages)
    : usart(registers, ports, interrupts, clock),
      spi(registers, ports, interrupts, clock),
      twi(registers, ports, interrupts, clock),
      adc(registers, ports, interrupts, clock, voltages) {}

Peripherals::Peripherals(PersistentState& persistent, std::int64_t cycle, std::uint8_t reset_causes)
    : sleep_modes_(persistent.layout.sleep_modes),
      clock_{.system = persistent.clock, .now = cycle},
      registers_(persistent.layout),
      ports_(persistent.chip, persistent.layout, registers_, clock_, persistent.board),
      interrupts_(persistent.layout, registers_, ports_, clock_),
      clock_control_(persistent.layout, registers_, clock_),
      watchdog_(persistent.layout, registers_, interrupts_, clock_, reset_causes),
      eeprom_(registers_, interrupts_, clock_, persistent.eeprom),
      comparator_(registers_, clock_),
      prescalers_{.shared = {clock_.io}, .separate = {clock_.separate}},
      sleep_enable_(registers_.allow_bit("SE")),
      sleep_mode_(registers_.allow_field("SM")) {
  for (int i = 0; i < max_timers; ++i) {
    if (interrupts_.has("TOIE" + std::to_string(i)))
      timers_.emplace_back(i, persistent.layout, registers_, ports_, interrupts_, clock_, prescalers_);
  }
  if (persistent.layout.is_mega328) {
    crystal_.emplace(registers_, ports_, clock_, timers_.back(), prescalers_.separate);
    brown_out_.emplace(registers_, clock_);
    interfaces_.emplace(registers_, ports_, interrupts_, clock_, persistent.voltages);
  }
  for (const char* name : {"GPIOR0", "GPIOR1", "GPIOR2"}) registers_.allow(name);
  // Every power reduction bit is allowed: a unit obeys its own, or can never be started.
  for (const char* name : {"PRR", "PRR0", "PRR1"}) {
    if (Register* power = registers_.allow(name)) power->reserved = 0;
  }
  allow_prescaler_reset({"PSRSYNC", "PSR10", "PSR321", "PSR0"}, prescalers_.shared);
  if (registers_.find("ASSR") != nullptr)
    allow_prescaler_reset({"PSRASY", "PSR2", "PSR0"}, prescalers_.separate);
  allow_idle_units();
  update();
}

/// The bit that resets the prescaler is the first of `names` that the chip has.
void Peripherals::allow_prescaler_reset(std::initializer_list<const char*> names, Prescaler& prescaler) {
  const auto* name =
      std::ranges::find_if(names, [&](const char* it) { return registers_.find_bit(it).exists(); });
  if (name == names.end()) return;
  prescaler.reset = registers_.allow_bit(*name);
  prescaler.reset.owner->after_write.emplace_back(
      [&prescaler, holds = registers_.allow_bit("TSM")](std::uint8_t old) {
        const Bit& reset = prescaler.reset;
        if (reset.is_set() || (old & reset.mask) != 0) prescaler.reset_in = prescaler.domain.cycles;
        if (!holds.is_set() && !prescaler.is_asynchronous) reset.set(false);
      });
}

/// Lets the firmware switch off the peripherals that are not modelled.
void Peripherals::allow_idle_units() {
  for (const char* name :
       {"ADCSRA", "SPCR", "TWCR", "USICR", "UCSRB", "UCSR0B", "UCSR1B", "UCSR2B", "UCSR3B", "SPMCSR"})
    registers_.allow(name, 0);
  registers_.allow_bit("JTD");
}

void Peripherals::advance(std::int64_t cycle) {
  clock_.advance(cycle);
  if (cycle >= next_) update();
}

void Peripherals::catch_up() {
  for (Timer& timer : timers_) timer.catch_up();
}

void Peripherals::update() {
  catch_up();
  watchdog_.catch_up();
  eeprom_.update();
  comparator_.update();
  if (crystal_) crystal_->update();
  ports_.deliver();
  for (Timer& timer : timers_) timer.sense();
  if (interfaces_) {
    interfaces_->usart.update();
    interfaces_->spi.update();
    interfaces_->twi.update();
  }
  update_pins();
  interrupts_.sense();
  next_ = std::min({ports_.next(), watchdog_.next(), eeprom_.next(), comparator_.next(),
                    crystal_ ? crystal_->next() : protocol::never});
  for (const Timer& timer : timers_) next_ = std::min(next_, timer.next());
  if (interfaces_) {
    auto& [usart, spi, twi, adc] = *interfaces_;
    usart.sense();
    // The flags of the other units trigger it.
    adc.update();
    next_ = std::min({next_, usart.next(), spi.next(), twi.next(), adc.next()});
  }
  pending_ = interrupts_.pending();
}

void Peripherals::update_pins() {
  // An SPI slave answers its pins within the cycle.
  for (bool has_changed = true; has_changed; has_changed = interfaces_ && interfaces_->spi.sense()) {
    Overrides overrides;
    for (const Timer& timer : timers_) timer.drive(overrides);
    if (crystal_) crystal_->drive(overrides);
    if (interfaces_) {
      interfaces_->usart.drive(overrides);
      interfaces_->spi.drive(overrides);
      interfaces_->twi.drive(overrides);
    }
    ports_.update(overrides);
  }
}

std::uint8_t Peripherals::read(int address) {
  const std::uint8_t value = registers_.read(address);
  if (registers_.at(address).is_changed_by_reading) update();
  return value;
}

int Peripherals::write(int address, std::uint8_t value) {
  catch_up();
  registers_.write(address, value);
  return finish_write();
}

int Peripherals::write_bit(int address, std::uint8_t mask, bool level) {
  catch_up();
  registers_.write_bit(address, mask, level);
  return finish_write();
}

int Peripherals::finish_write() {
  for (Timer& timer : timers_) timer.configure();
  update();
  return eeprom_.take_halt();
}

void Peripherals::restart_watchdog() {
  // A restart only postpones the time-out, so `next_` is early at worst.
  watchdog_.restart();
}

int Peripherals::acknowledge() {
  const Interrupt& taken = *pending_;
  if (!taken.keeps_flag) taken.flag.set(false);
  if (taken.on_entry) taken.on_entry();
  update();
  return taken.vector;
}

std::int64_t Peripherals::sleep() {
  const char mode = sleep_modes_.at(sleep_mode_.value());
  if (mode != 'i') {
    const std::string setting = fmt::format("SM = {} in {}", sleep_mode_.value(), sleep_enable_.owner->name);
    if (mode == '-') refuse("sleep", "it sleeps with " + setting);
    // Noise reduction, power-save and extended standby keep a clock for one timer.
    const bool keeps_timer = mode != 'd' && mode != 's';
    if (crystal_) crystal_->check_sleep(keeps_timer);
    if (keeps_timer && !crystal_) {
      for (const Timer& timer : timers_) timer.check_sleep(setting);
    }
  }
  const bool is_light = mode == 'i' || mode == 'n';
  clock_.io.is_running = mode == 'i';
  clock_.adc.is_running = is_light;
  clock_.separate.is_running =
      !prescalers_.separate.is_asynchronous && (mode == 'i' || mode == 'v' || mode == 'e');
  if (is_light && interfaces_) interfaces_->adc.request();
  update();
  if (is_light) return 0;
  return std::max(oscillator_start_cycles, brown_out_ ? brown_out_->start_cycles() : 0);
}

void Peripherals::wake() {
  if (clock_.io.is_running) return;
  clock_.io.is_running = clock_.adc.is_running = true;
  clock_.separate.is_running = !prescalers_.separate.is_asynchronous;
  if (crystal_) crystal_->wake();
  update();
}

}  // namespace taemu::avr
