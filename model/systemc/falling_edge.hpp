#pragma once

#include "model/systemc/spawn.hpp"

namespace taemu::systemc {

/// The falling edge of the base clock, for modules that are wired to other devices. It comes when all that
/// follows from the rising edge has settled, and for all modules at once, so their order decides nothing.
class FallingEdge {
 public:
  FallingEdge() {
    spawn_method(check_, [this] {
      (sc_core::sc_pending_activity_at_current_time() ? check_ : event_).notify(sc_core::SC_ZERO_TIME);
    });
  }

  /// Asks for the event in this cycle.
  void request() { check_.notify(sc_core::SC_ZERO_TIME); }
  const sc_core::sc_event& event() const { return event_; }

 private:
  sc_core::sc_event check_;
  sc_core::sc_event event_;
};

}  // namespace taemu::systemc
