#pragma once

#include <cstdint>
#include <optional>

#include "runtime/devices/avr/ports.hpp"

namespace taemu::avr {

/// The clock of a USART that is a synchronous slave: the synchroniser and the edge detector on XCK. Its times
/// are cycles of the USART's clock.
class UsartSlaveClock {
 public:
  struct Edge {
    std::int64_t due = 0;
    bool samples = false;  // else the transmitter changes its bit
    bool data = false;     // the level of RXD
  };

  UsartSlaveClock(const Ports& ports, Pin xck, Pin rxd) : ports_(ports), xck_(xck), rxd_(rxd) {}

  /// Follows XCK. An edge counts only if the USART `listens`.
  void sense(std::int64_t now, bool listens, bool samples_on_rise, bool receives);
  std::int64_t next() const { return edge_ ? edge_->due : protocol::never; }
  /// The edge that reaches the USART in this cycle, if any.
  std::optional<Edge> take(std::int64_t now);

 private:
  const Ports& ports_;
  Pin xck_;
  Pin rxd_;
  bool was_high_ = false;
  std::int64_t next_rise_from_ = 0;
  std::optional<Edge> edge_;
};

}  // namespace taemu::avr
