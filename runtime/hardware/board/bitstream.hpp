#pragma once

#include <functional>

#include "runtime/hardware/board/top.hpp"

// The tools that make a bitstream and put it on a board. These functions throw ToolFailure and
// std::system_error.

namespace taemu::hardware {

constexpr std::string_view bitstream_file = "tester.bin";

struct Bitstream {
  SynthResult result;
  std::string bytes;  // none unless it fits, and is fast enough
};

/// Runs Yosys, nextpnr and icepack on the top's files, of which one is top.pcf.
/// Throws BadInput for a pin that the board's package lacks.
Bitstream make_bitstream(const Sources& sources, const Top& top, std::span<const ExportFile> files,
                         const std::function<bool()>& should_stop);

/// Writes a bitstream to the board's flash with openFPGALoader, and waits for the FPGA to start.
void program(const Board& board, const std::string& bitstream, const std::function<bool()>& should_stop);

}  // namespace taemu::hardware
