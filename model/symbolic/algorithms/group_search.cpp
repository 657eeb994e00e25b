#include "model/symbolic/algorithms/group_search.hpp"

#include <algorithm>
#include <iterator>
#include <new>

#include "model/network/text.hpp"

namespace taemu::symbolic {

std::int64_t GroupSearch::run(std::int64_t turn, std::int64_t most) {
  Budget& budget = context_.budget;
  budget.allow_only(most);
  const std::int64_t before = budget.work();
  try {
    while (!is_done() && budget.work() - before <= turn) step();
  } catch (const LimitReached& limit) {
    abandon(limit.what());
  } catch (const Refusal& refusal) {
    abandon(text_of(context_.network, refusal));
  } catch (const std::bad_alloc&) {
    abandon("the search ran out of memory");
  }
  return std::min(most, budget.work() - before);
}

std::int64_t GroupSearch::bytes() const {
  // The budget counts only what grows, and not the tables and the code of a graph.
  constexpr std::int64_t bytes_per_part = 200;
  const Network& network = context_.network;
  return context_.budget.bytes() + bytes_per_part * (std::ssize(network.expressions) +
                                                     std::ssize(network.edges) + std::ssize(network.cells));
}

void GroupSearch::step() {
  const auto conclude = [&](QueryAlgorithm& one) { one.conclude(pass_->exploration, pass_->search); };
  try {
    if (!pass_ ? begin_pass() : pass_->has_nodes ? examine_next() : for_each_open(group_, conclude)) return;
    if (pass_->exploration.uses_hulls()) hulls_.stage = ConvexHullAttempt::Stage::over;
  } catch (const BoundExceeded&) {
    // The assumed bounds have been raised, and the open queries start again.
  }
  end_pass();
}

bool GroupSearch::begin_pass() {
  QueryBounds query_bounds{.symmetric_sets = group_.front().symmetric_sets};
  Footprint all;
  for (const Member& member : group_) {
    member.algorithm->reopen();
    member.algorithm->add_to(query_bounds);
    all.add({.reads = member.observed});
  }
  all.tidy();
  query_bounds.dead_variables = &dead_variables_.emplace(flow_, all.reads, context_.budget);
  pass_ = std::make_unique<Pass>(context_, query_bounds, hulls_, *group_.front().algorithm);
  if (pass_->exploration.uses_hulls()) pass_->search.use_hulls();
  return for_each_open(group_, [&](QueryAlgorithm& one) { one.begin(pass_->exploration, pass_->search); });
}

bool GroupSearch::examine_next() {
  Exploration& exploration = pass_->exploration;
  ReachabilitySearch& search = pass_->search;
  try {
    pass_->has_nodes = search.next();
    if (!pass_->has_nodes) return true;
    if (search.has_errors())
      exploration.note_errors(search.here(), [&] { return search.path_to(search.position()).moves; });
  } catch (const EvaluationError& error) {
    // Only a search that the leader made for itself evaluates predicates.
    group_.front().algorithm->fail(exploration, error);
    return false;
  }
  if (search.node_count() >= pass_->next_random_dfs) {
    constexpr std::int64_t least_nodes = 4000;
    run_random_dfs(least_nodes + pass_->next_random_dfs / 16);
    pass_->next_random_dfs *= 4;
  }
  return examine(group_, search) && !exploration.switches_abstraction(search);
}

void GroupSearch::end_pass() {
  for (const Member& member : group_) member.algorithm->release();
  pass_.reset();
  dead_variables_.reset();
  std::erase_if(group_,
                [](const Member& one) { return one.algorithm->status() == QueryAlgorithm::Status::settled; });
}

void GroupSearch::abandon(const std::string& reason) {
  for (const Member& member : group_) {
    if (member.algorithm->status() != QueryAlgorithm::Status::settled)
      member.algorithm->abandon(reason, context_.budget.states());
  }
  end_pass();
}

template <class Work>
bool GroupSearch::for_each_open(const Group& group, const Work& work) {
  bool any_open = false;
  for (const Member& member : group) {
    try {
      if (member.algorithm->status() == QueryAlgorithm::Status::open) work(*member.algorithm);
    } catch (const EvaluationError& error) {
      member.algorithm->fail(pass_->exploration, error);
    }
    any_open = any_open || member.algorithm->status() == QueryAlgorithm::Status::open;
  }
  return any_open;
}

bool GroupSearch::examine(const Group& group, ReachabilitySearch& search) {
  return for_each_open(group, [&](QueryAlgorithm& algorithm) {
    pass_->exploration.space().graph().enter(search.node().state);
    algorithm.examine(pass_->exploration, search);
  });
}

void GroupSearch::run_random_dfs(std::int64_t nodes) {
  Group accepting;
  std::copy_if(group_.begin(), group_.end(), std::back_inserter(accepting),
               [](const Member& one) { return one.algorithm->accepts_random_dfs(); });
  if (accepting.empty()) return;
  Budget& budget = context_.budget;
  const std::int64_t states = budget.states();
  ReachabilitySearch search(pass_->exploration.space());
  search.use_random_dfs(nodes);
  while (search.node_count() < nodes && search.next() && examine(accepting, search)) continue;
  budget.hold_states(states - budget.states());
}

}  // namespace taemu::symbolic
