#pragma once

#include <cstdint>
#include <deque>
#include <optional>

#include "runtime/devices/avr/adc.hpp"
#include "runtime/devices/avr/brown_out.hpp"
#include "runtime/devices/avr/clock_control.hpp"
#include "runtime/devices/avr/comparator.hpp"
#include "runtime/devices/avr/crystal.hpp"
#include "runtime/devices/avr/eeprom.hpp"
#include "runtime/devices/avr/spi.hpp"
#include "runtime/devices/avr/timer.hpp"
#include "runtime/devices/avr/twi.hpp"
#include "runtime/devices/avr/usart.hpp"
#include "runtime/devices/avr/watchdog.hpp"

namespace taemu::avr {

/// The state that survives a reset: the chip's description, its clock, its EEPROM, and what the board drives.
struct PersistentState {
  const Chip& chip;
  Layout layout;
  SystemClock clock;
  EepromCells eeprom;
  Drives board{};
  Voltages voltages;
};

/// All of the MCU but its CPU, from one reset to the next.
class Peripherals {
 public:
  Peripherals(PersistentState& persistent, std::int64_t cycle, std::uint8_t reset_causes);
  Peripherals(const Peripherals&) = delete;
  Peripherals& operator=(const Peripherals&) = delete;

  const Ports& ports() const { return ports_; }
  const Watchdog& watchdog() const { return watchdog_; }

  /// The next cycle in which something happens by itself, or `never`.
  std::int64_t next() const { return next_; }
  /// Advances to `cycle`, which must not be after `next()`.
  void advance(std::int64_t cycle);
  /// Brings the units, pins and interrupts up to date. Call it when a level driven from outside changes.
  void update();

  std::uint8_t read(int address);
  /// These write a register or one of its bits, and return the number of cycles for which the CPU then halts.
  int write(int address, std::uint8_t value);
  int write_bit(int address, std::uint8_t mask, bool level);
  void restart_watchdog();

  bool has_pending() const { return pending_ != nullptr; }
  /// Takes the pending interrupt, and gives its vector.
  int acknowledge();

  bool may_sleep() const { return sleep_enable_.is_set(); }
  /// Enters the selected sleep mode. Returns the cycles that the chip will need to start again.
  std::int64_t sleep();
  void wake();

 private:
  /// The units that only the chips with the ATmega328P's datasheet have a model of.
  struct Interfaces {
    Interfaces(Registers& registers, const Ports& ports, Interrupts& interrupts, const Clock& clock,
               const Voltages& voltages);

    Usart usart;
    Spi spi;
    Twi twi;
    Adc adc;
  };

  void allow_prescaler_reset(std::initializer_list<const char*> names, Prescaler& prescaler);
  void allow_idle_units();
  void catch_up();
  void update_pins();
  int finish_write();

  std::string_view sleep_modes_;
  Clock clock_;
  Registers registers_;
  Ports ports_;
  Interrupts interrupts_;
  ClockControl clock_control_;
  Watchdog watchdog_;
  Eeprom eeprom_;
  Comparator comparator_;
  Prescalers prescalers_;
  std::deque<Timer> timers_;
  std::optional<Crystal> crystal_;
  std::optional<BrownOut> brown_out_;
  std::optional<Interfaces> interfaces_;
  Bit sleep_enable_;
  Field sleep_mode_;
  std::int64_t next_ = 0;
  const Interrupt* pending_ = nullptr;
};

}  // namespace taemu::avr
