#include "runtime/testgen/goals.hpp"

#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "model/network/text.hpp"
#include "model/semantics/arithmetic.hpp"

namespace taemu::testgen {
namespace {

class GoalList {
 public:
  explicit GoalList(ClosedModel& model) : model_(model), subject_(model.subject), network_(model.network) {}

  std::vector<Goal> build() {
    for (const ProcessId id : network_.processes.ids()) {
      if (subject_.has_devices() ? !subject_.specifies(id) : subject_.settings.policies[id] == Policy::driven)
        continue;
      for (const std::vector<EdgeId>& edges : network_.written_edges(network_.processes[id])) {
        goals_.push_back({.kind = Goal::Kind::edge,
                          .edges = edges,
                          .text = edge_text(network_, edges.front()),
                          .origin = network_.edges[edges.front()].origin,
                          .predicate = model_.enabled(edges),
                          .is_environment = !subject_.has_devices()});
        if (subject_.is_input(network_.edges[edges.front()])) add_inputs(edges);
      }
    }
    return std::move(goals_);
  }

 private:
  /// Adds the goals of a receiving edge, once for each channel and each bound that its `select` values give.
  void add_inputs(const std::vector<EdgeId>& edges) {
    std::map<std::string, std::vector<EdgeId>> by_channel;
    std::map<std::string, std::vector<EdgeId>> by_bounds;
    for (const EdgeId id : edges) {
      std::string key = text_of(network_, network_.edges[id].sync->channel);
      by_channel[key].push_back(id);
      for (const ExprId comparison : model_.comparisons_in(network_.edges[id].guard))
        key += " " + text_of(network_, comparison);
      by_bounds[key].push_back(id);
    }
    for (const auto& [channel, alike] : by_channel) {
      if (by_channel.size() == 1) break;
      goals_.push_back({.kind = Goal::Kind::extra,
                        .edges = alike,
                        .text = edge_text(network_, alike.front()),
                        .origin = network_.edges[alike.front()].origin,
                        .predicate = model_.enabled(alike)});
    }
    const std::size_t first = goals_.size();
    for (const auto& [key, alike] : by_bounds) add_bounds(alike);
    for (std::size_t i = first, end = goals_.size(); i < end; ++i) add_entries(Goal(goals_[i]));
  }

  void add_bounds(const std::vector<EdgeId>& input) {
    const Edge& edge = network_.edges[input.front()];
    for (const ExprId comparison : model_.comparisons_in(edge.guard)) {
      const BinaryOp relation = model_.bound_of(comparison).relation;
      const bool at_bound = compare(relation, 0, 0);
      for (const int side : {-1, 1}) {
        if (compare(relation, side, 0) == at_bound) continue;
        add_bound(Goal::Kind::bound, input, comparison, at_bound, side);
        add_bound(Goal::Kind::bound, input, comparison, !at_bound, -side);
        if (is_equality(relation) && side == -1) goals_.erase(goals_.end() - 2);
      }
    }
    for (const ExprId comparison : model_.comparisons_in(network_.source_of(edge).invariant))
      add_bound(Goal::Kind::extra, input, comparison, true, 1);
    for (const EdgeId own : network_.source_of(edge).edges) {
      if (network_.edges[own].listens()) continue;
      for (const ExprId comparison : model_.comparisons_in(network_.edges[own].guard)) {
        if (!is_upper_bound(model_.bound_of(comparison).relation))
          add_bound(Goal::Kind::extra, input, comparison, false, 1);
      }
    }
  }

  void add_bound(Goal::Kind kind, const std::vector<EdgeId>& input, ExprId comparison, bool holds,
                 int direction) {
    const Edge& edge = network_.edges[input.front()];
    const std::vector<ExprId> own = model_.comparisons_in(edge.guard);
    const auto position = static_cast<std::size_t>(std::ranges::find(own, comparison) - own.begin());
    std::vector<ExprId> rest_holds;
    for (const EdgeId id : input)
      rest_holds.push_back(model_.requested(
          id, position < own.size() ? model_.comparisons_in(network_.edges[id].guard)[position] : ExprId{}));
    const bool is_at_bound = compare(model_.bound_of(comparison).relation, 0, 0) == holds;
    ExprId time = model_.shifted(comparison, BinaryOp::equal, is_at_bound ? 0 : -direction);
    if (!is_at_bound && subject_.settings.resolution > 1) {
      time = model_.all({model_.shifted(comparison, BinaryOp::greater, direction > 0 ? -1 : 0),
                         model_.shifted(comparison, BinaryOp::less, direction > 0 ? 0 : 1)});
    }
    // A send on a binary channel waits until some edge can receive it.
    std::vector<ExprId> receivers;
    for (const EdgeId other : network_.source_of(edge).edges) {
      if (network_.edges[other].listens() &&
          network_.edges[other].sync->channel.symbol == edge.sync->channel.symbol)
        receivers.push_back(network_.is_broadcast(edge) ? ExprId{} : model_.requested(other));
    }
    goals_.push_back(
        {.kind = kind,
         .edges = input,
         .text = fmt::format("{} in {}.{}, in the {} tick in which `{}` is {}",
                             text_of(network_, edge.sync->channel), network_.processes[edge.process].name,
                             network_.source_of(edge).name, direction > 0 ? "last" : "first",
                             text_of(network_, comparison), holds),
         .origin = network_.expressions[comparison].origin,
         .predicate = model_.all(
             {model_.any(rest_holds), time, model_.any(receivers), model_.has_partner(input.front())}),
         .holds = holds,
         .comparison = comparison,
         .direction = direction});
  }

  /// Repeats a bound's goal for each edge into its location that resets its clock, if there are several ways
  /// in.
  void add_entries(const Goal& goal) {
    const Edge input = network_.edges[goal.edges.front()];
    std::vector<std::vector<EdgeId>> entries = network_.written_edges(network_.processes[input.process]);
    std::erase_if(entries, [&](const std::vector<EdgeId>& edges) {
      return network_.edges[edges.front()].target != input.source;
    });
    Footprint compared;
    model_.dependencies.footprints.add(compared, goal.comparison);
    compared.tidy();
    for (const std::vector<EdgeId>& edges : entries) {
      if (entries.size() == 1 || !overlap(compared.reads, model_.dependencies.updates[edges.front()].writes))
        continue;
      Goal& again = goals_.emplace_back(goal);
      again.kind = Goal::Kind::extra;
      again.text += fmt::format(", coming from {}", network_.source_of(network_.edges[edges.front()]).name);
      again.predicate = model_.all({model_.came_by(edges), goal.predicate});
      again.entry = edges;
    }
  }

  ClosedModel& model_;
  const Subject& subject_;
  const Network& network_;
  std::vector<Goal> goals_;
};

}  // namespace

std::vector<Goal> list_goals(ClosedModel& model) {
  std::vector<Goal> goals = GoalList(model).build();
  add_data_goals(model, goals);
  return goals;
}

bool Goal::has_bit(std::int32_t value) const {
  return ((static_cast<std::uint32_t>(value) >> bit) & 1U) == (holds ? 1U : 0U);
}

bool Goal::is_met_in(const RunResult& result, const Network& network) const {
  if (!input) return std::ranges::any_of(edges, [&](EdgeId edge) { return result.taken[edge] > 0; });
  const auto position = std::ranges::find(network.reported, input) - network.reported.begin();
  return std::ranges::any_of(result.values.at(position).log.first,
                             [&](std::optional<std::int32_t> value) { return value && has_bit(*value); });
}

}  // namespace taemu::testgen
