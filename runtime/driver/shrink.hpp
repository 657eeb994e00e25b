#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "runtime/driver/run.hpp"
#include "runtime/testgen/failure.hpp"

namespace taemu::driver {

struct LoadedScenario;
struct PreparedRun;

/// A short test that was written for a run that fails.
struct ShrinkSummary {
  std::filesystem::path file;
  std::string failure;
  std::uint64_t seed = 0;
  std::int64_t steps_before = 0;
  Tick tick_before;
  std::int64_t steps = 0;
  Tick tick;
  std::int64_t trials = 0;
  bool is_minimal = false;
};

struct ShrinkResult {
  ScenarioReport report;  // it has only the status, and an error if there is no summary
  std::optional<ShrinkSummary> summary;
};

/// Finds the first of the scenario's seeds that fails, and writes it as a short test into `folder`.
ShrinkResult shrink(RunRequest request, const std::filesystem::path& folder);

/// The earliest failure of a run that some moment of it shows.
std::optional<testgen::Failure> first_failure_of(const LoadedScenario& loaded, const RunResult& result);

/// Writes a test for a failure of this run, in trials of at most `budget` ticks together. Gives nothing if no
/// script shows it. Throws BadInput, Refusal and std::system_error.
std::optional<ShrinkSummary> shrink_run(const PreparedRun& prepared, const testgen::Failure& failure,
                                        const Request& request, const std::filesystem::path& file,
                                        std::int64_t budget);

}  // namespace taemu::driver
