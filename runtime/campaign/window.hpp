#pragma once

#include <cstdint>
#include <optional>

#include "frontend/scenario/scenario.hpp"
#include "runtime/report/report.hpp"

// Which ticks of a run the trace shows, and where its marker stands.

namespace taemu {

struct Window {
  Tick from;
  Tick to;  // the first tick after it

  bool contains(Tick tick) const { return from <= tick && tick < to; }
};

struct Moment {
  Tick tick;
  Cycle cycle;
};

/// The window that the scenario asks for, cut to the run. One that starts after the run moves to its end.
Window requested_window(const TraceSpec& spec, std::int64_t ticks);

/// A window of the requested length, most of which lies before `focus`.
Window window_around(Tick focus, const TraceSpec& spec, std::int64_t ticks);

/// The earliest witness, fault, slip or refused step that fails the run.
std::optional<Moment> first_failure(const RunReport& run);

/// The earliest witness or fault within the window.
std::optional<Moment> first_witness(const RunReport& run, Window window);

}  // namespace taemu
