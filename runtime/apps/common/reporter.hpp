#pragma once

#include <optional>
#include <span>
#include <vector>

#include "runtime/apps/common/console.hpp"
#include "runtime/apps/common/destinations.hpp"
#include "runtime/driver/batch.hpp"
#include "runtime/os/output_stream.hpp"

namespace taemu::apps {

/// Reports the outcome of a batch: each summary as it comes, and the report files at the end.
class Reporter {
 public:
  /// Opens the files now, so that a bad path shows before a long run. `activity` is what the progress line
  /// says when a scenario starts. Throws BadInput and std::system_error.
  Reporter(const Options& options, std::span<const driver::BatchEntry> batch, const Console& console,
           std::string_view activity = "reading", const IsProduct& is_product = {});

  void add(ScenarioReport report);
  /// The same, for a command that words its own summary.
  void add(ScenarioReport report, const std::string& summary);
  ExitStatus finish();

  /// True if the summaries go to a stream that takes colours.
  bool has_colour() const { return colour_; }

 private:
  /// Writes and commits the text. A failure is printed at once and sets the status; the other outputs are
  /// still written.
  void deliver(os::OutputStream& output, const std::string& text);
  void print_summary(const std::string& text);
  /// Puts the next scenario of the batch on the progress line.
  void announce_next();

  const Console& console_;
  std::string_view activity_;
  bool quiet_;
  bool report_on_out_;  // then the summaries go to standard error
  bool colour_;
  bool broken_ = false;
  bool has_printed_ = false;
  std::vector<std::string> names_;
  std::optional<os::OutputStream> json_;
  std::optional<os::OutputStream> junit_;
  std::optional<os::OutputStream> html_;
  std::vector<ScenarioReport> reports_;
};

}  // namespace taemu::apps
