#include "runtime/testgen/draft.hpp"

#include <algorithm>
#include <limits>

#include "model/semantics/successors.hpp"

namespace taemu::testgen {
namespace {

bool meets(const ClosedModel& model, const Transition& transition, const Goal& goal) {
  const Network& network = model.network;
  const auto is_sent_to = [&](EdgeId gate) {
    return model.may_meet(network.edges[transition.edges.front()], network.edges[gate]);
  };
  if (!goal.comparison)
    return std::ranges::find_first_of(transition.edges, goal.edges) != transition.edges.end() ||
           std::ranges::any_of(goal.gates, is_sent_to);
  const Edge& input = network.edges[goal.edges.front()];
  return model.may_meet(network.edges[transition.edges.front()], input) &&
         (network.is_broadcast(input) || network.edges[transition.edges.back()].process == input.process);
}

bool is_step(const Network& network, const TestScript::Line& line) {
  return !line.edges.empty() && !network.edges[line.edges.front()].listens();
}

std::vector<std::int32_t> initial_values(const Network& network, const State& state,
                                         std::int64_t resolution) {
  std::vector<std::int32_t> values;
  for (const CellId cell : network.cells.ids()) {
    if (!network.is_clock(cell)) {
      values.push_back(state.value(cell));
      continue;
    }
    const std::int64_t ticks = state.ticks(cell);
    if (ticks % resolution != 0 || ticks / resolution > std::numeric_limits<std::int32_t>::max()) return {};
    values.push_back(static_cast<std::int32_t>(ticks / resolution));
  }
  return values;
}

/// The ticks after which a specification must have taken this step; 0 if no invariant times it.
std::int64_t time_left(Interpreter& interpreter, const Subject& subject, const Transition& transition) {
  std::int64_t least = 0;
  for (const EdgeId id : transition.edges) {
    const Edge& edge = interpreter.network().edges[id];
    const Location& source = interpreter.network().source_of(edge);
    if (!subject.specifies(edge.process) || source.kind != Location::Kind::ordinary) return 0;
    Instant& ends = interpreter.evaluator().stable_until;
    ends = Instant::never();
    interpreter.test(source.invariant);
    if (ends == Instant::never()) continue;
    const std::int64_t left = tick_from(ends) - tick_from(interpreter.state().now);
    least = least == 0 ? left : std::min(least, left);
  }
  return least;
}

}  // namespace

TestScript Draft::script(std::int64_t pause) const {
  TestScript script{lines};
  for (TestScript::Line& line : script.lines) {
    if (line.output) line.wait = 0;
  }
  script.lines.push_back({.wait = pause});
  return script;
}

std::optional<std::size_t> Draft::last_step(const Network& network, std::size_t first) const {
  for (std::size_t line = lines.size(); line-- > first;) {
    if (is_step(network, lines[line])) return line;
  }
  return std::nullopt;
}

void Draft::hasten(const Network& network, std::size_t first, std::size_t last) {
  for (std::size_t line = first; line < last; ++line) {
    if (!is_step(network, lines[line])) continue;
    slack += std::exchange(lines[line].wait, 0);
    lines[line].joins = line > first && is_step(network, lines[line - 1]);
  }
}

Draft Draft::patient() const {
  Draft later = *this;
  for (const auto& [line, ticks] : too_soon) later.lines[line].wait += ticks;
  return later;
}

void Draft::move_before_outputs(std::size_t line) {
  for (; line > 0 && lines[line - 1].output; --line) {
    lines[line].wait += std::exchange(lines[line - 1].wait, 0);
    std::swap(lines[line - 1], lines[line]);
  }
}

void Draft::drop_awaits(const Network& network, std::size_t first) {
  std::int64_t skipped = 0;
  for (auto line = lines.begin() + static_cast<std::ptrdiff_t>(first); line != lines.end();) {
    if (is_step(network, *line)) {
      (line++)->wait += std::exchange(skipped, 0);
    } else {
      skipped += line->wait;
      line = lines.erase(line);
    }
  }
  rest += skipped;
}

Network Draft::started(Network network) const {
  for (std::size_t cell = 0; cell < state.size(); ++cell)
    network.cells[CellId(static_cast<std::int64_t>(cell))].initial = state[cell];
  return network;
}

std::optional<Draft> extended(Draft draft, const ClosedModel& model, const Network& start,
                              const Choices& choices, const symbolic::TimedTrace& witness, const Goal& goal) {
  const Settings& settings = model.subject.settings;
  const Dependencies dependencies(start);
  Interpreter interpreter(dependencies, witness.resolution);
  const auto own_tick = [&](Tick tick) { return tick.count * settings.resolution / witness.resolution; };
  std::int64_t last = -draft.rest;
  std::int64_t sure_from = draft.unsure_for;
  draft.too_soon.clear();
  const auto take = [&](Tick tick, const Transition& transition) {
    const auto add = [&](TestScript::Line line) {
      line.wait = own_tick(tick) - std::exchange(last, own_tick(tick));
      if (!line.output && sure_from > last) draft.too_soon[draft.lines.size()] = sure_from - last;
      sure_from = 0;
      draft.lines.push_back(std::move(line));
    };
    interpreter.set_now(instant_of(tick));
    if (const std::int64_t left = time_left(interpreter, model.subject, transition))
      sure_from = std::max(sure_from, own_tick(tick)) + own_tick(Tick{left}) + 1;
    const std::span<const Overwritten> changes = interpreter.fire(transition);
    if (choices.is_scripted(transition)) add({.edges = choices.edges_of(transition)});
    for (const PortId id : settings.ports.ids()) {
      const CellId cell = settings.ports[id].cell;
      if (settings.ports[id].from_device &&
          (cell == transition.channel || std::ranges::count(changes, cell, &Overwritten::cell) > 0))
        add({.output = id});
    }
    if (choices.is_scripted(transition) || choices.edges_of(transition).empty()) return;
    last = own_tick(tick);
    draft.lines.push_back({.edges = choices.edges_of(transition)});
  };
  try {
    for (const auto& [tick, transition] : witness.steps) take(tick, transition);
    interpreter.set_now(instant_of(witness.end));
    const std::vector<Transition> next =
        goal.is_past ? std::vector<Transition>{} : Successors(interpreter).actions();
    const auto found =
        std::ranges::find_if(next, [&](const Transition& one) { return meets(model, one, goal); });
    if (found != next.end()) take(witness.end, *found);
    if (found == next.end() && !goal.input) return std::nullopt;
  } catch (const EvaluationError&) {
    return std::nullopt;
  }
  draft.rest = own_tick(witness.end) - last;
  draft.unsure_for = std::max<std::int64_t>(0, sure_from - own_tick(witness.end));
  draft.state = initial_values(start, interpreter.state(), witness.resolution);
  return draft;
}

}  // namespace taemu::testgen
