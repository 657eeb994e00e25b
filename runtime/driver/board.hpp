#pragma once

#include "runtime/driver/run.hpp"

namespace taemu::driver {

/// A request to `board`.
struct BoardRequest : RunRequest {
  std::string board;     // a name or a file; it may be empty for a board that is programmed already
  std::string port;      // with none, the board is simulated
  bool program = false;  // it first writes the bitstream to the board
};

/// Makes a scenario's runs on a board, and judges what that records.
ScenarioReport run_on_board(BoardRequest request);

}  // namespace taemu::driver
