#pragma once

#include <filesystem>
#include <optional>

#include "runtime/driver/run.hpp"
#include "runtime/testgen/failure.hpp"

namespace taemu::driver {

struct LoadedScenario;
struct PreparedRun;

/// Finds the first of the scenario's seeds that fails, and writes it as a short test into `folder`.
ScenarioReport shrink(RunRequest request, const std::filesystem::path& folder);

/// The earliest failure of a run that some moment of it shows.
std::optional<testgen::Failure> first_failure_of(const LoadedScenario& loaded, const RunResult& result);

/// Writes a test for a failure of this run, in trials of at most `budget` ticks together. Gives nothing if no
/// script shows it. Throws BadInput, Refusal and std::system_error.
std::optional<ShrinkReport> shrink_run(const PreparedRun& prepared, const testgen::Failure& failure,
                                       const Request& request, const std::filesystem::path& file,
                                       std::int64_t budget);

}  // namespace taemu::driver
