#pragma once

#include <optional>
#include <string>

#include "runtime/hardware/board/board_tester.hpp"
#include "runtime/hardware/board/clock.hpp"
#include "runtime/hardware/export/export.hpp"

namespace taemu::hardware {

/// The run that a board makes by itself after power-on, and how its LEDs judge it.
struct OwnRun {
  std::int64_t cycles = 1;
  bool fails_on_fault = true;
  /// The bits of `monitors` that must not rise, and those that must.
  std::vector<int> forbidden;
  std::vector<int> required;
  std::vector<std::size_t> must_be_met;  // the deadlines among the queries that must be put to the test
  /// For each device that must not be dead, the outputs of which one must change.
  std::vector<std::vector<PortId>> must_move;
  bool is_whole = true;  // these make the whole verdict, so that `passed` may light
};

/// All that goes into the top around a tester.
struct Top {
  const BoardTester& tester;
  const Circuit& circuit;  // the tester's, or that with the checker
  const Board* board;      // null for another FPGA, which has three LEDs and needs no PLL
  BoardClock clock;
  OwnRun own_run;
};

/// The name of the tester's instance in the top.
constexpr std::string_view tester_instance = "u_tester";

/// Gives top.v and tester.v.
std::vector<ExportFile> print_top(const Top& top);

}  // namespace taemu::hardware
