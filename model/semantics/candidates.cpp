#include "model/semantics/candidates.hpp"

#include <algorithm>
#include <limits>

namespace taemu {

Candidates::Candidates(Interpreter& interpreter, const RequestTable& table)
    : interpreter_(interpreter),
      network_(interpreter.network()),
      table_(table),
      pairings_(interpreter.dependencies(), table) {}

void Candidates::refresh() {
  top_.reset();
  if (!network_.has_priorities) return;
  const Filter higher = [&](const Pairings& pairing) { return priority_of(pairing.transition()) > top_; };
  for (const ProcessId owner : table_.owners()) {
    for (const Request& request : table_.of(owner)) {
      for (bool found = first(request, higher); found; found = next(higher)) top_ = priority_of(transition());
    }
  }
}

bool Candidates::first(const Request& own, const Filter& filter, const Pairings::Rotation& rotation) {
  return !network_.edges[own.edge].listens() && search(pairings_.start(own, rotation), filter);
}

bool Candidates::next(const Filter& filter) { return search(pairings_.next(), filter); }

std::vector<Transition> Candidates::list(std::size_t most) {
  std::vector<Transition> transitions;
  for (const ProcessId owner : table_.owners()) {
    for (const Request& request : table_.of(owner)) {
      for (bool found = first(request); found; found = next()) {
        transitions.push_back(transition());
        if (transitions.size() == most) return transitions;
      }
    }
  }
  return transitions;
}

bool Candidates::search(bool found, const Filter& filter) {
  while (found) {
    if (!respects_committed(transition()) || (top_ && priority_of(transition()) < top_) ||
        (filter && !filter(pairings_))) {
      found = pairings_.next_with_others();
      continue;
    }
    const Attempt attempt = pairings_.broken() ? Attempt{.broken = true} : interpreter_.attempt(transition());
    broken_ = attempt.broken;
    if (!attempt.blocker) return true;
    found = pairings_.next_after_block(attempt.blocker);
  }
  return false;
}

bool Candidates::respects_committed(const Transition& transition) const {
  return !interpreter_.in_committed_location() ||
         std::any_of(transition.edges.begin(), transition.edges.end(), [&](EdgeId edge) {
           return network_.source_of(network_.edges[edge]).kind == Location::Kind::committed;
         });
}

Candidates::Priority Candidates::priority_of(const Transition& transition) const {
  Priority priority{transition.channel ? network_.cells[transition.channel].priority : 0,
                    std::numeric_limits<std::int32_t>::min()};
  for (const EdgeId edge : transition.edges) {
    priority.second = std::max(priority.second, network_.processes[network_.edges[edge].process].priority);
  }
  return priority;
}

}  // namespace taemu
