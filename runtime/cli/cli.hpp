#pragma once

#include <functional>
#include <ostream>
#include <span>
#include <string>

#include "runtime/report/report.hpp"

namespace taemu {

/// The program's surroundings.
struct Console {
  std::ostream& out;
  std::ostream& err;
  bool colour_out = false;
  bool colour_err = false;
  /// True once the user has asked the program to stop.
  std::function<bool()> interrupted = [] { return false; };
  /// Standard error is a terminal that can redraw a line.
  bool redraws = false;
};

/// Does all that `taemu ARGUMENTS` does. It throws nothing.
ExitStatus run_command_line(std::span<const std::string> arguments, const Console& console);

}  // namespace taemu
