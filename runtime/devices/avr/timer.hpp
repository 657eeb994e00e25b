#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "runtime/devices/avr/counter.hpp"
#include "runtime/devices/avr/interrupts.hpp"

namespace taemu::avr {

/// A prescaler runs freely, whether or not a timer uses it.
struct Prescaler {
  const Domain& domain;
  std::int64_t reset_in = 0;     // a cycle of the domain
  Bit reset;                     // stays set while TSM holds the prescaler
  bool is_asynchronous = false;  // so a reset waits for the crystal
};

struct Prescalers {
  Prescaler shared;
  Prescaler separate;  // of the timer that can have a crystal
};

/// A timer of 8 or 16 bits: its registers, its clock and its pins, around a `Counter`.
class Timer {
 public:
  Timer(int number, const Layout& layout, Registers& registers, const Ports& ports, Interrupts& interrupts,
        const Clock& clock, const Prescalers& prescalers);
  Timer(const Timer&) = delete;
  Timer& operator=(const Timer&) = delete;

  /// The next cycle in which more than its count may change, or `never`.
  std::int64_t next() const;
  /// Counts up to the present. This must precede every write to a register.
  void catch_up();
  /// Applies the settings that the firmware has written, and refuses those that are not modelled.
  void configure();
  /// Counts or captures on an edge of its pins.
  void sense();
  /// Adds the timer's output pins to `overrides`.
  void drive(Overrides& overrides) const;
  /// Refuses a sleep mode in which it is unclear whether the timer would keep running.
  void check_sleep(std::string_view setting) const;

 private:
  void add_channel(const std::string& name, Registers& registers, Interrupts& interrupts);
  void add_capture(Registers& registers, Interrupts& interrupts);
  /// Adds a register of the timer's width. The high byte of a 16-bit register passes through `temporary_`.
  void add_number(Registers& registers, const std::string& name, bool latches,
                  const std::function<int()>& get, const std::function<void(int)>& set);
  void guard_access(Registers& registers);

  /// The prescaler's division factor; 0 if the timer is stopped, or does not count the I/O clock.
  int divider() const;
  bool is_powered_off() const { return powered_off_.is_set() && !asynchronous_.is_set(); }
  bool may_toggle(const Channel& channel) const;
  bool ignores_toggle(const Channel& channel) const;
  void sense_capture();
  void capture(bool is_high);
  void step();
  void check_mode() const;
  [[noreturn]] void refuse_use(const std::string& deed, std::string_view advice = {}) const;

  std::string number_;
  bool is_mega328_;
  const Ports& ports_;
  const Clock& clock_;
  Field waveform_;
  Field source_;
  Bit asynchronous_;
  Bit powered_off_;
  Bit captures_rise_;
  Bit cancels_noise_;
  const Prescaler& prescaler_;
  Pin clock_pin_;
  Pin capture_pin_;
  std::vector<Pin> output_pins_;  // one for each channel
  std::vector<Bit> enables_;
  Counter counter_;
  std::int64_t counted_to_ = 0;                    // a cycle of the prescaler's domain
  std::int64_t reserved_since_ = protocol::never;  // the cycle in which WGM became reserved
  std::uint8_t temporary_ = 0;
  bool is_changed_ = true;         // a register may have changed since the last count
  bool was_asynchronous_ = false;  // on a chip that has no model of that
  bool was_clock_high_;
  bool was_capture_high_;
  bool is_filtered_high_;  // after the noise canceller
  std::int64_t steady_in_ =
      protocol::never;  // the I/O cycle in which the noise canceller passes a new level on
};

}  // namespace taemu::avr
