#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "frontend/scenario/enum_names.hpp"
#include "runtime/results/run_result.hpp"

// The rules by which a query and a run pass or fail.

namespace taemu {

/// An exhaustive verdict, and who gave it.
struct Reference {
  Verdict verdict{};
  ReferenceSource source{};

  bool operator==(const Reference&) const = default;
};

/// A query, and what is asked of it.
struct Requirement {
  Query query;
  std::string name;  // may be empty
  Verdict expect = Verdict::satisfied;
  bool listed = false;  // under the scenario's `queries` key
  std::optional<Reference> reference;
  std::string error;                     // why one of the model's own queries could not be read
  std::optional<ReferenceSource> stale;  // whose saved verdict the checker refutes
  std::string show;                      // the command that shows the checker's witness, if it has one
  bool trusts_stored = false;            // `--reference model`: a stored result puts it to the test

  const std::string& title() const { return name.empty() ? query.formula : name; }
};

std::vector<Query> queries_of(std::span<const Requirement> requirements);

/// How the verdict that the runs showed compares with the reference.
enum class Status : std::uint8_t { confirmed, contradicted, consistent, missed, unchecked, unsupported };

constexpr auto enum_names(Status /*kind*/) {
  return string_array("confirmed", "contradicted", "consistent", "missed", "unchecked", "unsupported");
}

/// What speaks against a query.
enum class FailureReason : std::uint8_t {
  none,
  // These fail every query.
  error,
  contradicted,
  observed_opposite,
  reference_opposite,
  refuted,    // the log agrees with what is expected, but the checker does not
  undecided,  // with devices, only some of the states that explain the pins have a witness
  // The query was not put to the test. These fail a listed query, and every query of a strict run.
  unsupported,
  no_witness,
  no_reference,
  never_met,
  cut_short,  // by a fault, in a run with devices
};

/// True if a query that fails for this reason could still pass after more runs.
constexpr bool more_runs_may_lift(FailureReason reason) {
  return reason == FailureReason::no_witness || reason == FailureReason::never_met ||
         reason == FailureReason::cut_short;
}

/// Whether a query passes, and why.
struct Judgement {
  std::optional<Verdict> observed;  // empty where the reports say `open`
  Status status = Status::unchecked;
  FailureReason reason = FailureReason::none;
  bool passed = true;
};

/// The verdict that a witness of this query proves; nothing for a query that has no witnesses.
std::optional<Verdict> verdict_of_witness(const Query& query);

Judgement judge_query(const Requirement& requirement, const Observation& observation, bool strict);

/// The settings that decide what fails a run.
struct RunRules {
  std::optional<Fault::Kind> expect_fault;
  std::optional<std::int64_t> max_slips;
  bool strict = false;
  bool allows_untested = false;
  bool allows_undecided = false;
  bool allows_errors = false;  // that some run of the model reaches

  bool expects(const Fault& fault) const { return fault.kind == expect_fault; }
  bool rejects(const auto& warnings) const { return strict && !warnings.empty(); }
};

/// What fails a run, apart from its queries.
enum class RunFailure : std::uint8_t {
  unfinished,
  fault,
  missing_fault,
  slips,
  warnings,
  vacuous,
  replay,
  untested,
  reachable_error,
  undecided
};

constexpr auto enum_names(RunFailure /*kind*/) {
  return string_array("unfinished", "fault", "missing_fault", "slips", "warnings", "vacuous", "replay",
                      "untested", "reachable_error", "undecided");
}

/// True for a query that has passed although neither the run nor a reference supports it.
bool is_undecided(const Requirement& requirement, const Judgement& judgement);

/// Gives the failures of one run. `has_moved` says that the model or a device did anything; a stimulus alone
/// does not count.
std::vector<RunFailure> judge_run(const RunResult& result, const RunRules& rules, bool has_moved);

}  // namespace taemu
