#include "model/tester/timers.hpp"

#include <algorithm>
#include <map>
#include <string>

#include "model/network/estimate.hpp"
#include "model/network/operands.hpp"
#include "model/network/text.hpp"
#include "model/network/walk.hpp"

namespace taemu {

TimerPlan::TimerPlan(const Network& network, const Settings& settings)
    : comparator_of_(network.expressions.size()),
      guards_(network.edges.size()),
      saturation_(network.cells.size()) {
  for (const ProcessId process : network.processes.ids()) add_comparators(network, process);
  if (settings.timers == Timers::narrow) narrow_clocks(network, settings.resolution);
}

void TimerPlan::add_comparators(const Network& network, ProcessId process) {
  const ComparatorId first = comparisons_.next();
  // A local may hide a global, so equal text is not enough: the symbols must be the same too.
  std::map<std::pair<std::string, std::vector<std::int32_t>>, ComparatorId> known;
  const auto comparator_for = [&](const ClockBound& node, ExprId id) {
    std::vector<std::int32_t> symbols{node.term.clock.symbol.index, node.term.minus.symbol.index};
    walk_all<Load>(network, id,
                   [&](const Load& load, ExprId) { symbols.push_back(load.place.symbol.index); });
    walk_all<Call>(network, id, [&](const Call& call, ExprId) { symbols.push_back(call.function.index); });
    const auto [entry, is_new] =
        known.try_emplace({text_of(network, id), std::move(symbols)}, comparisons_.next());
    if (is_new) comparisons_.add(id);
    return comparator_of_[id] = entry->second;
  };
  const Process& automaton = network.processes[process];
  auto& by_location = by_location_[by_location_.add({})];
  const auto add = [&](LocationId location, ExprId condition) {
    walk_all<ClockBound>(network, condition, [&](const ClockBound& node, ExprId id) {
      by_location[location].comparators.push_back(comparator_for(node, id));
    });
    return split(network, condition, first);
  };
  for (const Location& location : automaton.locations) {
    const LocationId id = by_location.add({});
    by_location[id].invariant = add(id, location.invariant);
  }
  for (const EdgeId edge : automaton.edges)
    guards_[edge] = add(network.edges[edge].source, network.edges[edge].guard);
  for (auto& [read, invariant] : by_location) {
    std::sort(read.begin(), read.end());
    read.erase(std::unique(read.begin(), read.end()), read.end());
  }
  by_process_.add({first, comparisons_.next()});
}

LatchedCondition TimerPlan::split(const Network& network, ExprId condition, ComparatorId first) const {
  LatchedCondition parts;
  for (const ExprId conjunct : operands_of(network, condition, BinaryOp::logical_and)) {
    const ComparatorId latch = comparator_of_[conjunct];
    latch ? parts.comparators.push_back(latch.index - first.index) : parts.rest.push_back(conjunct);
  }
  // Where a part may fail or pass the limit on steps, the order of the parts matters.
  if (parts.comparators.empty() || has_quantifier(network, condition) ||
      estimate(network, condition).may_fail)
    return {};
  return parts;
}

void TimerPlan::narrow_clocks(const Network& network, std::int64_t resolution) {
  round_length_ = 2;
  for (const CellId cell : network.cells.ids()) {
    if (network.is_clock(cell)) saturation_[cell] = 1;
  }
  for (const ExprId comparison : comparisons_) {
    const auto& node = std::get<ClockBound>(network.expressions[comparison].node);
    if (node.term.minus.symbol) {
      round_length_ = 3;
      const auto make_wide = [&](CellId clock) { saturation_[clock].reset(); };
      for_each_reachable(network, node.term.clock, make_wide);
      for_each_reachable(network, node.term.minus, make_wide);
      continue;
    }
    const std::int64_t above = estimate(network, node.bound).range.high * resolution + 1;
    for_each_reachable(network, node.term.clock, [&](CellId clock) {
      if (saturation_[clock]) saturation_[clock] = std::max(*saturation_[clock], above);
    });
  }
}

}  // namespace taemu
