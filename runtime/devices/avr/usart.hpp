#pragma once

#include <cstdint>
#include <optional>

#include "runtime/devices/avr/interrupts.hpp"
#include "runtime/devices/avr/unit_clock.hpp"
#include "runtime/devices/avr/usart_receiver.hpp"
#include "runtime/devices/avr/usart_slave_clock.hpp"

namespace taemu::avr {

/// USART 0: its registers, its pins and its transmitter.
class Usart {
 public:
  Usart(Registers& registers, const Ports& ports, Interrupts& interrupts, const Clock& clock);
  Usart(const Usart&) = delete;
  Usart& operator=(const Usart&) = delete;

  /// The next cycle in which it sends a bit or takes a sample, or `never`.
  std::int64_t next() const;
  /// Does what is due in this cycle, and obeys what the firmware has written.
  void update();
  /// Follows XCK, once the pins have their levels.
  void sense();
  void drive(Overrides& overrides) const;

 private:
  /// The values of UMSEL.
  enum Mode { asynchronous, synchronous, reserved, master_spi };

  bool is_spi() const { return mode_.value() == master_spi; }
  bool is_slave() const { return mode_.value() == synchronous && !ports_.is_output(xck_); }
  // As an SPI master, it has UDORD and UCPHA in the place of UCSZ.
  bool is_lsb_first() const { return size_.bits[1].is_set(); }
  bool samples_late() const { return size_.bits[0].is_set(); }
  int samples_per_bit() const;
  void allow_baud_rate(Registers& registers);
  void allow_data(Register& data);
  FrameFormat format() const;
  void load_shift_register();
  void take_sample();
  void send_bit();
  void receive_bit(bool bit);
  void show_status() const;

  const Ports& ports_;
  UnitClock clock_;
  Pin input_;
  Pin output_;
  Pin xck_;
  Field mode_;
  Field size_;
  Field parity_;
  Bit has_two_stop_bits_;
  Bit is_double_speed_;
  Bit samples_on_rise_;  // UCPOL, which is also the idle level of an SPI master's XCK
  Bit wants_address_;
  Bit receives_;
  Bit transmits_;
  Bit ninth_to_send_;
  Bit ninth_received_;
  Bit has_received_;
  Bit is_empty_;
  Bit has_sent_;
  Bit frame_error_;
  Bit overrun_;
  Bit parity_error_;

  BaudGenerator baud_;
  std::int64_t last_sample_ = 0;
  UsartSlaveClock slave_clock_;
  std::optional<UsartReceiver> receiver_;  // while it is enabled
  std::uint8_t spi_input_ = 0;

  bool owns_output_ = false;
  bool level_ = true;
  std::optional<unsigned> buffer_;
  unsigned shift_register_ = 0;
  int bits_left_ = 0;
  bool is_sending_ = false;   // the shift register has been loaded
  bool is_shifting_ = false;  // and its first bit is out
};

}  // namespace taemu::avr
