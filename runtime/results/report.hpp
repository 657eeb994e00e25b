#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "frontend/source/diagnostic.hpp"
#include "runtime/results/directed_report.hpp"
#include "runtime/results/hardware_report.hpp"
#include "runtime/results/run_report.hpp"
#include "runtime/results/verify_report.hpp"

// All that is reported about a scenario, as plain data that needs no network to be printed.

namespace taemu {

/// The version of the JSON report.
constexpr int report_format = 1;

struct Illustration;
struct ShardResult;

/// The outcome of one command on one scenario.
struct ScenarioReport {
  std::string name;
  std::string file;
  ExitStatus status = ExitStatus::passed;
  std::optional<RunReport> run;
  std::optional<HardwareReport> hardware;
  std::optional<VerifyReport> verify;
  std::optional<GenerateReport> generate;
  std::optional<MutateReport> mutate;
  std::optional<ShrinkReport> shrink;
  std::string error;                    // why there is none of these
  std::vector<Diagnostic> diagnostics;  // the parts of `error`, if the input is its cause; or what lint found
  std::string_view command = "run";     // that made it
  std::optional<Shard> shard;
  std::shared_ptr<const ShardResult> shard_result;   // of a shard that ran, for `merge`
  std::shared_ptr<const Illustration> illustration;  // only for --html

  bool linted() const { return command == "lint"; }
  bool passed() const { return status == ExitStatus::passed; }
  /// True for a shard that found no failure. A shard can fail a campaign, but cannot pass it.
  bool undecided() const { return shard && passed(); }
};

inline ExitStatus highest_status(std::span<const ScenarioReport> batch) {
  ExitStatus highest = ExitStatus::passed;
  for (const ScenarioReport& report : batch) highest = std::max(highest, report.status);
  return highest;
}

}  // namespace taemu
