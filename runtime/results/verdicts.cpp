#include "runtime/results/verdicts.hpp"

#include <algorithm>

namespace taemu {
namespace {

template <class Form>
bool is(const Query& query) {
  return std::holds_alternative<Form>(query.form);
}

Status status_of(const Requirement& requirement, std::optional<Verdict> observed) {
  if (!requirement.error.empty()) return Status::unchecked;
  if (is<Unsupported>(requirement.query)) return Status::unsupported;
  if (!requirement.reference) return Status::unchecked;
  const Verdict reference = requirement.reference->verdict;
  if (observed) return observed == reference ? Status::confirmed : Status::contradicted;
  return verdict_of_witness(requirement.query) == reference ? Status::missed : Status::consistent;
}

/// Why a query that nothing refutes was not put to the test.
FailureReason lack_of_evidence(const Requirement& requirement, const Observation& observation,
                               bool is_required) {
  const Query& query = requirement.query;
  if (is<Unsupported>(query)) return FailureReason::unsupported;
  if (is<Liveness>(query)) {
    // Nothing ties a stored result to the model's present text.
    const std::optional<Reference>& reference = requirement.reference;
    const bool counts = reference && (reference->source != ReferenceSource::model ||
                                      requirement.trusts_stored || !is_required);
    return counts ? FailureReason::none : FailureReason::no_reference;
  }
  if (observation.witness) return FailureReason::none;
  if (verdict_of_witness(query) == requirement.expect) return FailureReason::no_witness;
  if (observation.cut_short) return FailureReason::cut_short;
  if (is<Deadline>(query) && observation.deadline.met == 0) return FailureReason::never_met;
  return FailureReason::none;
}

FailureReason refutation(const Requirement& requirement, const Observation& observation,
                         const Judgement& facts) {
  if (!requirement.error.empty() || !observation.error.empty()) return FailureReason::error;
  if (facts.status == Status::contradicted) return FailureReason::contradicted;
  if (facts.observed && facts.observed != requirement.expect) return FailureReason::observed_opposite;
  if (requirement.reference && requirement.reference->verdict != requirement.expect)
    return FailureReason::reference_opposite;
  if (requirement.stale && requirement.stale == requirement.reference.value_or(Reference{}).source)
    return FailureReason::refuted;
  // An `E<>` that is to be satisfied only lacks its witness.
  const bool is_wanted =
      verdict_of_witness(requirement.query) == Verdict::satisfied && requirement.expect == Verdict::satisfied;
  if (!observation.undecided.empty() && !observation.witness && !is_wanted) return FailureReason::undecided;
  return FailureReason::none;
}

}  // namespace

std::vector<Query> queries_of(std::span<const Requirement> requirements) {
  std::vector<Query> queries;
  for (const Requirement& requirement : requirements) queries.push_back(requirement.query);
  return queries;
}

std::optional<Verdict> verdict_of_witness(const Query& query) {
  if (const auto* reachability = std::get_if<Reachability>(&query.form))
    return reachability->universal ? Verdict::violated : Verdict::satisfied;
  if (const auto* liveness = std::get_if<Liveness>(&query.form))
    return liveness->kind == Liveness::Kind::possibly_always ? Verdict::satisfied : Verdict::violated;
  if (is<Deadline>(query)) return Verdict::violated;
  return std::nullopt;
}

Judgement judge_query(const Requirement& requirement, const Observation& observation, bool strict) {
  Judgement judgement;
  if (observation.witness) judgement.observed = verdict_of_witness(requirement.query);
  judgement.status = status_of(requirement, judgement.observed);
  judgement.reason = refutation(requirement, observation, judgement);
  judgement.passed = judgement.reason == FailureReason::none;
  if (!judgement.passed) return judgement;
  const bool is_required = requirement.listed || strict;
  judgement.reason = lack_of_evidence(requirement, observation, is_required);
  judgement.passed = judgement.reason == FailureReason::none || !is_required;
  return judgement;
}

bool is_undecided(const Requirement& requirement, const Judgement& judgement) {
  return judgement.passed && judgement.reason != FailureReason::none && !requirement.reference;
}

std::vector<RunFailure> judge_run(const RunResult& result, const RunRules& rules, bool has_moved) {
  const auto expected = std::count_if(result.faults.begin(), result.faults.end(),
                                      [&](const RaisedFault& raised) { return rules.expects(raised.fault); });
  const std::int64_t allowed_slips = rules.strict ? 0 : rules.max_slips.value_or(result.slips);
  const bool idle = result.finished && result.faults.empty() && !has_moved;

  std::vector<RunFailure> failures;
  if (!result.finished) failures.push_back(RunFailure::unfinished);
  if (expected < std::ssize(result.faults)) failures.push_back(RunFailure::fault);
  if (rules.expect_fault && expected == 0) failures.push_back(RunFailure::missing_fault);
  if (result.slips > allowed_slips) failures.push_back(RunFailure::slips);
  if (rules.rejects(result.warnings)) failures.push_back(RunFailure::warnings);
  if (result.has_met_error && !rules.allows_errors) failures.push_back(RunFailure::reachable_error);
  if (idle && !(result.observations.empty() && result.ports.empty())) failures.push_back(RunFailure::vacuous);
  return failures;
}

}  // namespace taemu
