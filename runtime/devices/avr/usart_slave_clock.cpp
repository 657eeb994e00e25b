#include "runtime/devices/avr/usart_slave_clock.hpp"

#include <utility>

#include "runtime/devices/avr/refusal.hpp"

namespace taemu::avr {
namespace {

constexpr int xck_delay_cycles = 2;
constexpr int shortest_xck_period = 5;

}  // namespace

void UsartSlaveClock::sense(std::int64_t now, bool listens, bool samples_on_rise, bool receives) {
  const bool is_high = ports_.is_high(xck_);
  if (std::exchange(was_high_, is_high) != is_high && listens) {
    if (edge_ || (is_high && now < std::exchange(next_rise_from_, now + shortest_xck_period))) {
      refuse("the UART", "it is a slave, and XCK has a phase under 2 of its cycles, or a period under 5",
             "slow XCK down");
    }
    edge_ = {now + xck_delay_cycles, is_high == samples_on_rise, ports_.was_high(rxd_)};
  }
  if (receives && next() == now + xck_delay_cycles && edge_->samples && edge_->data != ports_.is_high(rxd_)) {
    refuse("the UART", "it is a slave, and RXD changes in the cycle in which it is sampled",
           "give it the master's UCPOL");
  }
}

std::optional<UsartSlaveClock::Edge> UsartSlaveClock::take(std::int64_t now) {
  return now < next() ? std::nullopt : std::exchange(edge_, std::nullopt);
}

}  // namespace taemu::avr
