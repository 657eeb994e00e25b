#include "model/symbolic/algorithms/query_algorithm.hpp"

#include <algorithm>
#include <iterator>

#include "model/network/text.hpp"

namespace taemu::symbolic {
namespace {

/// The nodes before the first random depth-first search. Until then, a witness is a shortest one.
constexpr std::int64_t nodes_before_random_dfs = 8000;

}  // namespace

void QueryAlgorithm::add_to(QueryBounds& query_bounds) const {
  query_bounds.exact = query_bounds.exact || needs_exact_;
  extend_query_bounds(query_bounds);
}

void QueryAlgorithm::fail(Exploration& exploration, const EvaluationError& error) {
  if (!exploration.preserves_paths()) return refine(exploration);
  abandon(text_of(exploration.network(), error), exploration.space().budget().states());
  answer_.is_error = true;
}

template <class Work>
bool QueryAlgorithm::for_each_open(Exploration& exploration, std::span<QueryAlgorithm* const> group,
                                   const Work& work) {
  bool any_open = false;
  for (QueryAlgorithm* algorithm : group) {
    try {
      if (algorithm->status_ == Status::open) work(*algorithm);
    } catch (const EvaluationError& error) {
      algorithm->fail(exploration, error);
    }
    any_open = any_open || algorithm->status_ == Status::open;
  }
  return any_open;
}

bool QueryAlgorithm::examine_all(Exploration& exploration, std::span<QueryAlgorithm* const> group,
                                 ReachabilitySearch& search) {
  return for_each_open(exploration, group, [&](QueryAlgorithm& algorithm) {
    exploration.space().graph().enter(search.node().state);
    algorithm.examine(exploration, search);
  });
}

void QueryAlgorithm::run_random_dfs(Exploration& exploration, std::span<QueryAlgorithm* const> group,
                                    std::int64_t nodes) {
  std::vector<QueryAlgorithm*> accepting;
  std::copy_if(group.begin(), group.end(), std::back_inserter(accepting),
               [](QueryAlgorithm* one) { return one->accepts_random_dfs(); });
  Budget& budget = exploration.space().budget();
  const std::int64_t states = budget.states();
  ReachabilitySearch search(exploration.space());
  search.use_random_dfs(nodes);
  while (search.node_count() < nodes && search.next() && examine_all(exploration, accepting, search))
    continue;
  budget.hold_states(states - budget.states());
}

void QueryAlgorithm::explore(Exploration& exploration, std::span<QueryAlgorithm* const> group) {
  for (QueryAlgorithm* algorithm : group) {
    algorithm->status_ = Status::open;
    algorithm->answer_ = {};
    algorithm->unconfirmed_ = 0;
  }
  if (!for_each_open(exploration, group, [&](QueryAlgorithm& algorithm) { algorithm.begin(exploration); }))
    return;

  QueryAlgorithm& leader = *group.front();
  ReachabilitySearch search = leader.make_search(exploration.space());
  if (exploration.uses_hulls()) search.use_hulls();
  const PathBuilder build_path = [&] { return search.path_to(search.position()).moves; };
  std::int64_t next_random_dfs = nodes_before_random_dfs;
  try {
    while (search.next()) {
      if (search.has_errors()) exploration.note_errors(search.here(), build_path);
      if (search.node_count() >= next_random_dfs) {
        run_random_dfs(exploration, group, nodes_before_random_dfs / 2 + next_random_dfs / 16);
        next_random_dfs *= 4;
      }
      if (!examine_all(exploration, group, search) || exploration.switches_abstraction(search)) return;
    }
  } catch (const EvaluationError& error) {
    // Only a search that the leader made for itself evaluates predicates.
    leader.fail(exploration, error);
  }
  for_each_open(exploration, group,
                [&](QueryAlgorithm& algorithm) { algorithm.conclude(exploration, search); });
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
