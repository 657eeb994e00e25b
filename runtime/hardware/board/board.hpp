#pragma once

#include <string>
#include <vector>

#include "frontend/source/sources.hpp"
#include "frontend/uppaal/model.hpp"

namespace taemu::hardware {

/// A member of the iCE40 family.
struct Fpga {
  std::string_view name;  // as nextpnr has it
  std::int64_t logic_cells = 0;
  std::int64_t block_rams = 0;
};

/// How the oscillator's pin reaches a PLL.
enum class Pll : std::uint8_t { none, core, pad };

struct HeaderPin {
  std::string name;
  Snippet pin;
};

/// An iCE40 board. Each pin is one of the FPGA's package.
struct Board {
  std::string name;
  Fpga fpga;
  Snippet package;
  std::string programmer;  // openFPGALoader's name for the board; may be empty
  Snippet clock;
  std::int64_t hertz = 0;  // of the oscillator
  Pll pll = Pll::none;
  Snippet uart_in;
  Snippet uart_out;
  Snippet led_running;  // may be empty
  Snippet led_passed;
  Snippet led_failed;
  bool leds_are_low = false;
  std::vector<HeaderPin> header;  // in the order in which they are handed out
  std::vector<Snippet> pins;      // all of the above
};

/// Reads a board that taemu ships, or else the file of that name. Throws BadInput.
Board read_board(Sources& sources, const std::string& name);

}  // namespace taemu::hardware
