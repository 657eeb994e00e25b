#include "runtime/driver/run/campaign.hpp"

#include <algorithm>
#include <array>
#include <set>

#include <fmt/format.h>

#include "frontend/scenario/timing.hpp"
#include "model/support/strings.hpp"
#include "runtime/campaign/seeds.hpp"
#include "runtime/driver/load/manifest.hpp"
#include "runtime/driver/run/illustration_builder.hpp"
#include "runtime/driver/shrink.hpp"
#include "runtime/os/files.hpp"
#include "runtime/results/conclude.hpp"

namespace taemu::driver {
namespace {

/// Gives the command that repeats one run, without its seed. It leaves out the options that cannot change a
/// run.
std::string replay_command(const RunRequest& request, const RunSetup& setup) {
  std::set<std::string_view> dropped{"seed", "runs", "compile"};
  if (setup.auto_divider) dropped.insert({"divider", "ticks"});
  std::string command = fmt::format("taemu {} {}{}", request.board_options.empty() ? "run" : "board",
                                    shell_path(request.entry.path.string()), request.board_options);
  for (const auto& [option, text] : request.overrides) {
    if (!dropped.contains(option)) command += shell_option(option, text);
  }
  // One seed alone could find a smaller divider, and a fixed one would turn a real duration into other ticks.
  if (setup.auto_divider) command += fmt::format(" --divider {} --ticks {}", setup.divider, setup.ticks);
  return command + (request.strict ? " --strict" : "") + " --runs 1";
}

/// Writes a short test for a run that fails, and gives a note about it; an empty one if there is no test.
std::string shrink_failure(const PreparedRun& prepared, const RunResult& result, const RunRequest& request,
                           const TraceTarget& target) {
  const std::optional<testgen::Failure> failure = first_failure_of(prepared.loaded, result);
  // A board follows no script.
  if (!failure || !request.board_options.empty()) return {};
  const std::int64_t runs = std::clamp<std::int64_t>(prepared.loaded.scenario.run.runs, 10, 100);
  const std::int64_t budget = runs * std::min(prepared.options.ticks, max_cycles / runs);
  try {
    const auto test =
        shrink_run(prepared, *failure, request, target.folder / (target.name + ".yaml"), budget);
    if (!test) return {};
    return fmt::format("seed {} as a test of {}{}: taemu {}", test->seed, counted(test->steps, "step"),
                       test->is_minimal ? "" : ", which taemu shrink may shorten", shell_path(test->file));
  } catch (const BadInput& problem) {
    return fmt::format("seed {} has no test: {}", prepared.options.seed, problem.diagnostics.front().message);
  } catch (const Refusal& problem) {
    return fmt::format("seed {} has no test: {}", prepared.options.seed, problem.what());
  }
}

/// Gives the first run of each failure the trace that its replay would write, and a short test.
Traces trace_failures(PreparedRun prepared, RunManifest manifest, const RunReport& report,
                      const RunRequest& request, const TraceTarget& target) {
  Traces traces;
  manifest.setup.runs = 1;
  for (const std::int64_t run : report.campaign.value().failing_runs) {
    if (target.should_stop()) {
      traces[run].notes.emplace_back(
          "a failure has no trace, because the work was stopped; its replay writes one");
      continue;
    }
    prepared.options.seed = manifest.setup.seed = report.setup.seed_of(run);
    TraceTarget seeded = target;
    seeded.name = fmt::format("{}-seed{}", target.name, manifest.setup.seed);
    RunTracer tracer(prepared, seeded);
    const RunResult result = tracer.run();
    const Tally tally = tally_of(prepared, manifest, result);
    traces[run] = tracer.finish(conclude(manifest, tally), /*can_replay=*/true).at(0);
    if (std::string note = shrink_failure(prepared, result, request, seeded); !note.empty())
      traces[run].notes.push_back(std::move(note));
  }
  return traces;
}

/// Runs the seeds, fills in the shard result's tally and traces, and gives the report.
RunReport run_campaign(const PreparedRun& prepared, const RunRequest& request, const RunHooks& hooks,
                       ShardResult& result) {
  const std::optional<TraceTarget> target = trace_target(request);
  if (target) {
    // A mistake in the trace's settings must show now, and not after hours at the first failure.
    const os::ScratchFolder scratch;
    RunTracer(prepared, TraceTarget{scratch.path(), "trial"}).start();
    os::make_folder(target->folder);
  }
  auto [tally, engine_note] = campaign::run_seeds(prepared.emulator, result.manifest, prepared.options,
                                                  request.shard.value_or(Shard{}), hooks.pool);
  if (!engine_note.empty()) request.listener->on_note(engine_note);
  result.tally = std::move(tally);
  RunReport report = conclude(result.manifest, result.tally, request.shard);
  if (target) result.traces = trace_failures(prepared, result.manifest, report, request, *target);
  add_traces(report, result.traces);
  return report;
}

/// True if the trace would overwrite the recording, which may be an earlier run's trace.
bool would_replace_recording(const Scenario& scenario, const TraceTarget& target) {
  std::error_code missing;
  return std::ranges::any_of(std::array{".vcd", ".fst"}, [&](const char* extension) {
    return equivalent(target.folder / (target.name + extension), recording_of(scenario).value().value,
                      missing);
  });
}

/// The same as `run_campaign`, for one run.
RunReport run_single(const PreparedRun& prepared, const RunRequest& request, const StepHook& on_step,
                     IllustrationBuilder& illustration, ShardResult& result) {
  if (request.shard && request.shard->first(1) > 0) {
    result.tally = empty_tally(result.manifest);
    return conclude(result.manifest, result.tally, request.shard);
  }
  std::optional<TraceTarget> target = trace_target(request);
  if (target && prepared.loaded.recording && would_replace_recording(prepared.loaded.scenario, *target))
    target->name += "-capture";
  RunTracer tracer(prepared, target);
  result.tally = tally_of(prepared, result.manifest,
                          tracer.run(illustration.step_hook(on_step), illustration.pin_hook()));
  // A run over a recording is as long as the file.
  if (prepared.loaded.recording) result.manifest.setup.ticks = result.tally.ticks;
  return tracer.conclude(result, /*can_replay=*/true, request.shard);
}

/// The engine of `--engine auto`. A run that its default trace covers gains little from machine code.
Engine automatic_engine(const Sources& sources, const LoadedScenario& loaded, const RunRequest& request) {
  if (loaded.recording) return Engine::systemc;
  if (loaded.scenario.run.runs > 1) return Engine::native;
  const bool is_short = run_ticks(sources, loaded.scenario) <= default_trace_ticks;
  return is_short || request.every_cycle ? Engine::systemc : Engine::native;
}

}  // namespace

void run_scenario(const Sources& sources, const LoadedScenario& loaded, const RunRequest& request,
                  const RunHooks& hooks, ScenarioReport& report) {
  const bool single = loaded.scenario.run.runs == 1;
  engines::Emulator emulator = loaded.emulator(automatic_engine(sources, loaded, request));
  const PreparedRun prepared = prepare_run(sources, loaded, emulator, request, hooks);
  IllustrationBuilder illustration(prepared, request.illustrate);

  ShardResult result{manifest_of(loaded, prepared.options, emulator.engine(), request.strict)};
  result.manifest.replay = replay_command(request, result.manifest.setup);
  report.run = single ? run_single(prepared, request, hooks.on_step, illustration, result)
                      : run_campaign(prepared, request, hooks, result);
  if (request.shard) report.shard_result = std::make_shared<ShardResult>(std::move(result));
  illustration.finish(report, /*can_replay=*/true);
}

}  // namespace taemu::driver
