#include "runtime/devices/avr/comparator.hpp"

#include <algorithm>

#include "runtime/devices/avr/refusal.hpp"

namespace taemu::avr {
namespace {

/// Enough for code that is not optimised.
constexpr int write_back_cycles = 16;

}  // namespace

Comparator::Comparator(Registers& registers, const Clock& clock) : clock_(clock) {
  registers.allow_flag("ACI");
  const Bit is_off = registers.allow_bit("ACD");
  Register& control = *is_off.owner;
  control.is_changed_by_reading = true;
  control.before_read.emplace_back(
      [this] { write_due_ = std::min(write_due_, clock_.now + write_back_cycles); });
  control.after_write.emplace_back([this, is_off](std::uint8_t /*old*/) {
    if (is_off.is_set()) write_due_ = protocol::never;
  });
}

void Comparator::update() const {
  if (clock_.now >= write_due_) refuse("the analog comparator", "it reads ACSR, other than to set ACD");
}

}  // namespace taemu::avr
