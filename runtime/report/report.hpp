#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "frontend/diagnostics/diagnostic.hpp"
#include "runtime/synth/synth.hpp"
#include "runtime/verdicts/verdicts.hpp"

// All that is told about a scenario, as plain data that needs no network to be printed.

namespace taemu {

enum class ExitStatus : std::uint8_t { passed, failed, bad_input, broken };

enum class Command : std::uint8_t { run, lint, exporting, cosim, synth };

constexpr auto words_of(Command /*kind*/) { return words("run", "lint", "export", "cosim", "synth"); }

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
  Engine engine = Engine::systemc;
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

struct MonitorReport {
  std::string title;
  std::string formula;
  std::optional<std::int64_t> bit;  // in the `monitors` port
  std::string why_none;
};

struct ExportReport {
  std::string to;
  std::string folder;
  std::vector<std::string> files;
};

struct SignalDifference {
  std::string signal;
  std::string meaning;
  std::string emulator;
  std::string exported;
};

struct CosimReport {
  std::string simulator;
  // Each of these three is empty if there is none.
  std::string from;
  std::string folder;
  std::string waveform;
  bool finished = true;
  std::int64_t cycles = 0;  // that agreed; so also the first that differs
  std::int64_t signals = 0;
  std::int64_t transitions = 0;
  std::vector<Fault> faults;
  std::vector<SignalDifference> differences;
};

struct SynthReport {
  std::string folder;
  SynthResult result;
};

/// What `export`, `cosim` or `synth` did.
struct HardwareReport {
  RunSetup setup;
  bool readback = true;
  std::vector<MonitorReport> monitors;  // one for each query
  std::vector<std::string> warnings;
  std::vector<std::string> notes;
  std::variant<ExportReport, CosimReport, SynthReport> work;

  /// Flat XTA is a model again, so it has no clock, policy or monitors.
  bool is_circuit() const {
    const auto* exported = std::get_if<ExportReport>(&work);
    return exported == nullptr || exported->to != "xta";
  }

  bool passed() const {
    if (setup.rules.strict && !warnings.empty()) return false;
    if (const auto* cosim = std::get_if<CosimReport>(&work))
      return cosim->finished && cosim->differences.empty();
    const auto* synth = std::get_if<SynthReport>(&work);
    if (synth == nullptr) return true;
    const SynthResult& result = synth->result;
    return result.finished && result.misfit.empty() &&
           (!result.timing || result.timing->max_hertz >= setup.hertz);
  }
};

struct ScenarioReport {
  std::string name;
  std::string file;
  ExitStatus status = ExitStatus::passed;
  std::optional<RunReport> run;
  std::optional<HardwareReport> hardware;
  std::string error;                    // why there is neither
  std::vector<Diagnostic> diagnostics;  // the parts of `error`, if the input is its cause; or what lint found
  Command command = Command::run;

  bool linted() const { return command == Command::lint; }
  bool passed() const { return status == ExitStatus::passed; }
};

inline ExitStatus highest_status(std::span<const ScenarioReport> batch) {
  ExitStatus highest = ExitStatus::passed;
  for (const ScenarioReport& report : batch) highest = std::max(highest, report.status);
  return highest;
}

}  // namespace taemu
