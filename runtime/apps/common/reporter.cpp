#include "runtime/apps/common/reporter.hpp"

#include <system_error>
#include <utility>

#include <fmt/format.h>

#include "model/support/strings.hpp"
#include "runtime/os/program.hpp"
#include "runtime/output/html/html.hpp"
#include "runtime/output/json/json.hpp"
#include "runtime/output/junit/junit.hpp"
#include "runtime/output/terminal/terminal.hpp"

namespace taemu::apps {
namespace {

bool has_warnings(const ScenarioReport& report) {
  const auto warns = [](const auto& part) { return part && !part->warnings.empty(); };
  return !report.diagnostics.empty() || warns(report.run) || warns(report.verify) || warns(report.hardware);
}

}  // namespace

Reporter::Reporter(const Options& options, std::span<const driver::BatchEntry> batch, const Console& console,
                   std::string_view activity, const IsProduct& is_product)
    : console_(console),
      activity_(activity),
      quiet_(options.quiet),
      report_on_out_(os::is_standard_output(options.json) || os::is_standard_output(options.junit) ||
                     os::is_standard_output(options.html) || os::is_standard_output(options.steps) ||
                     os::is_standard_output(options.xtr)),
      colour_(report_on_out_ ? console.colour_err : console.colour_out) {
  check_destinations(options, batch, is_product);
  for (const driver::BatchEntry& entry : batch) {
    for (const auto& [file, reason] : entry.passed_over) {
      if (!quiet_) print_note(console, fmt::format("this leaves out {}: {}", file.string(), reason));
    }
  }
  for (const driver::BatchEntry& entry : batch) names_.push_back(entry.name);
  // These are written while the work goes on.
  if (os::is_standard_output(options.steps) || os::is_standard_output(options.xtr)) console.progress->close();
  announce_next();
  if (!options.json.empty()) json_.emplace(options.json, console.out);
  if (!options.junit.empty()) junit_.emplace(options.junit, console.out);
  if (!options.html.empty()) html_.emplace(options.html, console.out);
}

void Reporter::add(ScenarioReport report) {
  if (!quiet_ || !report.passed() || has_warnings(report)) {
    if (std::exchange(has_printed_, true) &&
        (!report.linted() || !reports_.back().diagnostics.empty() || !report.diagnostics.empty()))
      print_summary("\n");
    if (!report.error.empty()) print_error(console_, report);
    print_summary(output::summary_text(report, colour_));
  }
  reports_.push_back(std::move(report));
  announce_next();
}

void Reporter::add(ScenarioReport report, const std::string& summary) {
  if (!report.error.empty()) print_error(console_, report);
  if (!summary.empty()) print_summary(summary);
  reports_.push_back(std::move(report));
}

void Reporter::announce_next() {
  const std::size_t next = reports_.size();
  if (next >= names_.size()) return;
  const bool numbered = names_.size() > 1 && !names_[next].empty();  // the inputs of a merge have no names
  console_.progress->begin(numbered ? fmt::format("{} ({} of {})", names_[next], next + 1, names_.size())
                                    : names_[next]);
  console_.progress->step(activity_);
}

ExitStatus Reporter::finish() {
  if (reports_.size() > 1 && has_printed_) print_summary("\n" + output::batch_text(reports_, colour_));
  const auto make = [&](const auto& report_of) {
    console_.progress->begin("");
    console_.progress->step("writing the reports");
    return report_of(reports_);
  };
  if (json_) deliver(*json_, make(output::json_report));
  if (junit_) deliver(*junit_, make(output::junit_report));
  if (html_) deliver(*html_, make(output::html_report));
  return broken_ ? ExitStatus::broken : highest_status(reports_);
}

void Reporter::deliver(os::OutputStream& output, const std::string& text) {
  console_.progress->pause();
  try {
    output.write(text);
    output.commit();
  } catch (const std::system_error& problem) {
    console_.err << printable(os::breakage_text(problem)) << '\n';
    broken_ = true;
  }
}

void Reporter::print_summary(const std::string& text) {
  if (report_on_out_) {
    console_.progress->pause();
    console_.err << text;
  } else if (!broken_) {
    os::OutputStream output("-", console_.out);
    deliver(output, text);
  }
}

}  // namespace taemu::apps
