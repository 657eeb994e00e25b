#include "runtime/engines/audit.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "model/network/estimate.hpp"
#include "model/network/text.hpp"
#include "model/tester/diagnosis.hpp"

namespace taemu {
namespace {

/// Of the ways to choose the listeners' edges in a broadcast, so many are tried.
constexpr int broadcast_choices = 64;

bool may_fail(const Network& network, const Location& location) {
  return !location.rates.empty() || estimate(network, location.invariant).may_fail;
}

}  // namespace

Audit::Audit(Interpreter& interpreter)
    : interpreter_(interpreter),
      network_(interpreter.network()),
      fallible_(network_.edges.size()),
      granted_(fallible_),
      warned_(fallible_) {
  const bool fragile_invariant =
      std::any_of(network_.processes.begin(), network_.processes.end(), [&](const Process& process) {
        return std::any_of(process.locations.begin(), process.locations.end(),
                           [&](const Location& location) { return may_fail(network_, location); });
      });
  for (const EdgeId id : network_.edges.ids()) {
    const Edge& edge = network_.edges[id];
    fallible_.assign(id, estimate(network_, edge.update).may_fail ||
                             may_fail(network_, network_.target_of(edge)) ||
                             (edge.update && fragile_invariant));
  }
}

void Audit::check(Arbiter& arbiter) {
  Offers& offers = arbiter.offers();
  const RequestTable& table = offers.requests();
  if (fallible_.empty() && table.with_broken_request().empty()) return;
  mark_grants(arbiter.decision(), true);
  for (const ProcessId process : table.with_broken_request()) {
    for (const Request& request : table.of(process)) {
      if (!request.broken || granted_.contains(request.edge) || warned_.contains(request.edge)) continue;
      warned_.insert(request.edge);
      warn(interpreter_.error_in(request.edge).value(), request.edge);
    }
  }
  for (const ProcessId owner : table.owners()) {
    for (const Request& request : table.of(owner)) check_candidates(offers.candidates(), request);
  }
  mark_grants(arbiter.decision(), false);
}

void Audit::mark_grants(const Decision& decision, bool granted) {
  for (const Bid* grant : decision.grants) {
    for (const EdgeId edge : grant->transition.edges) granted_.assign(edge, granted);
  }
}

bool Audit::is_granted(const Transition& transition) const {
  return std::all_of(transition.edges.begin(), transition.edges.end(),
                     [&](EdgeId edge) { return granted_.contains(edge); });
}

void Audit::check_candidates(Candidates& candidates, const Request& request) {
  if (warned_.contains(request.edge) || (!request.channel && !fallible_.contains(request.edge))) return;
  const Candidates::Filter suspect = [&](const Pairings& pairing) {
    const std::vector<EdgeId>& edges = pairing.transition().edges;
    // A broadcast's other choices may hold a fallible edge where this one does not.
    return pairing.has_other_choices() ||
           (std::any_of(edges.begin(), edges.end(), [&](EdgeId edge) { return fallible_.contains(edge); }) &&
            !is_granted(pairing.transition()));
  };
  const bool broadcast = request.channel && network_.type_of(request.channel).broadcast;
  int tried = 0;
  for (bool found = candidates.first(request, suspect); found; found = candidates.next(suspect)) {
    if (candidates.broken() && !is_granted(candidates.transition())) {
      warn(interpreter_.error_in(candidates.transition()).value(), request.edge);
    }
    if (broadcast && ++tried == broadcast_choices) return;
  }
}

void Audit::warn(const EvaluationError& error, EdgeId edge) {
  if (!places_.insert(error.origin).second) return;
  warnings_.push_back(fmt::format(
      "{}, on {} at tick {}. The tester did not take that edge then, but UPPAAL would abort",
      text_of(network_, error), text_of(network_, edge), tick_from(interpreter_.state().now).count));
}

}  // namespace taemu
