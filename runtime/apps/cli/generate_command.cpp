#include <algorithm>

#include <fmt/format.h>

#include "model/support/strings.hpp"
#include "runtime/apps/cli/command.hpp"
#include "runtime/apps/common/client.hpp"
#include "runtime/apps/common/reporter.hpp"
#include "runtime/driver/generate.hpp"
#include "runtime/output/terminal/summary_writer.hpp"

namespace taemu::apps::cli {
namespace {

using testgen::GoalResult;
using GoalKind = testgen::Goal::Kind;

constexpr std::string_view generate_head =
    R"(Write a suite of directed tests for a scenario, in the folder NAME-tests.

Usage: taemu generate FILE [OPTION...]

The tests take every edge of the specifications that the environment can force. They try
each clock bound on an input from both sides, and each bit of each data input. With no
device, they take the model's own edges.
)";

constexpr std::string_view generate_tail = R"(
Examples:
  taemu generate airbag.yaml --out .
  taemu airbag-tests/
  taemu mutate airbag-tests/

Exit status: 0 written, 2 bad input or usage, 3 taemu or its surroundings broke.
)";

/// Adds a line such as "4 of 6 taken, 1 unreachable, 1 unknown", unless there is no goal of this kind.
void add_counts(output::SummaryWriter& writer, const testgen::Suite& suite, GoalKind kind,
                std::string_view label, std::string_view verb) {
  const auto count = [&](GoalResult::Status status) {
    return std::ranges::count_if(
        suite.goals, [&](const GoalResult& goal) { return goal.kind == kind && goal.status == status; });
  };
  const auto all = std::ranges::count(suite.goals, kind, &GoalResult::kind);
  if (all == 0) return;
  std::string text = fmt::format("{} of {} {}", count(GoalResult::Status::met), all, verb);
  for (const auto& [status, name] : {std::pair(GoalResult::Status::unreachable, "unreachable"),
                                     std::pair(GoalResult::Status::own_choice, "the device's own choice"),
                                     std::pair(GoalResult::Status::unknown, "unknown")}) {
    if (count(status) > 0) text += fmt::format(", {} {}", count(status), name);
  }
  writer.field(label, text);
}

void add_goals(output::SummaryWriter& writer, const testgen::Suite& suite, GoalResult::Status status,
               std::string_view title) {
  bool is_first = true;
  std::string last_reason;
  for (const GoalResult& goal : suite.goals) {
    const bool is_listed = goal.kind == GoalKind::edge ||
                           (status == GoalResult::Status::unknown && goal.kind != GoalKind::extra);
    if (goal.status != status || !is_listed) continue;
    if (std::exchange(is_first, false)) {
      writer.paragraph();
      writer.line(fmt::format("  {}", title));
    }
    const bool is_tried = status == GoalResult::Status::own_choice && goal.is_offered;
    writer.detail(
        fmt::format("{}: {}{}", goal.place, goal.text, is_tried ? " (a test gives it the chance)" : ""));
    if (goal.reason.empty()) continue;
    writer.detail(
        "  " + (std::exchange(last_reason, goal.reason) == goal.reason ? "the same" : one_line(goal.reason)));
  }
}

std::string suite_summary(const testgen::Suite& suite, const std::string& name, const std::string& folder,
                          bool colour) {
  std::int64_t transitions = 0;
  for (const testgen::GeneratedTest& test : suite.tests) transitions += test.trial.transitions;
  output::SummaryWriter writer(name, {colour});
  writer.field("wrote", fmt::format("{} with {}, in {}", counted(std::ssize(suite.tests), "test"),
                                    counted(transitions, "transition"), folder));
  add_counts(writer, suite, GoalKind::edge, "edges", "taken");
  add_counts(writer, suite, GoalKind::bound, "bounds", "sides tried");
  add_counts(writer, suite, GoalKind::bit, "bits", "values tried");
  const auto timelocks = std::ranges::count_if(
      suite.tests, [](const testgen::GeneratedTest& test) { return test.trial.expected_fault.has_value(); });
  if (timelocks > 0) {
    writer.field("warning",
                 fmt::format("{} in a timelock of the model, and nothing is judged after that",
                             counted(timelocks, "test") + (timelocks == 1 ? " ends" : " end")),
                 output::Style::yellow);
  }
  const auto is_cut = [](const testgen::GeneratedTest& test) { return !test.trial.cut_by.empty(); };
  if (const auto cut = std::ranges::count_if(suite.tests, is_cut); cut > 0) {
    writer.field(
        "warning",
        fmt::format("{} while the specification still owes something, since the model would then fail: {}",
                    counted(cut, "test") + (cut == 1 ? " ends" : " end"),
                    one_line(std::ranges::find_if(suite.tests, is_cut)->trial.cut_by)),
        output::Style::yellow);
  }
  add_goals(writer, suite, GoalResult::Status::unreachable, "Proved unreachable:");
  add_goals(writer, suite, GoalResult::Status::own_choice, "Proved to be the device's own choice:");
  add_goals(writer, suite, GoalResult::Status::unknown, "Unknown:");
  writer.paragraph();
  if (!suite.tests.empty()) writer.field("run", "taemu " + shell_path(folder));
  return writer.finish();
}

ExitStatus do_generate(const Options& options, const Console& console) {
  const driver::BatchEntry entry = only_file(options, "scenario or model");
  Client client(options, console);
  Reporter reporter(options, {&entry, 1}, console);
  const auto [report, suite, folder] = driver::generate(client.check_request(entry), options.out_folder());
  const auto is_open = [](const GoalResult& goal) {
    return goal.status == GoalResult::Status::unknown && goal.kind != GoalKind::extra;
  };
  const bool is_shown = report.passed() && (!options.quiet || std::ranges::any_of(suite->goals, is_open));
  reporter.add(report,
               is_shown ? suite_summary(*suite, entry.name, folder.string(), reporter.has_colour()) : "");
  return reporter.finish();
}

}  // namespace

Command generate_command() {
  return {.name = "generate",
          .arguments = "FILE",
          .summary = "write a suite of directed tests",
          .head = generate_head,
          .tail = generate_tail,
          .options = {{"divider"},
                      {"resolution"},
                      {"timers"},
                      {"constant"},
                      {"time-limit", "stop early, and write nothing"},
                      {"max-states", "stored in one search (default: some seconds of work)"},
                      {"max-memory"},
                      {"out", "folder for NAME-tests (default taemu-out)"},
                      {"force"},
                      {"json"}},
          .run = do_generate};
}

}  // namespace taemu::apps::cli
