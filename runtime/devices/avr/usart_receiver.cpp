#include "runtime/devices/avr/usart_receiver.hpp"

#include <utility>

#include "runtime/devices/protocol.hpp"

namespace taemu::avr {
namespace {

constexpr int votes_per_bit = 3;
constexpr std::size_t buffered_frames = 2;

}  // namespace

std::int64_t UsartReceiver::next_sample(std::int64_t last, bool is_high) const {
  if (is_in_frame_) return due_;
  return is_high == was_high_ ? protocol::never : last + 1;
}

void UsartReceiver::sample(std::int64_t number, bool is_high, const FrameFormat& format, bool wants_address) {
  if (!is_in_frame_) {
    look_for_start(is_high);
    // This is sample 1 of the start bit. The votes are samples 8 to 10 of 16, or 4 to 6 of 8.
    due_ = number + format.samples / 2 - 1;
    return;
  }
  high_votes_ += is_high ? 1 : 0;
  ++due_;
  if (++votes_ < votes_per_bit) return;
  due_ += format.samples - votes_per_bit;
  votes_ = 0;
  take_bit(std::exchange(high_votes_, 0) > votes_per_bit / 2, format, wants_address);
}

void UsartReceiver::take_clocked_bit(bool bit, const FrameFormat& format, bool wants_address) {
  if (!is_in_frame_) look_for_start(bit);
  if (is_in_frame_) take_bit(bit, format, wants_address);
}

void UsartReceiver::look_for_start(bool is_high) {
  is_in_frame_ = std::exchange(was_high_, is_high) && !is_high;
  place_ = 0;
  bits_ = 0;
}

void UsartReceiver::take_bit(bool bit, const FrameFormat& format, bool wants_address) {
  was_high_ = bit;
  const int place = place_++;
  bits_ |= (bit ? 1U : 0U) << place;
  if (place == 0) {
    // A start bit that is voted high was a spike.
    is_in_frame_ = !bit;
    if (is_in_frame_) make_room();
  }
  if (place < format.stop_place()) return;
  is_in_frame_ = false;
  const unsigned data = format.data_of(bits_ >> 1);
  const bool is_address = format.data_bits > 8 ? data >> 8 != 0 : bit;
  if (wants_address && !is_address) return;
  const bool parity = (bits_ >> (1 + format.data_bits) & 1) != 0;
  push({data, !bit, format.has_parity && parity != format.parity_of(data)});
}

void UsartReceiver::make_room() {
  if (frames_.size() <= buffered_frames) return;
  frames_.pop_back();
  is_overrun_ = has_lost_ = true;
}

void UsartReceiver::push(Frame frame) {
  frame.follows_overrun = std::exchange(has_lost_, false);
  frames_.push_back(frame);
}

void UsartReceiver::pop() {
  if (!frames_.empty()) frames_.pop_front();
  is_overrun_ = false;
}

}  // namespace taemu::avr
