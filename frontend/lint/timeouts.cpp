#include <algorithm>

#include <fmt/format.h>

#include "frontend/lint/checks.hpp"
#include "model/network/text.hpp"
#include "model/network/time.hpp"
#include "model/network/walk.hpp"

// A monitor's timeout that a late synchronisation can take the place of.

namespace taemu::checks {
namespace {

constexpr std::size_t max_timeouts = 8;  // in one location

/// A lower bound on a clock, on an edge that waits for nothing else.
struct Timeout {
  EdgeId edge;
  ExprId comparison;
  ClockBound bound;
};

bool is_dead_end(const Network& network, const Location& location) {
  return std::all_of(location.edges.begin(), location.edges.end(),
                     [&](EdgeId id) { return network.edges[id].source == network.edges[id].target; });
}

/// A process that only watches sends nothing. In any other, a timeout is a verdict if it leads to a dead end.
std::vector<Timeout> timeouts_of(const Survey& survey, const Location& location, bool watches,
                                 const IdSet<LocationId>& dead_ends) {
  std::vector<Timeout> found;
  for (const EdgeId id : location.edges) {
    const Edge& edge = survey.network.edges[id];
    if (!survey.live.contains(id) || !fires_alone(survey.network, edge) || edge.changes_nothing()) continue;
    if (!watches && (edge.source == edge.target || !dead_ends.contains(edge.target))) continue;
    walk_all<ClockBound>(survey.network, edge.guard, [&](const ClockBound& bound, ExprId comparison) {
      const bool lower = bound.relation != BinaryOp::less && bound.relation != BinaryOp::less_equal;
      if (lower && found.size() < max_timeouts) found.push_back({id, comparison, bound});
    });
  }
  return found;
}

bool masks(Survey& survey, EdgeId id, const Timeout& timeout) {
  const Edge& edge = survey.network.edges[id];
  const Edge& late = survey.network.edges[timeout.edge];
  Reasoner& reasoner = survey.reasoner;
  const bool restarts = overlap(survey.writes(id), survey.reads(late.guard));
  if (edge.target == edge.source ? !restarts : edge.target == late.target) return false;
  if (reasoner.both(survey.enabled[id], survey.enabled[timeout.edge]).empty()) return false;

  const Condition expired = reasoner.condition(timeout.comparison);
  const Condition guard = reasoner.condition(edge.guard);
  const bool meant_for_late = reasoner.without(guard, expired).empty();
  if (meant_for_late || expired.front().empty()) return false;
  // Beside `x >= N`, a guard `x <= N` says that N itself is in time.
  const auto& [clock, values] = *expired.front().begin();
  const std::int64_t first_late = values.low % instants_per_tick == 0 ? values.low + 1 : values.low;
  return !reasoner.both(guard, {Case{{clock, {.low = first_late}}}}).empty();
}

Wording wording(const Survey& survey, EdgeId id, const Timeout& timeout) {
  const Network& network = survey.network;
  return {
      fmt::format("a late `{}` can take {} in the tick in which `{}` enables the timeout {}, which is then "
                  "never seen",
                  text_of(network, network.edges[id].sync->channel), survey.name(id),
                  text_of(network, timeout.comparison), survey.cite(timeout.edge)),
      fmt::format(
          "add `{} {} {}` to the guard of this edge, or a run can pass although the deadline is missed",
          text_of(network, timeout.bound.term), timeout.bound.relation == BinaryOp::greater ? "<=" : "<",
          text_of(network, timeout.bound.bound))};
}

void check_process(Survey& survey, const Process& process) {
  const Network& network = survey.network;
  IdSet<LocationId> dead_ends(process.locations.size());
  for (const LocationId id : process.locations.ids())
    dead_ends.assign(id, is_dead_end(network, process.locations[id]));
  bool watches = true;
  for (const EdgeId id : process.edges) watches &= !network.edges[id].sync || network.edges[id].listens();

  for (const Location& location : process.locations) {
    for (const Timeout& timeout : timeouts_of(survey, location, watches, dead_ends)) {
      for (const EdgeId id : location.edges) {
        const Edge& edge = network.edges[id];
        if (!edge.listens() || !survey.live.contains(id) || !masks(survey, id, timeout)) continue;
        survey.findings.add({Code::masked_timeout, edge.origin, edge.process},
                            [&] { return wording(survey, id, timeout); });
      }
    }
  }
}

}  // namespace

void check_timeouts(Survey& survey) {
  for (const Process& process : survey.network.processes) check_process(survey, process);
}

}  // namespace taemu::checks
