// The offers that a test's script makes.

#include <algorithm>

#include "model/tester/offers.hpp"

namespace taemu {

bool Offers::offer_test_steps(Tick now) {
  test_->start_round(now);
  if (!test_->is_due() && delay_allowed()) return false;
  bool is_its_turn = false;
  for (const TestScript::Line* line : test_->takes()) {
    const EdgeId leader = line->edges.front();
    const ProcessId owner = plan_.network.edges[leader].process;
    if (plan_.network.edges[leader].listens() ||
        std::ranges::count(std::span(offers_.data(), count_), owner, &Offer::owner) > 0)
      continue;
    // A step that cannot wait for its time comes early.
    if (!find_with(leader, *line)) {
      is_its_turn |= (test_->is_due() || holds_time(owner)) && awaits_checker(leader);
    } else if (test_->is_due() || moves_holder(candidates_.transition())) {
      offer(owner);
      offers_[count_ - 1].is_test_step = true;
      is_its_turn = true;
    }
  }
  return is_its_turn;
}

void Offers::choose_listeners() {
  for (const TestScript::Line* line : test_->takes()) {
    if (!plan_.network.edges[line->edges.front()].listens()) continue;
    for (Offer& made : std::span(offers_.data(), count_)) {
      if (!find_with(made.transition.edges.front(), *line)) continue;
      made.transition = candidates_.transition();
      made.broken = candidates_.broken();
    }
  }
}

bool Offers::find_with(EdgeId leader, const TestScript::Line& line) {
  const Request* request = request_for(leader);
  if (request == nullptr) return false;
  for (bool found = candidates_.first(*request); found; found = candidates_.next()) {
    if (line.is_part_of(candidates_.transition())) return true;
  }
  return false;
}

bool Offers::awaits_checker(EdgeId edge) const {
  const Wiring& wiring = plan_.settings.wiring;
  if (!wiring.in_flight || interpreter_.state().value(wiring.in_flight) == 0) return false;
  const Request* request = request_for(edge);
  return request != nullptr && std::ranges::count(wiring.proxies, request->channel, &InputProxy::channel) > 0;
}

}  // namespace taemu
