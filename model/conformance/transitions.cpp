#include "model/conformance/transitions.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "model/conformance/written_cells.hpp"
#include "model/network/text.hpp"

namespace taemu::conformance {
namespace {

constexpr std::uint64_t bit_at(std::size_t position) { return std::uint64_t{1} << position; }

SymbolicState take_last(Successors& states) {
  SymbolicState last = std::move(states.back());
  states.pop_back();
  return last;
}

}  // namespace

Transitions::Transitions(Graph& graph, StateEstimate& estimate, const Instant* instant)
    : graph_(graph),
      alphabet_(graph.alphabet),
      estimate_(estimate),
      query_evaluator_(graph, estimate),
      instant_(instant) {
  if (instant == nullptr) return;
  for (const Instant::Write& write : instant->writes) {
    if (alphabet_.guarding_inputs.contains(write.slot))
      old_inputs_.push_back({write.slot, (*estimate.states.front().node)[write.slot]});
  }
  if (instant->events.size() < 2 || alphabet_.config.recorded) return;
  for (std::size_t i = 0; i < instant->events.size(); ++i) {
    const Event& event = alphabet_.events[instant->events[i]];
    if (event.sender && !event.is_inert && alphabet_.ports[event.port].latch) delivered_ |= bit_at(i);
  }
  if (std::has_single_bit(delivered_)) delivered_ = 0;
}

// Plain loops, since these lists are short and the library's searches are unrolled for long ones.
bool Transitions::is_given(const SymbolicState& state, const PinOutput& output) const {
  for (const std::int64_t number : state.given) {
    if (number == output.number) return true;
  }
  return false;
}

bool Transitions::is_finished(const SymbolicState& state) const {
  if (static_cast<std::size_t>(std::countr_one(state.heard)) < instant_->events.size()) return false;
  for (const PinOutput& output : estimate_.outputs) {
    if (output.change.cycle <= estimate_.now && !is_given(state, output)) return false;
  }
  return true;
}

std::optional<Transitions::Match> Transitions::match(const SymbolicState& state,
                                                     const ComponentTransition& move) const {
  Match found;
  if (move.outputs.empty()) return found;
  const std::int64_t latency = alphabet_.components[move.component].latency;
  if (latency == 0 && instant_ == nullptr) return std::nullopt;
  if (state.owed[move.component.index]) return Match{.owed = state.owed[move.component.index]};

  const std::vector<PinOutput>& outputs = estimate_.outputs;
  if (latency == 0 && outputs.empty()) return std::nullopt;
  Cycle latest;
  for (const Output& output : move.outputs) {
    const auto next = std::find_if(outputs.begin(), outputs.end(), [&](const PinOutput& shown) {
      return shown.change.port == output.port && !is_given(state, shown);
    });
    if (next == outputs.end()) {
      if (latency == 0) return std::nullopt;
      if (!found.owed) found.owed = output.port;
      latest = Cycle::never();
      continue;
    }
    if (next->change.value != output.value || next->change.cycle - latency > estimate_.now)
      return std::nullopt;
    found.shown.push_back(&*next);
    latest = std::max(latest, next->change.cycle);
  }
  // Outputs reach the pins in the order in which they were given.
  for (const PinOutput& other : outputs) {
    if (other.change.cycle < latest &&
        alphabet_.ports[other.change.port].device.index == move.component.index && !is_given(state, other) &&
        std::find(found.shown.begin(), found.shown.end(), &other) == found.shown.end())
      return std::nullopt;
  }
  return found;
}

std::size_t Transitions::position_of(PortId port) const {
  const auto& events = instant_->events;
  return std::find(events.begin(), events.end(), alphabet_.pin_events[port]) - events.begin();
}

bool Transitions::has_unheard(const SymbolicState& state, ComponentId device, std::int64_t before) const {
  for (const std::int64_t number : state.given) {
    if (number == before) break;
    for (const auto& [other, change] : estimate_.outputs) {
      const Port& port = alphabet_.ports[change.port];
      if (other == number && change.cycle == estimate_.now && port.is_event &&
          port.device.index == device.index && (state.heard & bit_at(position_of(change.port))) == 0)
        return true;
    }
  }
  return false;
}

void Transitions::give(SymbolicState& state, ComponentId device, const Match& match) {
  const Component& component = alphabet_.components[device];
  for (const PinOutput* output : match.shown) {
    // Only the events of a device with a latency keep their order, since each order is one more state.
    const bool is_ordered = component.latency > 0 && alphabet_.ports[output->change.port].is_event;
    state.given.insert(is_ordered
                           ? state.given.end()
                           : std::find_if(state.given.begin(), state.given.end(),
                                          [&](std::int64_t number) { return number > output->number; }),
                       output->number);
    if (component.latency == 0 || !estimate_.judges) continue;
    std::optional<std::int64_t>& margin = estimate_.findings.latency_margins[device.index];
    const std::int64_t left = component.latency - (output->change.cycle - estimate_.now);
    margin = std::min(left, margin.value_or(left));
  }
  if (match.owed && !std::exchange(state.owed[device.index], match.owed))
    state.clocks.reset({component.owed_for, 0});
}

void Transitions::add_moves(const SymbolicState& state, Successors& successors) {
  SmallVector<PortId, 4> shown;
  for (const ComponentTransition& move : graph_.outgoing(*state.node).moves) {
    if (!state.clocks.meets(move.guard)) continue;
    note_answer(state, move);
    const std::size_t count = successors.size();
    take(state, move, successors);
    if (successors.size() == count) continue;
    // A move is a choice if no pin shows it, or if another shows the same.
    const bool is_choice =
        move.outputs.empty() || std::count(shown.begin(), shown.end(), move.outputs.front().port) > 0;
    if (!is_choice) shown.push_back(move.outputs.front().port);
    for (std::size_t i = count; i < successors.size(); ++i) {
      if (is_choice || successors[i].owed != state.owed)
        successors[i].history.choice = move.transition.edges.front();
    }
  }
}

void Transitions::note_answer(const SymbolicState& state, const ComponentTransition& move) {
  const DeviceId device(move.component.index);
  if (estimate_.judges && !move.outputs.empty() && !estimate_.findings.could_answer.contains(device) &&
      state.clocks.meets(move.enabling))
    estimate_.findings.could_answer.insert(device);
}

void Transitions::take(const SymbolicState& state, const ComponentTransition& move, Successors& successors) {
  const std::optional<Match> found = match(state, move);
  if (!found) return;
  const CellId channel = move.transition.channel;
  const bool is_shown =
      channel && std::any_of(move.outputs.begin(), move.outputs.end(),
                             [&](const Output& output) { return alphabet_.ports[output.port].is_event; });
  const auto due = std::find_if(found->shown.begin(), found->shown.end(), [&](const PinOutput* output) {
    return instant_ != nullptr && output->change.cycle == estimate_.now &&
           alphabet_.ports[output->change.port].is_event;
  });
  if (due != found->shown.end() && has_unheard(state, move.component, -1)) return;
  if (move.error) throw EvaluationError(*move.error);

  SymbolicState& next = successors.emplace_back(state);
  next.clocks.constrain(move.guard);
  next.node = move.target;
  give(next, move.component, *found);
  Synchronisation synchronisation{
      .moves = {&move}, .for_devices = state.node.get(), .for_observers = state.node.get()};
  std::span<const ComponentId> receivers;
  if (due != found->shown.end()) {
    hear(next, position_of((*due)->change.port));
    receivers = alphabet_.events[alphabet_.pin_events[(*due)->change.port]].receivers;
    synchronisation.channel = channel;
    if (!receivers.empty()) synchronisation.for_devices = &before_instant(*state.node);
  } else if (channel && !is_shown) {
    receivers = alphabet_.listening_observers[channel];
    synchronisation.channel = channel;
  }
  synchronise(receivers, synchronisation, successors);
}

void Transitions::hear(SymbolicState& state, std::size_t position) const {
  if (delivered_ != 0) {
    state.history.earlier.resize(instant_->events.size());
    if ((delivered_ & bit_at(position)) != 0) state.history.earlier[position] = state.heard & delivered_;
  }
  state.heard |= bit_at(position);
}

const Node& Transitions::before_instant(Node& node) {
  Node* old = &node;
  for (const Instant::Write& input : old_inputs_) old = &graph_.with(*old, input.slot, input.value);
  return *old;
}

bool Transitions::has_heard_input(const SymbolicState& state) const {
  for (std::size_t i = 0; i < instant_->events.size(); ++i) {
    if ((state.heard & bit_at(i)) != 0 && !alphabet_.events[instant_->events[i]].sender) return true;
  }
  return false;
}

void Transitions::add_event(const SymbolicState& state, std::size_t position, Successors& successors) {
  const Event& event = alphabet_.events[instant_->events[position]];
  if (event.sender) {
    // With no latency, an output is heard as it is given.
    const auto output = std::find_if(estimate_.outputs.begin(), estimate_.outputs.end(),
                                     [&](const PinOutput& shown) { return shown.change.port == event.port; });
    if (!is_given(state, *output) || has_unheard(state, event.sender, output->number)) return;
  }
  // What stays within the environment has an order already.
  const auto is_ordered = [&](const Event& one) {
    return !one.port && (one.receivers.empty() || !alphabet_.devices.contains(one.receivers.front()));
  };
  for (std::size_t i = 0; i < position && is_ordered(event); ++i) {
    if ((state.heard & bit_at(i)) == 0 && is_ordered(alphabet_.events[instant_->events[i]])) return;
  }
  const Node& before = before_instant(*state.node);
  Synchronisation synchronisation{
      .channel = event.channel,
      .for_devices = &before,
      .for_observers = event.sender ? state.node.get() : &before,
      .is_observed = event.observed,
      .sets_clocks = !instant_->resets.empty() && !event.sender && !has_heard_input(state)};
  hear(successors.emplace_back(state), position);
  synchronise(event.receivers, synchronisation, successors);
}

void Transitions::lose_event(SymbolicState&& state, std::size_t position, Successors& successors) {
  const Event& event = alphabet_.events[instant_->events[position]];
  Synchronisation synchronisation{.channel = event.channel,
                                  .is_observed = event.observed,
                                  .sets_clocks = !instant_->resets.empty() && !has_heard_input(state)};
  state.heard |= bit_at(position);
  state.lost |= bit_at(position);
  successors.push_back(std::move(state));
  complete(synchronisation, successors);
}

void Transitions::synchronise(std::span<const ComponentId> receivers, Synchronisation& synchronisation,
                              Successors& successors) {
  const bool is_device = !receivers.empty() && alphabet_.devices.contains(receivers.front());
  if (receivers.empty() || (!is_device && !estimate_.judges)) return complete(synchronisation, successors);
  const SymbolicState& state = successors.back();
  SmallVector<const ComponentTransition*, 4> open;
  for (const ComponentTransition& move :
       graph_.receptions(*state.node, receivers.front(), synchronisation.channel,
                         is_device ? *synchronisation.for_devices : *synchronisation.for_observers)) {
    if (!state.clocks.meets(move.guard)) continue;
    note_answer(state, move);
    if (may_give(state, move)) {
      open.push_back(&move);
    } else {
      lacked_ = move.outputs.front();
    }
  }
  const auto go_on = [&](const ComponentTransition& move) {
    if (move.error) throw EvaluationError(*move.error);
    SymbolicState& next = successors.back();
    next.clocks.constrain(move.guard);
    next.node = move.target;
    if (!move.outputs.empty()) give(next, move.component, match(next, move).value());
    if (open.size() > 1 && !move.transition.edges.empty())
      next.history.choice = move.transition.edges.front();
    synchronisation.moves.push_back(&move);
    synchronise(receivers.subspan(1), synchronisation, successors);
    synchronisation.moves.pop_back();
    if (successors.size() > max_states) throw TooManyStates(successors.back().history.choice);
  };
  if (open.size() == 1) return go_on(*open.front());
  const SymbolicState fork = take_last(successors);
  for (const ComponentTransition* move : open) {
    successors.push_back(fork);
    go_on(*move);
  }
}

void Transitions::complete(const Synchronisation& synchronisation, Successors& successors) {
  SymbolicState& state = successors.back();
  for (std::size_t i = 0; synchronisation.sets_clocks && i < instant_->resets.size(); ++i)
    state.clocks.reset(instant_->resets[i]);
  for (const ComponentTransition* move : synchronisation.moves) {
    if (!apply(state, *move)) return successors.pop_back();
  }
  if (!estimate_.judges) return;
  note_step(state, {synchronisation.moves.data(), synchronisation.moves.size()}, synchronisation.channel);
  if (synchronisation.channel && synchronisation.is_observed)
    query_evaluator_.hear(state, synchronisation.channel);
  if (graph_.outgoing(*state.node).observers_delay.waits) return sample_last(successors);
  Successors parts{take_last(successors)};
  sample_last(parts);
  for (SymbolicState& part : parts) run_observers(std::move(part), successors, /*only_urgent=*/true);
}

bool Transitions::apply(SymbolicState& state, const ComponentTransition& move) {
  if (estimate_.judges && !move.margin_sources.empty() && state.clocks.meets(move.enabling))
    note_margins(state, move);
  for (std::size_t i = 0; estimate_.judges && i < move.reported.size(); ++i) {
    state.history.values.resize(alphabet_.network.reported.size());
    state.history.values[move.reported[i].variable].emplace_back(move.reported[i].value);
  }
  for (const Reset& reset : move.resets) {
    state.clocks.reset(reset);
    estimate_.extrapolated[reset.clock] = false;
  }
  if (instant_ != nullptr && !move.is_idle && move.component.index < 64)
    moved_ |= bit_at(move.component.index);
  return state.clocks.constrain(move.limits);
}

void Transitions::note_margins(SymbolicState& state, const ComponentTransition& move) {
  for (const MarginSource& source : move.margin_sources) {
    const std::int64_t room = std::max<std::int64_t>(0, source.least_room(state.clocks));
    const History::Margin margin{source.limit, source.factor == 1 ? room : room / source.factor};
    if (const std::optional<std::int64_t>& least = estimate_.findings.margins[source.limit];
        least && *least <= margin.cycles)
      continue;
    if (instant_ == nullptr) {
      estimate_.note_margin(margin);
    } else {
      state.history.add_margin(margin);
    }
  }
}

void Transitions::note_step(SymbolicState& state, std::span<const ComponentTransition* const> moves,
                            CellId channel) {
  std::vector<EdgeId>& taken = state.history.taken;
  FollowedStep step{estimate_.now, {.channel = channel ? channel : moves.front()->transition.channel}};
  for (const ComponentTransition* move : moves) {
    for (const EdgeId edge : move->transition.edges) {
      if (alphabet_.config.keeps_steps) step.transition.edges.push_back(edge);
      const EdgeId written = alphabet_.written[edge];
      if (estimate_.findings.taken.contains(written)) continue;
      const auto place = std::lower_bound(taken.begin(), taken.end(), written);
      if (place == taken.end() || *place != written) taken.insert(place, written);
    }
  }
  if (step.transition.edges.empty()) return;
  if (alphabet_.config.on_pins) {
    for (const ComponentTransition* move : moves)
      add_written_variables(alphabet_, *state.node, *move, step.writes);
    add_written_clocks(graph_, estimate_, state, instant_ != nullptr || state.clocks.is_point(), step.writes);
  }
  state.history.steps.push_back(std::move(step));
}

void Transitions::sample_last(Successors& parts) {
  const std::size_t first = parts.size() - 1;
  query_evaluator_.split_last(parts);
  for (std::size_t i = first; !query_evaluator_.is_idle() && i < parts.size(); ++i)
    query_evaluator_.sample(parts[i], instant_ == nullptr || is_finished(parts[i]) ? nullptr : instant_);
}

bool Transitions::step_observer(SymbolicState& state, bool only_urgent, Successors& moved,
                                Successors& rested) {
  const Network& network = alphabet_.network;
  const auto kind_of = [&](const ComponentTransition& move) {
    return network.source_of(network.edges[move.transition.edges.front()]).kind;
  };
  // Committed locations go first, and then the system line decides.
  const std::vector<ComponentTransition>& moves = graph_.outgoing(*state.node).observers_moves;
  const ComponentTransition* first = nullptr;
  for (const ComponentTransition& move : moves) {
    if ((only_urgent && kind_of(move) == Location::Kind::ordinary) || !state.clocks.meets(move.enabling))
      continue;
    if (first == nullptr || (kind_of(move) == Location::Kind::committed && kind_of(*first) != kind_of(move)))
      first = &move;
  }
  if (first == nullptr) return false;

  std::vector<Constraints> covered;
  for (const ComponentTransition& move : moves) {
    if (move.component != first->component || !state.clocks.meets(move.enabling)) continue;
    if (move.error) throw EvaluationError(*move.error);
    SymbolicState next = state;
    next.clocks.constrain(move.guard);
    next.node = move.target;
    apply(next, move);
    if (&move != first) next.history.choice = move.transition.edges.front();
    note_step(next, std::array{&move}, {});
    moved.push_back(std::move(next));
    sample_last(moved);
    if (!state.clocks.is_point()) covered.push_back(move.enabling);
  }
  estimate_.observers_moved = true;
  if (state.clocks.is_point()) return true;
  for (Valuations& rest : state.clocks.without(covered)) {
    SymbolicState other = state;
    other.clocks = std::move(rest);
    run_observers(std::move(other), rested, only_urgent);
  }
  return true;
}

void Transitions::run_observers(SymbolicState&& state, Successors& rested, bool only_urgent) {
  // A short chain needs no check for a loop.
  constexpr int unchecked_steps = 16;
  Successors waiting;
  if (!estimate_.judges || !step_observer(state, only_urgent, waiting, rested))
    return rested.push_back(std::move(state));
  for (int step = 0; step < unchecked_steps && !waiting.empty(); ++step) {
    SymbolicState next = std::move(waiting.back());
    waiting.pop_back();
    if (!step_observer(next, only_urgent, waiting, rested)) rested.push_back(std::move(next));
  }
  if (waiting.empty()) return;

  const std::size_t count = rested.size();
  StateSet seen;
  SymbolicState last = waiting.back();
  for (;;) {
    for (SymbolicState& found : waiting) seen.add(std::move(found));
    waiting.clear();
    const SymbolicState* next = seen.next();
    if (next == nullptr) break;
    last = *next;
    if (!step_observer(last, only_urgent, waiting, rested)) rested.push_back(last);
  }
  if (rested.size() > count) return;
  const std::vector<ComponentTransition>& moves = graph_.outgoing(*last.node).observers_moves;
  const EdgeId edge = std::find_if(moves.begin(), moves.end(), [&](const ComponentTransition& move) {
                        return last.clocks.meets(move.enabling);
                      })->transition.edges.front();
  throw ObserverFailure(Violation::Cause::zeno,
                        fmt::format("an observer is always eager, and never comes to rest on {} ({})",
                                    text_of(alphabet_.network, edge),
                                    text_of(alphabet_.network, alphabet_.network.edges[edge].origin)));
}

std::vector<Constraints> Transitions::input_guards(const SymbolicState& state, ComponentId device,
                                                   CellId channel) {
  std::vector<const ComponentTransition*> path;
  std::vector<Constraints> found;
  paths_ = 0;
  add_input_guards(state, device, channel, path, found);
  return found;
}

void Transitions::add_input_guards(const SymbolicState& state, ComponentId device, CellId channel,
                                   std::vector<const ComponentTransition*>& path,
                                   std::vector<Constraints>& found) {
  const auto asked_at_start = [&](Constraints wanted) {
    // NOLINTNEXTLINE(modernize-loop-convert): Clang 14 cannot compile libstdc++'s reverse view
    for (auto move = path.rbegin(); move != path.rend(); ++move) {
      for (Constraint& one : wanted) one = symbolic::before_resets(one, (*move)->resets);
      wanted.insert(wanted.end(), (*move)->enabling.begin(), (*move)->enabling.end());
    }
    return wanted;
  };
  if (++paths_ > std::int64_t{max_states}) throw TooManyStates(path.back()->transition.edges.front());
  Node& node = path.empty() ? *state.node : *path.back()->target;
  for (const ComponentTransition& move : graph_.receptions(node, device, channel, before_instant(node)))
    found.push_back(asked_at_start(move.enabling));
  for (const ComponentTransition& move : graph_.outgoing(node).moves) {
    if (!found.empty() && found.back().empty()) return;
    const auto repeats = [&](const ComponentTransition* earlier) {
      return earlier == &move || (move.resets.empty() && earlier->target == move.target);
    };
    if (move.component != device || move.error || move.is_idle || !move.outputs.empty() ||
        std::any_of(path.begin(), path.end(), repeats) || !state.clocks.meets(asked_at_start(move.enabling)))
      continue;
    path.push_back(&move);
    add_input_guards(state, device, channel, path, found);
    path.pop_back();
  }
}

}  // namespace taemu::conformance
