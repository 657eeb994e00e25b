#include "runtime/report/terminal.hpp"

#include <algorithm>
#include <string_view>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "frontend/scenario/units.hpp"
#include "runtime/report/phrases.hpp"
#include "runtime/report/text.hpp"

namespace taemu {
namespace {

/// The values are the terminal's codes.
enum class Style : std::uint8_t { bold = 1, faint = 2, red = 31, green = 32, yellow = 33 };

constexpr std::size_t widest_title = 48;    // a longer one gets a line of its own
constexpr std::size_t widest_finding = 72;  // a longer one pushes only its own line out

std::string joined(const std::vector<std::string>& parts, std::string_view separator = ", ") {
  return fmt::format("{}", fmt::join(parts, separator));
}

struct Painter {
  bool colour = false;

  std::string operator()(Style style, std::string_view text) const {
    return colour ? fmt::format("\x1B[{}m{}\x1B[0m", static_cast<int>(style), text) : std::string(text);
  }
  std::string outcome(ExitStatus status) const {
    if (status == ExitStatus::passed) return (*this)(Style::bold, (*this)(Style::green, "PASSED"));
    return (*this)(Style::bold, (*this)(Style::red, status == ExitStatus::failed ? "FAILED" : "ERROR"));
  }
};

std::string clock_text(const RunSetup& setup) {
  std::vector<std::string> parts{
      frequency_text(setup.hertz),
      fmt::format("divider {}{}", setup.divider, setup.auto_divider ? " (auto)" : "")};
  if (setup.resolution != 1) parts.push_back(fmt::format("resolution {}", setup.resolution));
  parts.push_back("time unit " + real_time(setup, setup.resolution));
  parts.push_back(fmt::format("{} timers", word_for(setup.timers)));
  return joined(parts);
}

std::string policy_text(const RunSetup& setup) {
  std::vector<std::string> parts{std::string(word_for(setup.policy))};
  bool random = setup.policy == Policy::random;
  for (const auto& [name, policy] : setup.policy_rules) {
    parts.push_back(fmt::format("{} {}", name, word_for(policy)));
    random = random || policy == Policy::random;
  }
  if (random) parts.push_back(fmt::format("seed {}", setup.seed));
  return joined(parts);
}

std::string queries_text(const RunReport& run) {
  if (run.queries.empty()) return "no queries";
  const auto untested = std::count_if(run.queries.begin(), run.queries.end(), [](const QueryReport& query) {
    return query.judgement.objection != Objection::none;
  });
  const std::string all = counted(std::ssize(run.queries), "query", "queries");
  if (untested == 0) return all + " passed";
  return fmt::format("{} of {} passed, {} not put to the test", std::ssize(run.queries) - untested, all,
                     untested);
}

std::string outcome_text(const RunReport& run) {
  std::vector<std::string> parts;
  if (run.failed_queries() > 0) {
    parts.push_back(fmt::format("{} of {} failed", run.failed_queries(),
                                counted(std::ssize(run.queries), "query", "queries")));
  }
  for (const RunFailure failure : run.failures) parts.push_back(failure_text(run, failure));
  if (!parts.empty()) return joined(parts, "; ");

  parts.push_back(queries_text(run));
  parts.push_back(run.faults.empty()
                      ? "no faults"
                      : fmt::format("{} as expected", word_for(run.faults.front().fault.kind)));
  if (!run.warnings.empty()) parts.push_back(counted(std::ssize(run.warnings), "warning"));
  return joined(parts);
}

/// Writes the summary of one run, as paragraphs.
class Summary {
 public:
  Summary(const RunReport& run, Painter paint) : run_(run), paint_(paint) {}

  std::string write(const std::string& name) {
    text_ = paint_(Style::bold, one_line(name)) + "\n";
    header();
    queries();
    for (const QueryReport& query : run_.queries) {
      if (!query.judgement.passed) failed_query(query);
    }
    for (const FaultReport& raised : run_.faults) fault(raised);
    paragraph();
    remarks();
    trace();
    paragraph();
    return std::move(text_);
  }

 private:
  void paragraph() {
    if (!text_.ends_with("\n\n")) text_ += '\n';
  }

  /// Adds text that may come from a user, with each of its lines after the first indented.
  void add(std::string_view text, std::size_t indent) {
    for (const char letter : printable(text)) {
      text_ += letter;
      if (letter == '\n') text_.append(indent, ' ');
    }
    text_ += '\n';
  }

  void field(std::string_view label, std::string_view text, Style style = Style::faint) {
    text_ += "  " + paint_(style, fmt::format("{:<8}", label));
    add(text, 10);
  }

  void detail(std::string_view text) {
    text_ += "    ";
    add(text, 4);
  }

  void header() {
    const RunSetup& setup = run_.setup;
    std::vector<std::string> model{setup.model};
    for (const auto& [name, value] : setup.constants) model.push_back(fmt::format("{} = {}", name, value));
    field("model", joined(model));
    field("clock", clock_text(setup));
    field("policy", policy_text(setup));
    field("run", fmt::format("{}{} ({}), {}, min divider {}",
                             run_.ticks < setup.ticks ? fmt::format("{} of ", run_.ticks) : "",
                             counted(setup.ticks, "tick"), real_time(setup, run_.ticks),
                             counted(run_.transitions, "transition"), run_.min_divider));
  }

  std::string mark(const Judgement& judgement) const {
    if (!judgement.passed) return paint_(Style::red, "✗");
    return judgement.objection == Objection::none ? paint_(Style::green, "✓") : paint_(Style::yellow, "?");
  }

  std::string finding(const QueryReport& query) const {
    const bool expected_violation = query.judgement.passed && query.requirement.expect == Verdict::violated &&
                                    query.judgement.objection == Objection::none &&
                                    !std::holds_alternative<Liveness>(query.requirement.query.form);
    return seen_text(run_, query) + (expected_violation ? ", as expected" : "");
  }

  std::string standing(const QueryReport& query, bool any_reference) const {
    const std::string status(word_for(query.judgement.status));
    if (query.requirement.reference) return fmt::format("{} ({})", status, reference_text(query));
    const bool judged = query.judgement.status == Status::unchecked && query.error().empty();
    return any_reference && judged ? status + " (simulation only)" : status;
  }

  void queries() {
    std::size_t title_width = 0;
    std::size_t finding_width = 0;
    bool any_reference = false;
    for (const QueryReport& query : run_.queries) {
      const std::size_t title = width_of(one_line(query.requirement.title()));
      if (title <= widest_title) title_width = std::max(title_width, title);
      finding_width = std::max(finding_width, std::min(width_of(finding(query)), widest_finding));
      any_reference = any_reference || query.requirement.reference;
    }
    paragraph();
    for (const QueryReport& query : run_.queries) {
      std::string title = padded(one_line(query.requirement.title()), title_width);
      if (width_of(title) > title_width) title += "\n    " + std::string(title_width, ' ');
      text_ += fmt::format("  {} {}  {}  {}\n", mark(query.judgement), title,
                           padded(finding(query), finding_width),
                           paint_(Style::faint, standing(query, any_reference)));
      if (const std::string gap = monitor_text(run_, query); !gap.empty())
        text_ += fmt::format("    {}  {}\n", std::string(title_width, ' '), paint_(Style::yellow, gap));
    }
    if (!run_.queries.empty() && !any_reference)
      text_ +=
          "    " + paint_(Style::faint, "With no reference verdict, the evidence is simulation only.") + "\n";
  }

  void lead_up(const std::vector<StepText>& steps) {
    if (steps.empty()) return detail("No step came before it.");
    text_ += "    " + paint_(Style::faint, "The last steps before it:") + "\n";
    for (const std::string& line : step_lines(run_.setup, steps)) detail("  " + line);
  }

  void failed_query(const QueryReport& query) {
    const Requirement& requirement = query.requirement;
    paragraph();
    text_ +=
        fmt::format("  {} {}{}\n", mark(query.judgement), paint_(Style::bold, one_line(requirement.title())),
                    requirement.name.empty() ? "" : ": " + one_line(requirement.query.formula));
    detail(objection_text(run_, query));
    if (query.observation.witness) lead_up(query.lead_up);
  }

  void fault(const FaultReport& raised) {
    paragraph();
    text_ += fmt::format("  {} {}{}\n", mark({.passed = raised.expected}),
                         paint_(Style::bold, fault_text(run_, raised.fault)),
                         raised.expected ? ", as expected" : "");
    detail(raised.fault.message);
    if (!raised.expected) lead_up(raised.lead_up);
  }

  void remarks() {
    if (run_.slips > 0)
      field("slips", slips_text(run_) + ": offers were left for the next tick", Style::yellow);
    for (std::string warning : run_.warnings) {
      // A diagnostic names its severity, and here the label does.
      constexpr std::string_view severity = "warning: ";
      if (const std::size_t start = warning.find(severity); start != std::string::npos)
        warning.erase(start, severity.size());
      field("warning", warning, Style::yellow);
    }
    for (const std::string& note : run_.notes) field("note", note);
  }

  void trace() {
    if (!run_.trace) return;
    const TraceReport& trace = *run_.trace;
    std::string window;
    if (trace.from.count > 0 || trace.to.count < run_.ticks) {
      window = trace.from.count == 0 ? ", the first " + counted(trace.to.count, "tick")
                                     : fmt::format(", ticks {} to {}", trace.from.count, trace.to.count - 1);
      window += fmt::format(" of {}{}", run_.ticks, trace.around_failure ? ", around the first failure" : "");
    }
    field("trace", trace.vcd + window);
    field("view", "gtkwave " + shell_word(trace.view.starts_with('-') ? "./" + trace.view : trace.view));
  }

  const RunReport& run_;
  Painter paint_;
  std::string text_;
};

/// Each diagnostic, with its first line in the colour of its severity.
std::string diagnostics_text(std::span<const Diagnostic> diagnostics, Painter paint) {
  std::vector<std::string> parts;
  for (const Diagnostic& diagnostic : diagnostics) {
    const std::string text = printable(render(diagnostic)) + "\n";
    const std::size_t end = text.find('\n');
    const Style style = diagnostic.severity() == Severity::error ? Style::red : Style::yellow;
    parts.push_back(paint(Style::bold, paint(style, text.substr(0, end))) + text.substr(end));
  }
  return joined(parts, "\n");
}

std::string count_text(std::span<const ScenarioReport> batch) {
  std::int64_t errors = 0;
  std::int64_t warnings = 0;
  for (const ScenarioReport& report : batch) {
    if (report.status == ExitStatus::broken) ++errors;
    for (const Diagnostic& diagnostic : report.diagnostics)
      ++(diagnostic.severity() == Severity::error ? errors : warnings);
  }
  if (errors == 0) return warnings == 0 ? "no warnings" : counted(warnings, "warning");
  return counted(errors, "error") + (warnings == 0 ? "" : ", " + counted(warnings, "warning"));
}

std::string lint_text(const ScenarioReport& report, Painter paint) {
  const bool has_warnings = report.error.empty() && !report.diagnostics.empty();
  return fmt::format("{}{} {}: {}\n", has_warnings ? diagnostics_text(report.diagnostics, paint) + "\n" : "",
                     paint.outcome(report.status), one_line(report.name), count_text({&report, 1}));
}

}  // namespace

std::string error_text(const ScenarioReport& report, bool colour) {
  if (report.diagnostics.empty()) return printable(report.error) + "\n";
  return diagnostics_text(report.diagnostics, {colour});
}

std::string summary_text(const ScenarioReport& report, bool colour) {
  const Painter paint{colour};
  if (report.linted) return lint_text(report, paint);
  const std::string body = report.run ? Summary(*report.run, paint).write(report.name) : "";
  const std::string why_not = report.status == ExitStatus::bad_input ? "bad input" : "could not be completed";
  return fmt::format("{}{} {}: {}\n", body, paint.outcome(report.status), one_line(report.name),
                     report.run ? outcome_text(*report.run) : why_not);
}

std::string batch_text(std::span<const ScenarioReport> batch, bool colour) {
  const std::string outcome = Painter{colour}.outcome(highest_status(batch));
  if (!batch.empty() && batch.front().linted)
    return fmt::format("{} {} files: {}\n", outcome, batch.size(), count_text(batch));
  std::vector<std::string> failed;
  for (const ScenarioReport& report : batch) {
    if (!report.passed()) failed.push_back(one_line(report.name));
  }
  if (failed.empty()) return fmt::format("{} all {} scenarios\n", outcome, batch.size());
  return fmt::format("{} {} of {} scenarios did not pass: {}\n", outcome, failed.size(), batch.size(),
                     joined(failed));
}

}  // namespace taemu
