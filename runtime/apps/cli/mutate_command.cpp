#include <algorithm>

#include <fmt/format.h>

#include "model/support/strings.hpp"
#include "runtime/apps/cli/command.hpp"
#include "runtime/apps/common/client.hpp"
#include "runtime/apps/common/reporter.hpp"
#include "runtime/driver/mutate.hpp"
#include "runtime/output/terminal/summary_writer.hpp"

namespace taemu::apps::cli {
namespace {

using testgen::MutantResult;

constexpr std::string_view mutate_head =
    R"(Say how good a suite is, by the faults in the specification that it finds.

Usage: taemu mutate FILE... [OPTION...]

A FILE is a scenario with devices, or a folder of them. Each mutant has one small fault: a
bound off by one, a dropped reset, a wrong target, or an output that is lost or doubled.
It runs as the device, at the earliest and the latest timing that it allows.
)";

constexpr std::string_view mutate_tail = R"(
Examples:
  taemu mutate airbag-tests/
  taemu mutate airbag.yaml --policy random --runs 100

Exit status: 0 every mutant is killed or harmless, 1 some survive, 2 bad input or usage,
3 taemu or its surroundings broke.
)";

void add_mutants(output::SummaryWriter& writer, const testgen::MutationScore& score,
                 MutantResult::Status status, std::string_view title) {
  if (std::ranges::count(score.mutants, status, &MutantResult::status) == 0) return;
  writer.paragraph();
  writer.line(fmt::format("  {}", title));
  for (const MutantResult& mutant : score.mutants) {
    if (mutant.status == status) writer.detail(fmt::format("{}: {}", mutant.place, mutant.text));
  }
}

std::string score_summary(const testgen::MutationScore& score, const MutateReport& counts,
                          const Options& options, bool colour) {
  if (options.quiet && counts.survived == 0 && score.failing_runs == 0) return {};
  output::SummaryWriter writer(joined(options.files, " "), {colour});
  writer.field("suite", fmt::format("{} with {}; the last kill comes within {}", counted(score.runs, "run"),
                                    counted(score.transitions, "transition"), score.transitions_to_kill));
  writer.field("mutants", fmt::format("{}: {} killed, {} proved harmless, {} survived", score.mutants.size(),
                                      counts.killed, counts.harmless, counts.survived));
  if (const std::int64_t scored = counts.killed + counts.survived; scored > 0)
    writer.field("score",
                 fmt::format("{}% of those that are not proved harmless", 100 * counts.killed / scored));
  if (score.failing_runs > 0) {
    writer.field(
        "warning",
        fmt::format(
            "the specification itself fails in {}, and such a failure kills no mutant. The first is {}",
            counted(score.failing_runs, "run"), score.first_failure),
        output::Style::yellow);
  }
  if (!options.quiet) add_mutants(writer, score, MutantResult::Status::harmless, "Proved harmless:");
  add_mutants(writer, score, MutantResult::Status::survived, "Survived:");
  return writer.finish();
}

ExitStatus do_mutate(const Options& options, const Console& console) {
  const std::vector<driver::BatchEntry> suite = driver::collect_batch(options.files);
  Client client(options, console);
  Reporter reporter(options, suite, console);
  console.progress->begin(options.files.front());
  const auto [report, score] = driver::mutate(client.check_request({}), suite);
  reporter.add(report,
               report.mutate ? score_summary(*score, *report.mutate, options, reporter.has_colour()) : "");
  return reporter.finish();
}

}  // namespace

Command mutate_command() {
  return {.name = "mutate",
          .arguments = "FILE...",
          .summary = "say how many small faults a suite finds",
          .head = mutate_head,
          .tail = mutate_tail,
          .options = {{"ticks"},
                      {"policy"},
                      {"constant"},
                      {"seed"},
                      {"runs", "run N seeds of each scenario, from --seed on", Section::run},
                      {"time-limit", "stop early, and give no score"},
                      {"max-states", "stored in one search (default: some seconds of work)"},
                      {"max-memory"},
                      {"force"},
                      {"json"}},
          .run = do_mutate};
}

}  // namespace taemu::apps::cli
