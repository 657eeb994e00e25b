#pragma once

#include <optional>

#include "frontend/scenario/scenario.hpp"
#include "runtime/hardware/board/board.hpp"

namespace taemu::hardware {

/// The dividers of an iCE40's PLL, by the names of its parameters.
struct PllSetting {
  int divr = 0;
  int divf = 0;
  int divq = 0;
  int filter_range = 0;
};

/// A base clock that a board can make.
struct BoardClock {
  std::int64_t hertz = 0;
  std::optional<PllSetting> pll;  // with none, it is the oscillator's
};

/// The cycles in a bit of the link; nothing if no whole number of them comes close enough.
std::optional<std::int64_t> cycles_per_bit(std::int64_t hertz);

/// True for a module that gets its clock from the tester.
bool is_on_base_clock(const DeviceSpec& device);

/// The clock that is best for the scenario. Throws BadInput if none will do.
BoardClock choose_clock(const Sources& sources, const Scenario& scenario, const Board& board);

/// How a scenario runs at a board's frequency.
struct ClockFit {
  ClockSpec clock;      // in the place of the scenario's
  std::string warning;  // what is not as the scenario has it; empty if all is
};

/// Gives nothing if the scenario cannot run at this frequency.
std::optional<ClockFit> fit_clock(const Sources& sources, const Scenario& scenario, std::int64_t hertz);

}  // namespace taemu::hardware
