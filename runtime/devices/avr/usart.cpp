#include "runtime/devices/avr/usart.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "runtime/devices/avr/refusal.hpp"

namespace taemu::avr {
namespace {

constexpr std::string_view usart_name = "the UART";
constexpr int eight_bits = 3;  // as UCSZ has them
constexpr int nine_bits = 7;
constexpr int reserved_parity = 1;
constexpr int odd_parity = 3;
constexpr int spi_bits = 8;

unsigned reversed_byte(unsigned byte) {
  unsigned reversed = 0;
  for (int i = 0; i < spi_bits; ++i) reversed = reversed << 1 | (byte >> i & 1);
  return reversed;
}

}  // namespace

Usart::Usart(Registers& registers, const Ports& ports, Interrupts& interrupts, const Clock& clock)
    : ports_(ports),
      clock_(registers, clock, clock.io, "PRUSART0", "UCSR0A UCSR0B UCSR0C UBRR0L UBRR0H UDR0"),
      input_(ports.pin("RXD")),
      output_(ports.pin("TXD")),
      xck_(ports.pin("XCK")),
      mode_(registers.allow_field("UMSEL0")),
      size_(registers.allow_field("UCSZ0")),
      parity_(registers.allow_field("UPM0")),
      has_two_stop_bits_(registers.allow_bit("USBS0")),
      is_double_speed_(registers.allow_bit("U2X0")),
      samples_on_rise_(registers.allow_bit("UCPOL0")),
      wants_address_(registers.allow_bit("MPCM0")),
      receives_(registers.allow_bit("RXEN0")),
      transmits_(registers.allow_bit("TXEN0")),
      ninth_to_send_(registers.allow_bit("TXB80")),
      ninth_received_(registers.allow_status("RXB80")),
      has_received_(registers.allow_status("RXC0")),
      is_empty_(registers.allow_status("UDRE0")),
      has_sent_(interrupts.add("TXCIE0", "TXC0").flag),
      frame_error_(registers.allow_status("FE0")),
      overrun_(registers.allow_status("DOR0")),
      parity_error_(registers.allow_status("UPE0")),
      slave_clock_(ports, xck_, input_) {
  interrupts.add("RXCIE0", has_received_).keeps_flag = true;
  interrupts.add("UDRIE0", is_empty_).keeps_flag = true;
  size_.set(eight_bits);
  allow_baud_rate(registers);
  allow_data(*registers.allow("UDR0"));
}

void Usart::allow_baud_rate(Registers& registers) {
  Register* low = registers.allow("UBRR0L");
  Register* high = registers.allow("UBRR0H");
  high->reserved = 0xf0;
  const auto period = [low, high] { return (high->value << 8 | low->value) + 1; };
  low->after_write.emplace_back(
      [this, period](std::uint8_t /*old*/) { baud_.restart(clock_.now(), period()); });
  high->after_write.emplace_back(
      [this, period](std::uint8_t /*old*/) { baud_.set_period(clock_.now(), period()); });
}

void Usart::allow_data(Register& data) {
  data.is_changed_by_reading = true;
  data.before_read.emplace_back([this, &data] {
    if (!receiver_ || receiver_->front() == nullptr) return;
    data.value = receiver_->front()->data;
    receiver_->pop();
  });
  data.after_write.emplace_back([this, &data](std::uint8_t old) {
    const unsigned byte = std::exchange(data.value, old);
    if (!buffer_) buffer_ = (ninth_to_send_.is_set() ? 0x100 : 0) | byte;
  });
}

/// With a clock on XCK, a bit changes with each even sample, and is read with each odd one.
int Usart::samples_per_bit() const {
  if (mode_.value() != asynchronous) return 2;
  return is_double_speed_.is_set() ? 8 : 16;
}

FrameFormat Usart::format() const {
  const int size = size_.value();
  if (size > eight_bits && size != nine_bits)
    refuse(usart_name, fmt::format("it has a frame of the reserved size {} (UCSZ0 in UCSR0C)", size));
  if (parity_.value() == reserved_parity)
    refuse(usart_name, "it has a frame with the reserved parity 1 (UPM0 in UCSR0C)");
  return {.data_bits = size == nine_bits ? 9 : 5 + size,
          .has_parity = parity_.value() != 0,
          .is_odd = parity_.value() == odd_parity,
          .stop_bits = has_two_stop_bits_.is_set() ? 2 : 1,
          .samples = samples_per_bit()};
}

std::int64_t Usart::next() const {
  if (is_slave()) return clock_.cycle_of(slave_clock_.next());
  std::int64_t sample = protocol::never;
  if (mode_.value() == asynchronous) {
    // The transmitter's divider runs freely, so a start bit waits for it.
    if (is_sending_) sample = (last_sample_ / samples_per_bit() + 1) * samples_per_bit();
    if (receiver_) sample = std::min(sample, receiver_->next_sample(last_sample_, ports_.is_high(input_)));
  } else if (mode_.value() == synchronous || is_sending_) {
    sample = last_sample_ + 1;
  }
  return sample == protocol::never ? sample : clock_.cycle_of(baud_.cycle_of(sample));
}

void Usart::update() {
  if (mode_.value() == reserved && (receives_.is_set() || transmits_.is_set()))
    refuse(usart_name, "it selects the reserved mode 2 (UMSEL0 in UCSR0C)");
  if (!receives_.is_set()) {
    receiver_.reset();
  } else if (!receiver_) {
    receiver_.emplace(ports_.was_high(input_));
  }

  const std::int64_t sample = baud_.sample_at(clock_.now());
  const bool is_new = std::exchange(last_sample_, sample) != sample && baud_.cycle_of(sample) == clock_.now();
  const std::optional<UsartSlaveClock::Edge> edge = slave_clock_.take(clock_.now());
  if (!is_slave()) {
    if (is_new) take_sample();
  } else if (edge) {
    edge->samples ? receive_bit(edge->data) : send_bit();
  }

  // Clearing TXEN waits for the data that is under way.
  owns_output_ = transmits_.is_set() || is_sending_;
  if (owns_output_ && buffer_ && !is_sending_) load_shift_register();
  show_status();
}

void Usart::sense() {
  const bool listens = is_slave() && clock_.is_running() && (receiver_ || owns_output_);
  slave_clock_.sense(clock_.now(), listens, samples_on_rise_.is_set(), receiver_.has_value());
}

void Usart::take_sample() {
  const bool is_high = ports_.was_high(input_);
  if (mode_.value() != asynchronous) {
    if (last_sample_ % 2 != 0) receive_bit(is_high);
  } else if (receiver_ && receiver_->next_sample(last_sample_ - 1, is_high) == last_sample_) {
    receiver_->sample(last_sample_, is_high, format(), wants_address_.is_set());
  }
  if (last_sample_ % samples_per_bit() == 0) send_bit();
}

void Usart::load_shift_register() {
  is_sending_ = true;
  if (is_spi()) {
    const unsigned byte = *std::exchange(buffer_, std::nullopt);
    shift_register_ = is_lsb_first() ? byte : reversed_byte(byte);
    bits_left_ = spi_bits;
    return;
  }
  const FrameFormat frame = format();
  const unsigned data = frame.data_of(*std::exchange(buffer_, std::nullopt));
  const unsigned parity = frame.has_parity && frame.parity_of(data) ? 1 : 0;
  shift_register_ = data << 1 | parity << (1 + frame.data_bits) | ~0U << frame.stop_place();
  bits_left_ = frame.stop_place() + frame.stop_bits;
}

void Usart::send_bit() {
  if (!is_sending_) return;
  if (is_spi() && !ports_.is_output(xck_))
    refuse(usart_name, "it is an SPI master whose XCK is an input", "set that pin's bit in DDRD");
  if (bits_left_ == 0) {
    if (!buffer_) {
      is_sending_ = is_shifting_ = false;
      level_ = true;
      return has_sent_.set();
    }
    load_shift_register();
  }
  is_shifting_ = true;
  level_ = (shift_register_ & 1) != 0;
  shift_register_ >>= 1;
  --bits_left_;
}

/// Takes a bit on an edge of XCK.
void Usart::receive_bit(bool bit) {
  if (!receiver_) return;
  if (!is_spi()) return receiver_->take_clocked_bit(bit, format(), wants_address_.is_set());
  if (!is_shifting_) return;
  if (bits_left_ == spi_bits - 1) receiver_->make_room();
  spi_input_ = spi_input_ << 1 | (bit ? 1 : 0);
  if (bits_left_ == 0) receiver_->push({.data = is_lsb_first() ? reversed_byte(spi_input_) : spi_input_});
}

void Usart::show_status() const {
  const UsartReceiver::Frame* front = receiver_ ? receiver_->front() : nullptr;
  const UsartReceiver::Frame frame = front == nullptr ? UsartReceiver::Frame{} : *front;
  is_empty_.set(!buffer_);
  has_received_.set(front != nullptr);
  ninth_received_.set(frame.data >> 8 != 0);
  frame_error_.set(frame.has_frame_error);
  parity_error_.set(frame.has_parity_error);
  overrun_.set(!is_spi() && receiver_ && receiver_->shows_overrun());
}

void Usart::drive(Overrides& overrides) const {
  const bool is_odd = last_sample_ % 2 != 0;
  if (mode_.value() == synchronous) overrides.set_level(xck_, is_odd == samples_on_rise_.is_set());
  if (is_spi())
    overrides.set_level(xck_, (is_shifting_ && is_odd != samples_late()) != samples_on_rise_.is_set());
  if (receiver_) overrides.set_direction(input_, false);
  if (!owns_output_) return;
  overrides.set_direction(output_, true);
  overrides.set_level(output_, level_);
}

}  // namespace taemu::avr
