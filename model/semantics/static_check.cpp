#include "model/semantics/static_check.hpp"

#include <set>

#include "model/network/estimate.hpp"
#include "model/network/operands.hpp"
#include "model/semantics/arithmetic.hpp"

namespace taemu {
namespace {

Footprint footprint_of(const Dependencies& dependencies, ExprId expression) {
  Footprint footprint;
  dependencies.footprints.add(footprint, expression);
  return footprint;
}

/// The largest value that an update can leave in a clock; none unless it certainly sets the clock.
std::optional<std::int32_t> max_left_in(const Dependencies& dependencies, ExprId update, const Place& clock) {
  const Network& network = dependencies.network;
  const Footprint::Cells cell{only(network.first_cell(clock))};
  std::optional<std::int32_t> most;
  for (const ExprId part : operands_of(network, update, BinaryOp::comma)) {
    if (!overlap(footprint_of(dependencies, part).writes, cell)) continue;
    const auto* store = std::get_if<Assign>(&network.expressions[part].node);
    const bool sets_it = store != nullptr && store->op == BinaryOp::comma &&
                         store->target.subscripts.empty() && store->target.symbol == clock.symbol &&
                         store->target.offset == clock.offset;
    most = sets_it ? std::optional(estimate(network, store->value).range.high) : std::nullopt;
  }
  return most;
}

/// True if the update guarantees the condition, as `x = 0` does `x <= 5`.
bool is_ensured(const Dependencies& dependencies, ExprId update, ExprId condition) {
  const Network& network = dependencies.network;
  const auto* bound = std::get_if<ClockBound>(&network.expressions[condition].node);
  if (bound == nullptr || bound->term.minus.symbol || !bound->term.clock.subscripts.empty()) return false;
  if (!is_upper_bound(bound->relation)) return false;
  const std::optional<std::int32_t> most = max_left_in(dependencies, update, bound->term.clock);
  return most && compare(bound->relation, *most, estimate(network, bound->bound).range.low);
}

}  // namespace

std::optional<std::vector<ExprId>> static_conditions(const Dependencies& dependencies, EdgeId edge) {
  const Network& network = dependencies.network;
  const Edge& written = network.edges[edge];
  const ExprId invariant = network.target_of(written).invariant;
  if (has_quantifier(network, written.update) || dependencies.has_stopwatches ||
      estimate(network, invariant).may_fail || disturbed_by(dependencies, edge).size() > 1) {
    return std::nullopt;
  }

  std::vector<ExprId> conditions;
  for (const ExprId conjunct : operands_of(network, invariant, BinaryOp::logical_and)) {
    if (overlap(footprint_of(dependencies, conjunct).reads, dependencies.updates[edge].writes)) {
      if (!is_ensured(dependencies, written.update, conjunct)) return std::nullopt;
    } else {
      conditions.push_back(conjunct);
    }
  }
  return conditions;
}

std::vector<ProcessId> disturbed_by(const Dependencies& dependencies, EdgeId edge) {
  std::set<ProcessId> processes{dependencies.network.edges[edge].process};
  for (const IdRange<CellId> cells : dependencies.updates[edge].writes)
    dependencies.invariant_readers.for_each(cells, [&](ProcessId reader) { processes.insert(reader); });
  return {processes.begin(), processes.end()};
}

bool SafeEdges::contains_all(std::span<const EdgeId> edges) const {
  for (const EdgeId edge : edges) {
    std::optional<bool>& is_safe = is_safe_[edge];
    if (!is_safe) {
      const Network& network = dependencies_.network;
      is_safe = !estimate(network, network.edges[edge].update).may_fail &&
                static_conditions(dependencies_, edge) == std::vector<ExprId>{};
    }
    if (!*is_safe) return false;
  }
  return true;
}

}  // namespace taemu
