#include "model/semantics/candidates.hpp"

namespace taemu {

Candidates::Candidates(Interpreter& interpreter, const RequestTable& table)
    : interpreter_(interpreter),
      network_(interpreter.network()),
      table_(table),
      pairings_(interpreter.dependencies(), table) {}

void Candidates::refresh() {
  top_.reset();
  if (!network_.has_priorities) return;
  const Filter higher = [&](const Pairings& pairing) {
    return priority_of(network_, pairing.transition()) > top_;
  };
  for (const ProcessId owner : table_.owners()) {
    for (const Request& request : table_.of(owner)) {
      for (bool found = first(request, higher); found; found = next(higher))
        top_ = priority_of(network_, transition());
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
    if ((interpreter_.in_committed_location() && !leaves_committed(network_, transition())) ||
        (top_ && priority_of(network_, transition()) < top_) || (filter && !filter(pairings_))) {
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

}  // namespace taemu
