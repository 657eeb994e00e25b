#include "runtime/apps/cli/command.hpp"
#include "runtime/apps/common/client.hpp"
#include "runtime/apps/common/reporter.hpp"
#include "runtime/driver/board.hpp"

namespace taemu::apps::cli {
namespace {

constexpr std::string_view board_head =
    R"(Run a scenario's tester on an FPGA board, against the devices that are wired to it.

Usage: taemu board FILE --port DEVICE [OPTION...]
       taemu board FILE --simulate --board NAME [OPTION...]

The board records its pins, and the host judges that record as it does any run.
)";

constexpr std::string_view board_tail = R"(
Examples:
  taemu board airbag.yaml --simulate --board icestick
  taemu board airbag.yaml --port /dev/ttyUSB1 --board icebreaker --program
  taemu board uart.yaml --port /dev/ttyUSB1 --runs 100 --junit report.xml

Exit status: 0 all checks passed, 1 a check failed, or the tester does not suit the board,
2 bad input or usage, or the board holds another tester, 3 the link or a tool broke.
)";

ExitStatus do_board(const Options& options, const Console& console) {
  const auto refuse_if = [&](bool is_wrong, const char* message) {
    if (is_wrong) throw driver::usage_error(message, help_advice(options.command));
  };
  const driver::BatchEntry entry = only_file(options, "scenario");
  refuse_if(options.simulate == !options.port.empty(), "board needs either --port or --simulate");
  refuse_if(options.simulate && options.program, "--program has no meaning with --simulate");
  refuse_if((options.simulate || options.program) && options.board.empty(),
            "--simulate and --program need --board");
  Client client(options, console);
  Reporter reporter(options, {&entry, 1}, console);
  reporter.add(
      driver::run_on_board({client.run_request(entry), options.board, options.port, options.program}));
  return reporter.finish();
}

}  // namespace

Command board_command() {
  constexpr auto taken = string_array("ticks", "divider", "resolution", "timers", "policy", "constant",
                                      "seed", "time-limit", "runs", "shard", "queries", "strict", "allow",
                                      "out", "force", "no-trace", "json", "junit", "html", "steps", "xtr");
  std::vector<OptionUse> options = run_options();
  std::erase_if(options, [&](const OptionUse& use) { return std::ranges::count(taken, use.name) == 0; });
  options.insert(options.begin(), {{"port"}, {"board"}, {"program"}, {"simulate"}});
  return {.name = "board",
          .arguments = "FILE --port DEVICE",
          .summary = "run it there, or in a simulation of that",
          .head = board_head,
          .tail = board_tail,
          .options = options,
          .run = do_board};
}

}  // namespace taemu::apps::cli
