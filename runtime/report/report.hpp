#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "frontend/diagnostics/diagnostic.hpp"
#include "runtime/verdicts/verdicts.hpp"

// All that is told about a scenario, as plain data that needs no network to be printed.

namespace taemu {

enum class ExitStatus : std::uint8_t { passed, failed, bad_input, broken };

/// One transition, for a person to read.
struct StepText {
  Tick tick;
  std::string channel;  // empty for an internal edge
  std::vector<std::string> edges;
};

struct QueryReport {
  Requirement requirement;
  Observation observation;
  Judgement judgement;
  bool monitor_misses = false;  // it has a witness that its bit in the hardware does not show
  std::vector<StepText> lead_up;

  const std::string& error() const {
    return requirement.error.empty() ? observation.error : requirement.error;
  }
};

struct FaultReport {
  Fault fault;
  bool expected = false;
  std::vector<StepText> lead_up;
};

struct TraceReport {
  std::string vcd;
  std::string view;
  Tick from;
  Tick to;                      // the first tick after the window
  bool around_failure = false;  // the window was moved to the first failure
};

template <class Value>
using Named = std::vector<std::pair<std::string, Value>>;

struct FinalState {
  Named<std::string> locations;
  Named<std::int64_t> variables;
  Named<std::int64_t> clocks;  // in ticks
};

/// What was run, and how.
struct RunSetup {
  std::string model;
  Named<std::int64_t> constants;  // the overridden ones
  std::int64_t hertz = 0;
  std::int64_t divider = 0;
  bool auto_divider = false;
  std::int64_t resolution = 1;
  Timers timers = Timers::wide;
  Policy policy = Policy::eager;
  Named<Policy> policy_rules;
  std::uint64_t seed = 1;
  std::int64_t ticks = 0;  // that were asked for
  RunRules rules;
};

struct RunReport {
  RunSetup setup;
  bool finished = true;
  std::int64_t ticks = 0;
  std::int64_t transitions = 0;
  std::int64_t min_divider = 0;
  std::int64_t slips = 0;
  std::optional<Tick> first_slip;
  std::vector<QueryReport> queries;
  std::vector<FaultReport> faults;
  std::vector<RunFailure> failures;
  std::vector<std::string> warnings;
  std::vector<std::string> notes;  // worth knowing, but never a reason to fail
  std::optional<TraceReport> trace;
  FinalState final;

  bool passed() const { return failures.empty() && failed_queries() == 0; }
  std::int64_t failed_queries() const {
    return std::count_if(queries.begin(), queries.end(),
                         [](const QueryReport& query) { return !query.judgement.passed; });
  }
};

struct ScenarioReport {
  std::string name;
  std::string file;
  ExitStatus status = ExitStatus::passed;
  std::optional<RunReport> run;
  std::string error;                    // why there is no run
  std::vector<Diagnostic> diagnostics;  // the parts of `error`, if the input is its cause; or what lint found
  bool linted = false;                  // it tells of `taemu lint`, and so has no run

  bool passed() const { return status == ExitStatus::passed; }
};

inline ExitStatus highest_status(std::span<const ScenarioReport> batch) {
  ExitStatus highest = ExitStatus::passed;
  for (const ScenarioReport& report : batch) highest = std::max(highest, report.status);
  return highest;
}

}  // namespace taemu
