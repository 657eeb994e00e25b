#include "runtime/driver/run/single_run.hpp"

#include <algorithm>
#include <atomic>
#include <future>
#include <memory>

#include <fmt/format.h>

#include "model/tester/plan.hpp"
#include "runtime/output/waveform/trace.hpp"
#include "runtime/results/conclude.hpp"
#include "runtime/results/marks.hpp"
#include "runtime/results/tally_builder.hpp"

namespace taemu::driver {

std::optional<TraceTarget> trace_target(const CheckRequest& request) {
  if (!request.trace_folder) return std::nullopt;
  return TraceTarget{*request.trace_folder, request.entry.name, request.force, request.stop_rule(),
                     request.jobs != 1};
}

PreparedRun prepare_run(const Sources& sources, const LoadedScenario& loaded, engines::Emulator& emulator,
                        const RunRequest& request, const RunHooks& hooks) {
  PreparedRun prepared{sources, loaded, emulator,
                       resolve_run_options(sources, loaded, emulator, hooks.should_stop, hooks.pool)};
  prepared.options.every_cycle = request.every_cycle;
  prepared.options.has_real_lines = !request.board_options.empty();
  return prepared;
}

Tally tally_of(const PreparedRun& prepared, const RunManifest& manifest, const RunResult& result) {
  Tally tally = empty_tally(manifest);
  TallyBuilder(prepared.loaded.network(), prepared.loaded.settings, manifest).add(tally, 0, result);
  return tally;
}

RunTracer::RunTracer(const PreparedRun& prepared, std::optional<TraceTarget> target)
    : prepared_(prepared), scenario_(prepared.loaded.scenario), target_(std::move(target)) {}

RunTracer::~RunTracer() = default;

engines::RunOptions RunTracer::start(StepHook on_step, conformance::PinHook on_pins) {
  engines::RunOptions options = prepared_.options;
  if (target_) options = open_trace(requested_window(scenario_.trace, options.ticks));
  options.on_step = std::move(on_step);
  options.on_pins = std::move(on_pins);
  return options;
}

RunResult RunTracer::run(StepHook on_step, conformance::PinHook on_pins) {
  // A traced tick costs as much as dozens on the kernel, so even a short window is a large part of the run.
  constexpr std::int64_t least_windows = 10;
  engines::Emulator& emulator = prepared_.emulator;
  engines::RunOptions options = start(std::move(on_step), std::move(on_pins));
  const bool is_long =
      trace_ && window_.from < window_.to && window_.to.count <= options.ticks / least_windows;
  return is_long && target_->may_use_thread && emulator.has_kernel() ? run_beside_trace(std::move(options))
                                                                     : emulator.run(options);
}

RunResult RunTracer::run_beside_trace(engines::RunOptions options) {
  engines::RunOptions traced = options;
  traced.ticks = window_.to.count;
  traced.on_step = nullptr;
  traced.should_stop = [this](Tick /*now*/) { return target_->should_stop(); };
  std::atomic<bool> has_failed = false;
  std::future<std::int64_t> reached = std::async([&] {
    try {
      return prepared_.loaded.emulator(Engine::native).run(traced).ticks;
    } catch (...) {
      has_failed = true;
      throw;
    }
  });
  options.probe = nullptr;
  options.should_stop = [&](Tick now) {
    return has_failed || (prepared_.options.should_stop && prepared_.options.should_stop(now));
  };
  RunResult result = prepared_.emulator.run(options);
  const Tick traced_to{reached.get()};
  is_cut_short_ = result.finished && traced_to < std::min(window_.to, Tick{result.ticks});
  window_.to = std::min(window_.to, traced_to);
  return result;
}

engines::RunOptions RunTracer::open_trace(Window window) {
  std::vector<std::string> titles;
  for (const Requirement& requirement : prepared_.loaded.requirements) titles.push_back(requirement.title());
  engines::RunOptions options = prepared_.options;
  window_ = window;
  trace_.reset();
  trace_ =
      make_trace(prepared_.sources, scenario_, prepared_.emulator, titles, target_.value(), options, window);
  options.probe = trace_.get();
  options.probe_from = window.from;
  options.probe_to = window.to;
  return options;
}

std::int64_t RunTracer::replay(Window window) {
  engines::RunOptions options = open_trace(window);
  options.ticks = window.to.count;
  return prepared_.emulator.run(options).ticks;
}

RunReport RunTracer::conclude(ShardResult& result, bool can_replay, std::optional<Shard> shard) {
  RunReport report = taemu::conclude(result.manifest, result.tally, shard);
  result.traces = finish(report, can_replay);
  if (const std::string note = prepared_.emulator.note(); !note.empty())
    result.traces[0].notes.push_back(note);
  add_traces(report, result.traces);
  return report;
}

Traces RunTracer::finish(const RunReport& report, bool can_replay) {
  if (!trace_) return {};
  RunTrace traced;
  const std::optional<Mark> failure = first_failure(report);
  const Tick last{report.ticks - 1};
  const Tick focus = failure ? std::min(failure->tick, last) : last;
  // A fault can also end the run before the window starts.
  const bool misses = report.finished && (failure ? !window_.contains(focus) : last < window_.from);
  const bool moved = misses && can_replay && !is_cut_short_;
  const Window better = window_around(focus, scenario_.trace, report.ticks);
  const std::int64_t reached = moved ? replay(better) : report.ticks;
  window_.to = std::min(window_.to, Tick{reached});
  if (is_cut_short_) {
    traced.notes.emplace_back("the trace is cut short, because the work was stopped");
  } else if (misses && !moved) {
    traced.notes.push_back(
        fmt::format("the trace misses tick {}; to see it, give 'trace' the keys from: {} and to: {}",
                    focus.count, better.from.count, better.to.count));
  }

  std::optional<Mark> marker = failure;
  if (!marker || !window_.contains(marker->tick)) marker = first_mark(report, window_);
  trace_->finish(marker ? std::optional(marker->cycle) : std::nullopt);
  if (window_.to <= window_.from) {
    traced.notes.emplace_back("the trace is empty, because the work was stopped before its window");
    return {{0, traced}};
  }
  if (scenario_.trace.from > last.count)
    traced.notes.push_back(
        fmt::format("the run ended before tick {}, where the trace was to start", scenario_.trace.from));
  for (const std::string& omission : trace_->omissions()) traced.notes.push_back(omission);
  traced.trace = {trace_->dump_path().string(), trace_->view_path().string(), window_.from, window_.to,
                  moved && failure && window_.contains(focus)};
  return {{0, traced}};
}

std::unique_ptr<output::Trace> make_trace(const Sources& sources, const Scenario& scenario,
                                          const engines::Emulator& emulator,
                                          std::span<const std::string> titles, const TraceTarget& target,
                                          const engines::RunOptions& run, Window window) {
  output::TraceOptions options{target.folder,
                               target.name,
                               run.hertz,
                               run.divider,
                               window.from,
                               window.to,
                               {},
                               scenario.trace.fst,
                               target.should_stop,
                               static_cast<bool>(run.open_recording),
                               target.force};
  for (const Snippet& pattern : scenario.trace.signals) options.signals.push_back(pattern.text);
  try {
    return std::make_unique<output::Trace>(emulator.plan().network, emulator.plan().settings,
                                           emulator.queries(), titles, options);
  } catch (const output::TraceRefusal& refusal) {
    const Origin origin = refusal.pattern ? scenario.trace.signals.at(*refusal.pattern).origin : Origin{};
    throw BadInput(
        diagnose(sources, origin, refusal.pattern ? Code::unknown_name : Code::limit, refusal.what()));
  }
}

}  // namespace taemu::driver
