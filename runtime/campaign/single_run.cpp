#include "runtime/campaign/single_run.hpp"

#include <algorithm>
#include <memory>

#include <fmt/format.h>

#include "runtime/campaign/assess.hpp"
#include "runtime/campaign/window.hpp"
#include "runtime/trace/trace.hpp"

namespace taemu {
namespace {

class SingleRun {
 public:
  SingleRun(const Sources& sources, const Prepared& prepared, const RunRequest& request)
      : sources_(sources),
        prepared_(prepared),
        scenario_(prepared.scenario),
        request_(request),
        emulator_(prepared.emulator()),
        options_(settle_run(sources, scenario_, emulator_, request.should_stop)) {
    options_.every_cycle = request.every_cycle;
  }

  RunReport run() {
    if (request_.trace_folder) open_trace(requested_window(scenario_.trace, options_.ticks));
    RunOptions options = options_;
    options.on_step = request_.on_step;
    RunReport report = assess(prepared_, options_, emulate(options), request_.strict);
    const RunSpec& spec = scenario_.run;
    if (scenario_.clock.auto_divider && !spec.ticks && spec.duration && spec.duration->value.real)
      report.notes.emplace_back("--divider auto keeps the scenario's number of ticks, not its real duration");
    report.setup.engine = emulator_.engine();
    if (const std::string note = emulator_.note(); !note.empty()) report.notes.push_back(note);
    if (trace_) finish_trace(report);
    return report;
  }

 private:
  RunResult emulate(RunOptions options) {
    options.probe = trace_.get();
    options.probe_from = window_.from;
    options.probe_to = window_.to;
    return emulator_.run(options);
  }

  void open_trace(Window window) {
    TraceOptions options{*request_.trace_folder,
                         request_.name,
                         scenario_.clock.hertz,
                         options_.divider,
                         window.from,
                         window.to,
                         {}};
    for (const Snippet& pattern : scenario_.trace.signals) options.signals.push_back(pattern.text);
    std::vector<std::string> titles;
    for (const Requirement& requirement : prepared_.requirements) titles.push_back(requirement.title());
    window_ = window;
    trace_.reset();
    try {
      trace_ = std::make_unique<Trace>(prepared_.network(), prepared_.settings, emulator_.queries(), titles,
                                       options);
    } catch (const TraceRefusal& refusal) {
      const Origin origin = refusal.pattern ? scenario_.trace.signals.at(*refusal.pattern).origin : Origin{};
      throw BadInput(
          diagnose(sources_, origin, refusal.pattern ? Code::unknown_name : Code::limit, refusal.what()));
    }
  }

  /// Runs again, which gives the same run, to trace other ticks. Returns the ticks that it got through.
  std::int64_t replay(Window window) {
    open_trace(window);
    RunOptions options = options_;
    options.ticks = window.to.count;
    return emulate(options).ticks;
  }

  void finish_trace(RunReport& report) {
    const std::optional<Moment> failure = first_failure(report);
    const Tick last{report.ticks - 1};
    const Tick focus = failure ? std::min(failure->tick, last) : last;
    // A fault can also end the run before the window starts.
    const bool moved = report.finished && (failure ? !window_.contains(focus) : last < window_.from);
    const std::int64_t reached =
        moved ? replay(window_around(focus, scenario_.trace, report.ticks)) : report.ticks;
    window_.to = std::min(window_.to, Tick{reached});

    std::optional<Moment> marker = failure;
    if (!marker || !window_.contains(marker->tick)) marker = first_witness(report, window_);
    trace_->finish(marker ? std::optional(marker->cycle) : std::nullopt);
    if (window_.to <= window_.from) {
      report.notes.emplace_back("the trace is empty, because the work was stopped before its window");
      return;
    }
    if (scenario_.trace.from > last.count)
      report.notes.push_back(
          fmt::format("the run ended before tick {}, where the trace was to start", scenario_.trace.from));
    for (const std::string& omission : trace_->omissions()) report.notes.push_back(omission);
    report.trace = {trace_->vcd_path().string(), trace_->view_path().string(), window_.from, window_.to,
                    moved && failure && window_.contains(focus)};
  }

  const Sources& sources_;
  const Prepared& prepared_;
  const Scenario& scenario_;
  const RunRequest& request_;
  Emulator emulator_;
  RunOptions options_;
  std::unique_ptr<Trace> trace_;
  Window window_;
};

}  // namespace

RunReport run_scenario(const Sources& sources, const Prepared& prepared, const RunRequest& request) {
  return SingleRun(sources, prepared, request).run();
}

}  // namespace taemu
