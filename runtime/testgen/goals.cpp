#include "runtime/testgen/goals.hpp"

#include <algorithm>
#include <map>
#include <set>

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
        if (is_input(network_.edges[edges.front()])) add_inputs(edges);
      }
    }
    std::set<ProcessId> senders;
    for (const Port& port : subject_.settings.ports) {
      if (port.from_device || port.is_event || port.source || add_read_bits(port)) continue;
      for (const EdgeId edge : model_.writers_of({only(port.cell)}))
        senders.insert(network_.edges[edge].process);
    }
    for (const ProcessId id : senders) add_sender(id);
    return std::move(goals_);
  }

 private:
  bool is_input(const Edge& edge) const {
    return edge.listens() && std::ranges::any_of(subject_.settings.ports, [&](const Port& port) {
             return !port.from_device && !port.source &&
                    network_.cells[port.cell].symbol == edge.sync->channel.symbol;
           });
  }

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
      ExprId& came_by = came_by_[edges.front()];
      if (!came_by) came_by = model_.came_by(edges);
      Goal& again = goals_.emplace_back(goal);
      again.kind = Goal::Kind::extra;
      again.text += fmt::format(", coming from {}", network_.source_of(network_.edges[edges.front()]).name);
      again.predicate = model_.all({came_by, goal.predicate});
      again.entry = edges;
    }
  }

  /// Adds the edges and the reported values of a process that drives an input which no specification reads.
  /// Only they say what a device can get on that pin, such as the frames of a UART.
  void add_sender(ProcessId sender) {
    if (subject_.settings.policies[sender] == Policy::driven) return;
    for (const std::vector<EdgeId>& edges : network_.written_edges(network_.processes[sender])) {
      goals_.push_back({.kind = Goal::Kind::extra,
                        .edges = edges,
                        .text = edge_text(network_, edges.front()),
                        .origin = network_.edges[edges.front()].origin,
                        .predicate = model_.enabled(edges),
                        .is_environment = true});
    }
    for (const CellId variable : subject_.wired.reported) {
      std::vector<ExprId> written;
      Origin origin;
      for (const EdgeId id : model_.writers_of({only(variable)})) {
        if (network_.edges[id].process != sender) continue;
        written.push_back(model_.at(sender, network_.edges[id].target));
        origin = network_.edges[id].origin;
      }
      const Range range = network_.type_of(variable).range;
      if (written.empty() || range.low < 0) continue;
      add_bits(
          {.origin = origin, .predicate = model_.any(written), .input = variable, .is_environment = true},
          std::bit_width(static_cast<std::uint32_t>(range.high)));
    }
  }

  /// Gives true if a specification reads the port.
  bool add_read_bits(const Port& port) {
    std::vector<EdgeId> readers;
    std::vector<EdgeId> gates;
    std::vector<ExprId> uses;
    for (const EdgeId id : network_.edges.ids()) {
      // The closed model may have lost the part of the guard that reads it.
      const Edge& edge = subject_.drawn.edges[id];
      Footprint footprint;
      model_.dependencies.footprints.add_request(footprint, edge);
      model_.dependencies.footprints.add(footprint, edge.update);
      footprint.tidy();
      if (!subject_.specifies(edge.process) || !overlap(footprint.reads, {only(port.cell)})) continue;
      readers.push_back(id);
      // A sender may write the data as it sends.
      const bool reads_new =
          edge.listens() && overlap(model_.dependencies.updates[id].reads, {only(port.cell)});
      uses.push_back(reads_new ? model_.at(edge.process, edge.target) : model_.enabled({&id, 1}));
      if (reads_new || !is_input(edge) || !network_.is_broadcast(edge)) continue;
      // The value that shuts the edge must be tried too.
      gates.push_back(id);
      uses.push_back(model_.all({model_.at(edge.process, edge.source), model_.has_partner(id)}));
    }
    add_bits({.edges = readers,
              .origin = port.origin,
              .predicate = readers.empty() ? ExprId{} : model_.any(uses),
              .gates = gates,
              .input = port.cell},
             port.width());
    return !readers.empty();
  }

  /// Adds a goal for each value of each bit of its `input`.
  void add_bits(const Goal& use, std::int64_t width) {
    for (int bit = 0; bit < width; ++bit) {
      const ExprId mask = model_.add(Literal{static_cast<std::int32_t>(1U << bit)});
      const ExprId value =
          model_.add(Binary{BinaryOp::bit_and, model_.add(Load{network_.place_of(use.input)}), mask});
      for (const bool holds : {false, true}) {
        const ExprId has_it =
            model_.add(Binary{holds ? BinaryOp::not_equal : BinaryOp::equal, value, model_.add(Literal{0})});
        Goal& goal = goals_.emplace_back(use);
        goal.kind = Goal::Kind::bit;
        goal.text = fmt::format("bit {} of {} as {:d}", bit, name_of(network_, use.input), holds);
        goal.predicate = model_.all({has_it, use.predicate});
        goal.holds = holds;
        goal.bit = bit;
      }
    }
  }

  ClosedModel& model_;
  const Subject& subject_;
  const Network& network_;
  std::vector<Goal> goals_;
  std::map<EdgeId, ExprId> came_by_;
};

}  // namespace

std::vector<Goal> list_goals(ClosedModel& model) { return GoalList(model).build(); }

bool Goal::has_bit(std::int32_t value) const {
  return ((static_cast<std::uint32_t>(value) >> bit) & 1U) == (holds ? 1U : 0U);
}

bool Goal::is_met_in(const RunResult& result, const Network& network) const {
  if (!input) return std::ranges::any_of(edges, [&](EdgeId edge) { return result.taken[edge] > 0; });
  const auto position = std::ranges::find(network.reported, input) - network.reported.begin();
  return std::ranges::any_of(result.values.at(position).log.first,
                             [&](std::optional<std::int32_t> value) { return value && has_bit(*value); });
}

void GoalWatcher::on_input(CellId channel, Interpreter& interpreter) {
  const Network& network = interpreter.network();
  const auto is_for = [&](EdgeId id) {
    // The edges of another device's specification have no channel here.
    const Edge& edge = network.edges[id];
    return edge.sync && interpreter.state().location(network.processes[edge.process]) == edge.source &&
           interpreter.request_for(id, Truth::yes).channel == channel;
  };
  for (std::size_t i = 0; i < goals_.size(); ++i) {
    const Goal& goal = goals_[i];
    if (std::ranges::any_of(goal.gates, is_for) && goal.has_bit(interpreter.state().value(goal.input)))
      met[i] = true;
    if (!goal.comparison || met[i] || (!goal.entry.empty() && !has_entered_[i]) ||
        !is_for(goal.edges.front()))
      continue;
    const Truth wanted = goal.holds ? Truth::yes : Truth::no;
    met[i] = interpreter.test(goal.comparison) == wanted &&
             interpreter.test_after(goal.direction * divider_ * instants_per_tick, goal.comparison) != wanted;
  }
}

void GoalWatcher::on_step(std::span<const EdgeId> edges, const State& state) {
  for (std::size_t i = 0; i < goals_.size(); ++i) {
    const Goal& goal = goals_[i];
    for (const EdgeId edge : edges) {
      if (!goal.entry.empty() &&
          network_.processes[network_.edges[goal.entry.front()].process].edges.contains(edge))
        has_entered_[i] = std::ranges::count(goal.entry, edge) > 0;
    }
    if (goal.comparison || met[i]) continue;
    const bool is_taken = goal.edges.empty() || std::ranges::find_first_of(edges, goal.edges) != edges.end();
    met[i] = is_taken && (!goal.input || goal.has_bit(state.value(goal.input)));
  }
}

std::optional<Cycle> GoalWatcher::idle_from(Cycle cycle) const {
  std::vector<Settled> in_order = settled_;
  std::ranges::stable_sort(in_order, {}, &Settled::cycle);
  std::set<DeviceId> busy;
  Cycle since = cycle;
  for (const Settled& next : in_order) {
    if (next.cycle > cycle && busy.empty()) return since;
    if (next.is_idle) {
      busy.erase(next.device);
    } else {
      busy.insert(next.device);
    }
    since = std::max(cycle, next.cycle);
  }
  return busy.empty() ? std::optional(since) : std::nullopt;
}

}  // namespace taemu::testgen
