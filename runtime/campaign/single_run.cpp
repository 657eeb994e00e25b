#include "runtime/campaign/single_run.hpp"

#include <algorithm>
#include <memory>

#include <fmt/format.h>

#include "model/tester/plan.hpp"
#include "runtime/campaign/assess.hpp"
#include "runtime/campaign/conclude.hpp"
#include "runtime/tools/program.hpp"
#include "runtime/trace/trace.hpp"

namespace taemu {
namespace {

class SingleRun {
 public:
  SingleRun(const Bench& bench, const RunRequest& request)
      : sources_(bench.sources),
        prepared_(bench.prepared),
        scenario_(prepared_.scenario),
        request_(request),
        emulator_(bench.emulator),
        options_(bench.options) {}

  void check_trace() { open_trace(requested_window(scenario_.trace, options_.ticks)); }

  Tally run(const Outline& outline) {
    if (request_.trace_folder) open_trace(requested_window(scenario_.trace, options_.ticks));
    RunOptions options = options_;
    options.on_step = request_.on_step;
    Tally tally = empty_tally(outline);
    Assessor(prepared_, outline).add(tally, 0, emulate(options));
    if (!trace_) return tally;
    RunReport report = conclude(outline, tally);
    report.notes.clear();
    finish_trace(report);
    tally.traces[0] = {report.trace, report.notes};
    return tally;
  }

 private:
  RunResult emulate(RunOptions options) {
    options.probe = trace_.get();
    options.probe_from = window_.from;
    options.probe_to = window_.to;
    return emulator_.run(options);
  }

  void open_trace(Window window) {
    std::vector<std::string> titles;
    for (const Requirement& requirement : prepared_.requirements) titles.push_back(requirement.title());
    window_ = window;
    trace_.reset();
    trace_ = make_trace(sources_, scenario_, emulator_, titles, request_, options_.divider, window);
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
    report.trace = {trace_->dump_path().string(), trace_->view_path().string(), window_.from, window_.to,
                    moved && failure && window_.contains(focus)};
  }

  const Sources& sources_;
  const Prepared& prepared_;
  const Scenario& scenario_;
  const RunRequest& request_;
  Emulator& emulator_;
  const RunOptions& options_;
  std::unique_ptr<Trace> trace_;
  Window window_;
};

}  // namespace

std::unique_ptr<Trace> make_trace(const Sources& sources, const Scenario& scenario, const Emulator& emulator,
                                  std::span<const std::string> titles, const RunRequest& request,
                                  std::int64_t divider, Window window) {
  TraceOptions options{*request.trace_folder,
                       request.name,
                       scenario.clock.hertz,
                       divider,
                       window.from,
                       window.to,
                       {},
                       scenario.trace.fst,
                       [&request, window] { return request.should_stop && request.should_stop(window.to); }};
  for (const Snippet& pattern : scenario.trace.signals) options.signals.push_back(pattern.text);
  try {
    return std::make_unique<Trace>(emulator.plan().network, emulator.plan().settings, emulator.queries(),
                                   titles, options);
  } catch (const TraceRefusal& refusal) {
    const Origin origin = refusal.pattern ? scenario.trace.signals.at(*refusal.pattern).origin : Origin{};
    throw BadInput(
        diagnose(sources, origin, refusal.pattern ? Code::unknown_name : Code::limit, refusal.what()));
  }
}

Tally run_once(const Bench& bench, const Outline& outline, const RunRequest& request) {
  return SingleRun(bench, request).run(outline);
}

void check_trace(const Bench& bench) {
  const ScratchFolder scratch;
  const RunRequest request{.name = "trial", .trace_folder = scratch.path()};
  SingleRun(bench, request).check_trace();
}

}  // namespace taemu
