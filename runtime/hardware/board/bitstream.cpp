#include "runtime/hardware/board/bitstream.hpp"

#include <thread>

#include <fmt/format.h>

#include "runtime/hardware/synth/synth.hpp"
#include "runtime/os/files.hpp"
#include "runtime/os/program.hpp"

namespace taemu::hardware {
namespace {

constexpr os::Tool icepack{"icepack", "fpga-icestorm"};
constexpr os::Tool loader{"openFPGALoader", "openfpgaloader"};

/// Puts nextpnr's complaint about a board file at its place there.
void blame_board(const Sources& sources, const Board& board, std::string_view said) {
  const auto blame = [&](const Snippet& word, const std::string& message) {
    throw BadInput(
        diagnose(sources, word.origin, Code::bad_value, message, "look it up in the board's schematic"));
  };
  if (said.find("Unsupported package") != std::string_view::npos)
    blame(board.package, fmt::format("the {} has no package '{}'", board.fpga.name, board.package.text));
  for (const Snippet& pin : board.pins) {
    if (said.find(fmt::format("does not have a pin named '{}'", pin.text)) != std::string_view::npos)
      blame(pin, fmt::format("the package {} has no pin {} for a signal", board.package.text, pin.text));
  }
}

}  // namespace

Bitstream make_bitstream(const Sources& sources, const Top& top, std::span<const ExportFile> files,
                         const std::function<bool()>& should_stop) {
  const Board& board = *top.board;
  const os::ScratchFolder scratch;
  for (const ExportFile& file : files) os::write_file(scratch.path() / file.name, file.text);
  SynthRequest request{scratch.path(),
                       top.clock.hertz,
                       {},
                       should_stop,
                       {.top = "top",
                        .sources = "top.v tester.v",
                        .logic_cells = board.fpga.logic_cells,
                        .options = {fmt::format("--{}", board.fpga.name), "--package", board.package.text,
                                    "--pcf", "top.pcf", "--asc", "top.asc"},
                        .saves_area = true}};
  for (const auto& [signal, meaning] : signal_meanings(top.circuit))
    request.meanings[fmt::format("{}.{}", tester_instance, signal)] = meaning;
  Bitstream made;
  try {
    made.result = synthesise(request);
    // Carry chains gain about a third at best, and a placement of a large design takes minutes.
    if (!made.result.meets(top.clock.hertz) && made.result.meets(top.clock.hertz / 3 * 2)) {
      constexpr std::int64_t few_luts = 1500;
      request.target.saves_area = false;
      request.target.placements = made.result.area->luts <= few_luts ? 5 : 1;
      SynthResult faster = synthesise(request);
      if (!faster.finished || faster.meets(made.result.timing->max_hertz)) made.result = std::move(faster);
    }
  } catch (const os::ToolFailure& failure) {
    blame_board(sources, board, failure.what());
    throw;
  }
  if (!made.result.meets(top.clock.hertz)) return made;
  // The comment goes into the bitstream, and tells a later command that this file is not the user's.
  const std::string placed = os::read_file(scratch.path() / "top.asc");
  os::write_file(scratch.path() / "top.asc",
                 ".comment\nA tester, written by taemu.\n" + placed.substr(placed.find(".device")));
  made.result.finished =
      os::run_tool(icepack, {"top.asc", std::string(bitstream_file)}, scratch.path(), should_stop)
          .has_value();
  if (made.result.finished) made.bytes = os::read_file(scratch.path() / bitstream_file);
  return made;
}

void program(const Board& board, const std::string& bitstream, const std::function<bool()>& should_stop) {
  const os::ScratchFolder scratch;
  os::write_file(scratch.path() / bitstream_file, bitstream);
  os::run_tool(loader, {"--board", board.programmer, std::string(bitstream_file)}, scratch.path(),
               should_stop);
  // The FPGA now reads its flash, which takes the largest about 100 ms.
  std::this_thread::sleep_for(std::chrono::milliseconds(300));
}

}  // namespace taemu::hardware
