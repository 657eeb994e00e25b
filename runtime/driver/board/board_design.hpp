#pragma once

#include "runtime/driver/hardware/design.hpp"
#include "runtime/hardware/board/bitstream.hpp"

namespace taemu::driver {

/// Gives the scenario the clock with which it runs at a board's frequency, and warns of the difference. Gives
/// false if there is none.
bool fit_to_board(const Sources& sources, UnwiredScenario& loaded, std::int64_t hertz);

/// The tester that a board holds for a scenario.
struct BoardDesign {
  /// Throws BadInput, Refusal and ToolFailure.
  BoardDesign(const Sources& sources, const LoadedScenario& loaded, const HardwareRequest& request);

  Design design;
  hardware::BoardTester tester;

  std::int64_t cycles() const { return design.options.ticks * design.options.divider; }
};

/// What the tools have made of a design.
struct BuiltBitstream {
  HardwareReport report;  // its work has no folder and no files yet
  std::vector<hardware::ExportFile>
      files;  // the bitstream comes first; none unless it fits and is fast enough
};

/// Puts the conformance checker on the board too, if it can be there.
BuiltBitstream build_bitstream(const Sources& sources, const LoadedScenario& loaded,
                               const BoardDesign& design, const HardwareRequest& request,
                               const hardware::Board& board, const hardware::BoardClock& clock);

/// Writes the same top for any FPGA.
HardwareReport export_top(Sources& sources, const HardwareRequest& request);

}  // namespace taemu::driver
