#include <fmt/format.h>

#include "model/support/strings.hpp"
#include "runtime/apps/cli/command.hpp"
#include "runtime/apps/common/client.hpp"
#include "runtime/apps/common/reporter.hpp"
#include "runtime/driver/shrink.hpp"
#include "runtime/output/terminal/summary_writer.hpp"

namespace taemu::apps::cli {
namespace {

constexpr std::string_view shrink_head = R"(Write a short test that fails as a run does, as NAME-shrunk.yaml.

Usage: taemu shrink FILE [OPTION...]

It takes the first seed that has a fault or breaks a query. It writes that run's choices
as a script, and leaves out all that the failure does not need. The devices run in every
trial.
)";

constexpr std::string_view shrink_tail = R"(
Examples:
  taemu shrink airbag.yaml --policy random --seed 17
  taemu shrink model.xml --policy random --runs 1000 --time-limit 60

Exit status: 0 written, 2 bad input or usage, or no run fails, 3 taemu or its surroundings
broke.
)";

std::string shrink_summary(const ShrinkReport& test, const std::string& name, bool colour) {
  output::SummaryWriter writer(name, {colour});
  writer.field("failure", test.failure);
  writer.field("before", fmt::format("{}, and it fails at tick {} (seed {})",
                                     counted(test.steps_before, "step"), test.tick_before.count, test.seed));
  writer.field("after", fmt::format("{}, and it fails at tick {} ({})", counted(test.steps, "step"),
                                    test.tick.count, counted(test.trials, "trial")));
  if (!test.is_minimal) writer.field("note", "the work was stopped, so a shorter test may fail too");
  writer.paragraph();
  writer.field("wrote", test.file);
  writer.field("run", "taemu " + shell_path(test.file));
  return writer.finish();
}

ExitStatus do_shrink(const Options& options, const Console& console) {
  const driver::BatchEntry entry = only_file(options, "scenario or model");
  Client client(options, console);
  Reporter reporter(options, {&entry, 1}, console);
  const ScenarioReport report = driver::shrink(client.run_request(entry), options.out_folder());
  const bool is_shown = report.shrink && !options.quiet;
  reporter.add(report, is_shown ? shrink_summary(*report.shrink, entry.name, reporter.has_colour()) : "");
  return reporter.finish();
}

}  // namespace

Command shrink_command() {
  return {.name = "shrink",
          .arguments = "FILE",
          .summary = "write a short test for a run that fails",
          .head = shrink_head,
          .tail = shrink_tail,
          .options = {{"ticks"},
                      {"divider"},
                      {"resolution"},
                      {"timers"},
                      {"policy"},
                      {"constant"},
                      {"seed"},
                      {"runs", "try N seeds, from --seed on, until one fails", Section::run},
                      {"time-limit", "stop early, and write the shortest test so far"},
                      {"queries", "check these queries in place of all others"},
                      {"allow"},
                      {"out", "folder for the test (default taemu-out)"},
                      {"force"},
                      {"json"}},
          .run = do_shrink};
}

}  // namespace taemu::apps::cli
