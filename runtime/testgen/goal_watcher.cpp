#include "runtime/testgen/goal_watcher.hpp"

#include <algorithm>
#include <set>

namespace taemu::testgen {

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

void GoalWatcher::on_step(std::span<const EdgeId> edges, const State& state,
                          std::span<const Overwritten> changes) {
  for (std::size_t i = 0; i < goals_.size(); ++i) {
    const Goal& goal = goals_[i];
    for (const EdgeId edge : edges) {
      if (!goal.entry.empty() &&
          network_.processes[network_.edges[goal.entry.front()].process].edges.contains(edge))
        has_entered_[i] = std::ranges::count(goal.entry, edge) > 0;
    }
    if (goal.comparison || goal.process || met[i]) continue;
    const bool is_taken = goal.edges.empty() || std::ranges::find_first_of(edges, goal.edges) != edges.end();
    if (!is_taken) continue;
    const auto read = std::ranges::find(changes, goal.input, &Overwritten::cell);
    met[i] =
        !goal.input || goal.has_bit(read == changes.end() ? state.value(goal.input)
                                                          : static_cast<std::int32_t>(read->content.value));
  }
}

void GoalWatcher::on_wait(Interpreter& interpreter) {
  const State& state = interpreter.state();
  for (std::size_t i = 0; i < goals_.size(); ++i) {
    const Goal& goal = goals_[i];
    if (!goal.process || met[i]) continue;
    const Process& process = interpreter.network().processes[goal.process];
    met[i] = state.location(process) == goal.location && goal.has_bit(state.value(goal.input)) &&
             (!goal.deadline || interpreter.test_after(instants_per_tick, goal.deadline) == Truth::no);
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
