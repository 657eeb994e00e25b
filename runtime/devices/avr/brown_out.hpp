#pragma once

#include <cstdint>

#include "runtime/devices/avr/clock.hpp"
#include "runtime/devices/avr/registers.hpp"

namespace taemu::avr {

/// The timed sequence that switches the brown-out detector off for one sleep.
class BrownOut {
 public:
  BrownOut(Registers& registers, const Clock& clock);
  BrownOut(const BrownOut&) = delete;
  BrownOut& operator=(const BrownOut&) = delete;

  /// The cycles that the detector will need to start again, after a deep sleep that begins now.
  std::int64_t start_cycles() const;

 private:
  void show() const;

  const Clock& clock_;
  Bit sleeps_;
  Bit change_;
  std::int64_t open_until_ = -1;  // the last cycle of the timed sequence
  std::int64_t off_until_ = -1;   // the last cycle in which a sleep switches it off
};

}  // namespace taemu::avr
