#include "model/support/strings.hpp"
#include "runtime/apps/cli/hardware_batch.hpp"

namespace taemu::apps::cli {
namespace {

constexpr std::string_view bitstream_head =
    R"(Write the tester as a bitstream for an iCE40 board, with Yosys, nextpnr and icepack.

Usage: taemu bitstream FILE... --board NAME [OPTION...]

A FILE is a scenario (.yaml), a model (.xml or .xta), or a folder of scenarios.
The bitstream, its pin constraints and a wiring table go into DIR/NAME-BOARD.
)";

constexpr std::string_view bitstream_tail = R"(
Examples:
  taemu bitstream airbag.yaml --board icebreaker
  taemu bitstream airbag.yaml --board my-board.yaml --out fpga

Exit status: 0 written, 1 it does not fit or is too slow, 2 bad input or usage, or a
model that cannot be exported, 3 a tool is missing or broke.
)";

ExitStatus do_bitstream(const Options& options, const Console& console) {
  if (options.board.empty())
    throw driver::usage_error("bitstream needs --board",
                              "give icebreaker, icestick, or a .yaml file that describes yours");
  const std::string board = lower_case(std::filesystem::path(options.board).stem().string());
  return run_hardware_batch(
      options, console, "synthesising",
      [&](const driver::BatchEntry& entry) { return options.out_folder() / (entry.name + "-" + board); },
      [&](const driver::HardwareRequest& request) {
        return driver::write_bitstream(request, options.board);
      });
}

}  // namespace

Command bitstream_command() {
  std::vector<OptionUse> options = hardware_options(
      {{"board"}, {"ticks", "length of the run that needs no host (default 1000)"}}, {{"time-limit"}});
  std::erase_if(options, [](const OptionUse& use) { return use.name == "no-readback"; });
  return {.name = "bitstream",
          .arguments = "FILE... --board NAME",
          .summary = "write it for an FPGA board",
          .head = bitstream_head,
          .tail = bitstream_tail,
          .options = options,
          .run = do_bitstream};
}

}  // namespace taemu::apps::cli
