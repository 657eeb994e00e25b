#pragma once

#include <cstdint>

#include "model/network/network.hpp"
#include "model/network/time.hpp"

namespace taemu {

/// What one cell holds.
struct Content {
  std::int64_t value = 0;  // of a running clock its stamp, of a stopped one its value; both in half ticks
  bool running = false;

  /// The value of a clock, in half ticks.
  std::int64_t clock_at(Instant now) const { return running ? now.count - value : value; }
  bool operator==(const Content&) const = default;
};

/// A concrete state of a network. Time passes by changing `now` alone.
struct State {
  Instant now;
  Table<CellId, Content> cells;

  std::int32_t value(CellId variable) const { return static_cast<std::int32_t>(cells[variable].value); }
  std::int64_t ticks(CellId clock) const { return cells[clock].clock_at(now) / instants_per_tick; }
  LocationId location(const Process& process) const { return LocationId(cells[process.location].value); }
  bool operator==(const State&) const = default;
};

}  // namespace taemu
