#pragma once

#include <cstdint>
#include <deque>

#include "runtime/devices/avr/usart_format.hpp"

namespace taemu::avr {

/// The USART's receiver: clock recovery, data recovery, and the receive buffer.
class UsartReceiver {
 public:
  struct Frame {
    unsigned data = 0;
    bool has_frame_error = false;
    bool has_parity_error = false;
    bool follows_overrun = false;
  };

  /// `is_high` is the line's level when the receiver is enabled.
  explicit UsartReceiver(bool is_high) : was_high_(is_high) {}

  /// The next sample after `last` that matters if the line stays at this level, or `never`.
  std::int64_t next_sample(std::int64_t last, bool is_high) const;
  /// Takes the sample that `next_sample` asked for. In multi-processor mode, it keeps only address frames.
  void sample(std::int64_t number, bool is_high, const FrameFormat& format, bool wants_address);
  /// Takes a bit in synchronous mode, where XCK says when.
  void take_clocked_bit(bool bit, const FrameFormat& format, bool wants_address);
  /// Starts a frame, which overwrites one that waits in the shift register.
  void make_room();
  void push(Frame frame);

  /// The frame that UDR shows; null if the buffer is empty.
  const Frame* front() const { return frames_.empty() ? nullptr : &frames_.front(); }
  void pop();
  bool shows_overrun() const { return is_overrun_ || (front() != nullptr && front()->follows_overrun); }

 private:
  void look_for_start(bool is_high);
  void take_bit(bool bit, const FrameFormat& format, bool wants_address);

  bool was_high_;
  bool is_in_frame_ = false;
  std::int64_t due_ = 0;  // the next sample that votes
  int votes_ = 0;
  int high_votes_ = 0;
  int place_ = 0;
  unsigned bits_ = 0;
  std::deque<Frame> frames_;  // two in the buffer, and one that waits in the shift register
  bool is_overrun_ = false;   // until UDR is read
  bool has_lost_ = false;     // until the next frame is complete
};

}  // namespace taemu::avr
