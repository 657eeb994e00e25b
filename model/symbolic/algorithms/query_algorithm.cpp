#include "model/symbolic/algorithms/query_algorithm.hpp"

#include "model/network/text.hpp"

namespace taemu::symbolic {

void QueryAlgorithm::add_to(QueryBounds& query_bounds) const {
  query_bounds.exact = query_bounds.exact || needs_exact_;
  extend_query_bounds(query_bounds);
}

void QueryAlgorithm::fail(Exploration& exploration, const EvaluationError& error) {
  if (!exploration.preserves_paths()) return refine(exploration);
  abandon(text_of(exploration.network(), error), exploration.space().budget().states());
  answer_.is_error = true;
}

void QueryAlgorithm::reopen() {
  status_ = Status::open;
  answer_ = {};
  unconfirmed_ = 0;
}

void QueryAlgorithm::try_witness(Exploration& exploration, const CandidateWitness& path,
                                 std::span<const Zone> parts, Verdict verdict) {
  if (parts.empty()) answer_.witness = exploration.concretise(path);
  for (const Zone& part : parts) {
    if (!answer_.witness)
      answer_.witness = exploration.concretise(CandidateWitness(path).end_in(part.constraints()));
  }
  return answer_.witness ? settle(exploration, verdict) : note_unconfirmed(exploration);
}

void QueryAlgorithm::note_unconfirmed(Exploration& exploration) {
  constexpr int max_unconfirmed = 100;
  if (!exploration.is_exact()) return refine(exploration);
  if (++unconfirmed_ == max_unconfirmed) abandon(approximation_reason, exploration.space().budget().states());
}

void QueryAlgorithm::settle_without_witness(Exploration& exploration, Verdict verdict) {
  const std::int64_t states = exploration.space().budget().states();
  if (exploration.errors() == Exploration::Errors::reached)
    return abandon("the model reaches an evaluation error, and has no meaning past it", states);
  if (exploration.errors() == Exploration::Errors::none)
    return unconfirmed_ > 0 ? abandon(approximation_reason, states) : settle(exploration, verdict);
  if (!exploration.is_exact()) return refine(exploration);
  abandon("the zones hold an evaluation error that could be neither reached nor ruled out", states);
}

void QueryAlgorithm::settle(Exploration& exploration, Verdict verdict) {
  status_ = Status::settled;
  answer_.verdict = verdict;
  answer_.states = exploration.space().budget().states();
}

void QueryAlgorithm::abandon(std::string reason, std::int64_t states) {
  status_ = Status::settled;
  answer_ = {.reason_unknown = std::move(reason), .states = states};
}

void QueryAlgorithm::refine(const Exploration& exploration) {
  ask_again();
  needs_exact_ = needs_exact_ || !exploration.uses_hulls();
}

}  // namespace taemu::symbolic
