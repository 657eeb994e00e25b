#include "runtime/devices/avr/brown_out.hpp"

namespace taemu::avr {
namespace {

constexpr int bods_cycles = 3;
constexpr std::int64_t detector_start_us = 60;

}  // namespace

BrownOut::BrownOut(Registers& registers, const Clock& clock)
    : clock_(clock), sleeps_(registers.allow_bit("BODS")), change_(registers.allow_bit("BODSE")) {
  sleeps_.owner->before_read.emplace_back([this] { show(); });
  sleeps_.owner->after_write.emplace_back([this](std::uint8_t /*old*/) {
    if (sleeps_.is_set() && !change_.is_set() && clock_.now <= open_until_)
      off_until_ = clock_.now + bods_cycles;
    open_until_ = sleeps_.is_set() && change_.is_set() ? clock_.now + sequence_cycles : -1;
  });
}

void BrownOut::show() const {
  change_.set(clock_.now < open_until_);
  sleeps_.set(change_.is_set() || clock_.now < off_until_);
}

std::int64_t BrownOut::start_cycles() const {
  if (clock_.now > off_until_) return 0;
  return clock_.system.cycle_from(clock_.time() + clock_.system.duration(detector_start_us)) - clock_.now;
}

}  // namespace taemu::avr
