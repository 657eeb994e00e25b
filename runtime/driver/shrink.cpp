#include "runtime/driver/shrink.hpp"

#include <fmt/format.h>

#include "runtime/driver/load/devices.hpp"
#include "runtime/driver/load/tuning.hpp"
#include "runtime/driver/run/single_run.hpp"
#include "runtime/driver/tests/test_file.hpp"
#include "runtime/os/files.hpp"
#include "runtime/os/ownership.hpp"
#include "runtime/testgen/shrink.hpp"

namespace taemu::driver {
namespace {

/// The most steps in a test that is written, so that taemu can read it again.
constexpr std::int64_t max_written_steps = 10'000;

}  // namespace

std::optional<testgen::Failure> first_failure_of(const LoadedScenario& loaded, const RunResult& result) {
  const std::vector<testgen::Failure> failures =
      testgen::failures_of(result, loaded.requirements, loaded.scenario.run.expect_fault);
  return failures.empty() ? std::nullopt : std::optional(failures.front());
}

std::optional<ShrinkReport> shrink_run(const PreparedRun& prepared, const testgen::Failure& failure,
                                       const Request& request, const std::filesystem::path& file,
                                       std::int64_t budget) {
  const LoadedScenario& loaded = prepared.loaded;
  os::check_replaceable(file, request.force);
  const std::optional<testgen::ShrunkTest> test = testgen::shrink(
      {prepared.emulator, prepared.options, loaded.requirements, loaded.scenario.run.expect_fault, failure},
      budget);
  if (!test) return std::nullopt;
  const std::int64_t steps = std::ssize(test->script.lines) - 1;
  if (steps > max_written_steps)
    throw Refusal(
        fmt::format("the failure still needs {} steps, and a test may have {}", steps, max_written_steps),
        {});
  const std::uint64_t seed = prepared.options.seed;
  const TestFile written{.comments = {fmt::format("From seed {}, by taemu shrink. It failed at tick {}: {}.",
                                                  seed, test->fails_at.count, failure.title)},
                         .script = test->script,
                         .policies = test->policies,
                         .ticks = test->ticks,
                         .divider = prepared.options.divider,
                         .seed = loaded.scenario.devices.empty() ? std::nullopt : std::optional(seed)};
  os::write_file(file, test_text(file, written, prepared.sources, loaded, request));
  return ShrinkReport{file.string(), failure.title,  seed,         test->steps_before, failure.tick,
                      steps,         test->fails_at, test->trials, test->is_minimal};
}

ScenarioReport shrink(RunRequest request, const std::filesystem::path& folder) {
  return attempt("shrink", request.entry, [&](Sources& sources, ScenarioReport& report) {
    UnwiredScenario unwired = load_for_tests(sources, request, "shrink");
    const Tuning tuning = find_tuning(sources, unwired, request);
    request.overrides.insert(request.overrides.end(), tuning.options.begin(), tuning.options.end());
    request.announce("building the devices");
    const BuiltScenario loaded = build_devices(
        sources, attach_devices(sources, with_tuning(std::move(unwired), tuning)), request.stop_rule());
    engines::Emulator emulator = loaded.emulator(Engine::native);
    PreparedRun prepared =
        prepare_run(sources, loaded, emulator, request, {.should_stop = request.run_stop_rule()});
    request.announce("looking for a failure");
    std::optional<testgen::Failure> failure;
    for (std::int64_t run = 1;; ++run, ++prepared.options.seed) {
      failure = first_failure_of(loaded, emulator.run(prepared.options));
      if (failure) break;
      if (request.stop_rule()()) throw usage_error("the work was stopped before a run failed", "");
      if (run == loaded.scenario.run.runs)
        throw usage_error("no run has a fault or breaks a query, so there is nothing to shrink",
                          "give the --seed that fails, or more --runs");
    }
    request.announce("shrinking");
    report.shrink =
        shrink_run(prepared, *failure, request, folder / (request.entry.name + "-shrunk.yaml"), max_cycles);
    if (report.shrink) return;
    if (request.stop_rule()()) throw usage_error("the work was stopped before there was a test", "");
    throw usage_error(
        fmt::format("seed {} fails, but not when a script makes the same choices", prepared.options.seed),
        "keep that run with --steps, and repeat it with --replay");
  });
}

}  // namespace taemu::driver
