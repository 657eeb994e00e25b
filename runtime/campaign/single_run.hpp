#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>

#include "runtime/campaign/prepare.hpp"
#include "runtime/report/report.hpp"

namespace taemu {

/// What the command asks of a run, beside the scenario.
struct RunRequest {
  std::string name;
  std::optional<std::filesystem::path> trace_folder;  // with none, no trace is written
  bool every_cycle = false;
  bool strict = false;
  std::function<void(const Step&)> on_step;
  std::function<bool(Tick)> should_stop;
};

/// Runs the tester once, judges the run and traces it. Throws BadInput, Refusal and std::system_error.
RunReport run_scenario(const Sources& sources, const Prepared& prepared, const RunRequest& request);

}  // namespace taemu
