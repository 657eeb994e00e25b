#pragma once

#include <cstdint>
#include <optional>

#include "runtime/devices/avr/instructions.hpp"
#include "runtime/devices/avr/peripherals.hpp"
#include "runtime/devices/protocol.hpp"

namespace taemu::avr {

/// A microcontroller, stepped from one instruction or event to the next. Its times count its own cycles.
/// simavr only runs the instructions: every access to an I/O register goes to the `Peripherals`.
class Mcu {
 public:
  Mcu(const Chip& chip, const protocol::Setup& setup);

  /// Holds these pins at `value` wherever the MCU does not drive them.
  void hold(const PinRange& pins, std::int64_t value);
  Voltages& voltages() { return persistent_.voltages; }
  /// Does the power-on reset. Call it before any of the methods below.
  void power_on() { reset(Watchdog::by_power); }

  /// Lets the MCU see the levels that have been held since.
  void see_board() { peripherals_->update(); }

  const SystemClock& clock() const { return persistent_.clock; }
  std::int64_t now() const { return now_; }
  const Ports& ports() const { return peripherals_->ports(); }
  /// The next cycle in which the MCU has work if its inputs do not change, or `never`.
  std::int64_t next() const { return next_; }
  /// Goes on to `cycle`, which is not after `next()`. The outputs are then those of this cycle.
  void settle(std::int64_t cycle);
  /// Starts an instruction or an interrupt, or waits.
  void step();

 private:
  enum class State { running, loading, falling_asleep, asleep, starting };

  std::int64_t busy_until() const { return static_cast<std::int64_t>(core_.cycle); }
  void reset(std::uint8_t causes);
  void act();
  void enter_interrupt();
  void execute();
  /// The next instruction's access to an I/O register, if the `Peripherals` must handle it.
  std::optional<Access> find_io_access() const;
  void finish_write();
  void check_stack() const;

  avr_t& core_;
  PersistentState persistent_;
  std::optional<Peripherals> peripherals_;
  State state_ = State::running;
  std::int64_t now_ = 0;
  std::int64_t next_ = 0;
  std::optional<Access> write_;     // takes effect when its instruction ends
  bool defers_interrupts_ = false;  // for one instruction
  std::int64_t start_cycles_ = 0;   // after this sleep
  std::int64_t idle_step_ = 0;      // the cycles of a step that changes nothing; 0 while it is busy
};

}  // namespace taemu::avr
