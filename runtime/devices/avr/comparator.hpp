#pragma once

#include <cstdint>

#include "runtime/devices/avr/clock.hpp"
#include "runtime/devices/avr/registers.hpp"

namespace taemu::avr {

/// As much of the analog comparator as it takes to switch it off. Its output is not modelled, so the firmware
/// may read ACSR only to write it back with ACD set, as `ACSR |= 1 << ACD` does.
class Comparator {
 public:
  Comparator(Registers& registers, const Clock& clock);
  Comparator(const Comparator&) = delete;
  Comparator& operator=(const Comparator&) = delete;

  /// The cycle by which a read must have been written back, or `never`.
  std::int64_t next() const { return write_due_; }
  void update() const;

 private:
  const Clock& clock_;
  std::int64_t write_due_ = protocol::never;
};

}  // namespace taemu::avr
