#pragma once

#include <string>
#include <vector>

#include "runtime/devices/avr/registers.hpp"

namespace taemu::avr {

/// A waveform generation mode.
struct Mode {
  enum Kind { plain, fast, phase_correct, frequency_correct, reserved };  // plain is normal or CTC
  /// Values of `top` that take TOP from the compare or the capture register.
  static constexpr int by_compare = -1;
  static constexpr int by_capture = -2;

  Kind kind = plain;
  int top = 0;

  static Mode of(int wgm, bool is_wide);
  bool is_pwm() const { return kind != plain; }
  bool has_two_slopes() const { return kind == phase_correct || kind == frequency_correct; }
};

/// An output compare unit.
struct Channel {
  /// The values of COM. In PWM they say what a match does on the way up.
  enum Action { disconnected, toggle, clear, set };

  std::string name;  // such as "1A"
  Field action;
  Bit flag;
  int buffer = 0;  // what the firmware wrote to OCR
  int value = 0;   // what the count is compared with
  bool level = false;

  void act(bool is_reversed = false);
};

/// What a timer does at each cycle of its own clock. A value takes effect as the count leaves it.
struct Counter {
  int max = 0;
  Mode mode;
  int count = 0;
  int capture = 0;
  bool is_falling = false;
  bool is_blocked = false;  // a write to the count hides the next match
  std::vector<Channel> channels;
  Bit overflow_flag;
  Bit capture_flag;

  int top() const;
  /// How many counts will change nothing but `count`.
  int quiet_counts() const;
  /// Advances the count by `counts`, which must not exceed `quiet_counts()`.
  void skip(int counts) { count += is_falling ? -counts : counts; }
  void step();
  void load_buffers();

 private:
  void step_on_one_slope();
  void step_on_two_slopes();
  void match();
};

}  // namespace taemu::avr
