#include "model/symbolic/graph/symbolic_transition.hpp"

#include <algorithm>

namespace taemu::symbolic {

Constraints SymbolicTransition::enabling() const {
  Constraints all = guard;
  for (const Constraint& limit : delay.limits) all.push_back(before_resets(limit, resets));
  return all;
}

std::int64_t SymbolicTransition::bytes() const {
  constexpr std::size_t overhead = 100;
  return 3 * static_cast<std::int64_t>(
                 overhead + sizeof(SymbolicTransition) + transition.edges.size() * sizeof(EdgeId) +
                 (guard.size() + resets.size() + delay.limits.size()) * sizeof(Constraint));
}

SymbolicTransition& SymbolicTransitions::add() {
  if (count_ == moves_.size()) moves_.emplace_back();
  SymbolicTransition& move = moves_[count_++];
  move.transition.edges.clear();
  move.transition.channel = {};
  move.is_delay = move.delay.waits = move.delay.ignores_urgency = false;
  move.guard.clear();
  move.resets.clear();
  move.delay.limits.clear();
  move.delay.stopped.clear();
  move.error.reset();
  return move;
}

SymbolicTransition& SymbolicTransitions::repeat(std::size_t position) {
  SymbolicTransition& copy = add();
  return copy = moves_[position];
}

void SymbolicTransitions::drop_first(std::size_t position) {
  for (std::size_t i = position; position > 0 && i < count_; ++i) std::swap(moves_[i - position], moves_[i]);
  count_ -= position;
}

bool SymbolicTransitions::has_errors() const {
  return std::any_of(begin(), end(), [](const SymbolicTransition& move) { return move.error.has_value(); });
}

Constraint before_resets(Constraint after, std::span<const Reset> resets) {
  for (const Reset& reset : resets) {
    if (reset.clock == after.plus) after = {0, after.minus, after.bound - below(reset.value)};
    if (reset.clock == after.minus) after = {after.plus, 0, after.bound + below(reset.value)};
  }
  return after;
}

void exclude(std::vector<Constraints>& alternatives, std::span<const Constraint> cut, const Zone& zone) {
  std::vector<Constraints> rest;
  for (Constraints& alternative : alternatives) {
    Zone part = zone;
    if (!part.constrain(alternative)) continue;
    if (Zone common = part; !common.constrain(cut)) {
      rest.push_back(std::move(alternative));
      continue;
    }
    for (const Constraint& side : cut) {
      if (!part.implies(side)) rest.emplace_back(alternative).push_back(side.negated());
      alternative.push_back(side);
      part.constrain(side);
    }
  }
  alternatives = std::move(rest);
}

}  // namespace taemu::symbolic
