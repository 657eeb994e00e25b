#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "runtime/campaign/prepare.hpp"
#include "runtime/campaign/tally.hpp"
#include "runtime/campaign/window.hpp"

namespace taemu {

class Trace;

/// What the command asks of a run, beside the scenario.
struct RunRequest {
  std::string name;
  std::optional<std::filesystem::path> trace_folder;  // with none, no trace is written
  bool every_cycle = false;
  bool strict = false;
  std::function<void(const Step&)> on_step;
  std::function<bool(Tick)> should_stop;
  std::string file;                 // as it was named
  std::vector<Override> overrides;  // as they were given

  // Only campaigns read these.
  std::optional<Shard> shard;
  Crew crew;
  /// Hears what depends on this machine and not on the runs, and so stays out of the report.
  std::function<void(const std::string&)> on_aside;

  bool overrides_option(std::string_view option) const {
    return std::any_of(overrides.begin(), overrides.end(),
                       [&](const Override& given) { return given.option == option; });
  }
};

/// A scenario that is ready to run.
struct Bench {
  const Sources& sources;
  const Prepared& prepared;
  Emulator& emulator;
  RunOptions options;
};

/// Opens the trace that the scenario and the request ask for, with a title for each of the emulator's
/// queries. The request must outlive it. Throws BadInput and std::system_error.
std::unique_ptr<Trace> make_trace(const Sources& sources, const Scenario& scenario, const Emulator& emulator,
                                  std::span<const std::string> titles, const RunRequest& request,
                                  std::int64_t divider, Window window);

/// Runs the tester once and traces it. The outline is that of a single run, so this is run 0 of the tally.
/// Throws BadInput, Refusal and std::system_error.
Tally run_once(const Bench& bench, const Outline& outline, const RunRequest& request);

/// Throws the BadInput that tracing a run would.
void check_trace(const Bench& bench);

}  // namespace taemu
