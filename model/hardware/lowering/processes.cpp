#include "model/hardware/lowering/processes.hpp"

#include <fmt/format.h>

#include "model/network/text.hpp"

namespace taemu::hardware {
namespace {

std::string labels_of(const Network& network, const Edge& edge) {
  std::string text;
  if (edge.guard) text += "; guard " + text_of(network, edge.guard);
  if (edge.sync) text += "; sync " + text_of(network, *edge.sync);
  if (edge.update) text += "; assign " + text_of(network, edge.update);
  return text;
}

}  // namespace

Processes::Processes(LoweringContext& context, const Timebase& timebase, Storage& storage)
    : context_(context), network_(context.network), timebase_(timebase), storage_(storage) {
  for (const ProcessId process : network_.processes.ids()) add_stopwatches(process);
  for (const ProcessId process : network_.processes.ids()) {
    context.charge(process);
    add_comparators(process);
    for (const EdgeId edge : network_.processes[process].edges) edges.add(add_port(edge));
    context.charge(process);
    ports.add(add_port(process));
  }
}

void Processes::add_stopwatches(ProcessId process) {
  const Table<LocationId, Location>& locations = network_.processes[process].locations;
  for (const LocationId location : locations.ids()) {
    for (const Rate& rate : locations[location].rates) {
      Executor code(context_, storage_);
      const NodeId stops =
          context_.all({storage_.is_in(process, location), context_.equal(code.value(rate.rate), 0)});
      const Address clock = code.address(rate.clock);
      for (const std::int32_t offset : clock.offsets)
        storage_.stop(CellId(clock.base + offset),
                      context_.both(stops, context_.equal(clock.offset, offset)));
    }
  }
}

void Processes::add_comparators(ProcessId process) {
  const TimerPlan& timers = context_.plan.timers;
  for (const ComparatorId id : timers.comparators(process)) {
    const Fallible comparison = test(timers.comparison(id), {});
    const std::string text = text_of(network_, timers.comparison(id));
    Net net{context_.processes[process], text,
            fmt::format("comparator {} of {} ({})", text, network_.processes[process].name,
                        context_.place_of(network_.expressions[timers.comparison(id)].origin))};
    NodeId comparator;
    if (timers.has_compare_stage()) {
      comparator = context_.tapped_register(Tap::Kind::comparator, id.index, std::move(net), one_bit);
      context_.drive(comparator, {{timebase_.compare, is_true(comparison)}});
    } else {
      comparator = context_.tapped_wire(Tap::Kind::comparator, id.index, std::move(net), is_true(comparison));
    }
    // A comparator is low when it cannot be evaluated, so only one that cannot fail is shared.
    if (comparison.broken == Builder::zero) comparators_.try_emplace({process, comparison.value}, comparator);
  }
}

ReadOptions Processes::read_options(ProcessId process, bool next_tick) {
  const auto comparator = [this, process, next_tick](ExprId id, NodeId comparison) {
    const auto [entry, is_new] = comparators_.try_emplace({process, comparison}, comparison);
    if (is_new && context_.plan.timers.has_compare_stage()) {
      const std::string text = text_of(network_, id) + (next_tick ? " next tick" : " unchecked");
      entry->second = context_.latch({context_.processes[process], text,
                                      "comparator " + text + " of " + network_.processes[process].name},
                                     timebase_.compare, comparison);
    }
    return entry->second;
  };
  return {.next_tick = next_tick, .comparator = comparator};
}

Fallible Processes::test(ExprId condition, ReadOptions from) {
  Executor code(context_, storage_, std::move(from));
  const NodeId holds = code.truth(condition);
  return {holds, code.broken()};
}

Fallible Processes::invariant(const Location& location, ReadOptions from) {
  std::vector<NodeId> broken;
  for (const Rate& rate : location.rates) {
    Executor speed(context_, storage_, from);
    const Fallible runs = confine(context_, speed.value(rate.rate), {0, 1});
    Executor clock(context_, storage_, from);
    clock.address(rate.clock);
    broken.insert(broken.end(), {speed.broken(), runs.broken, context_.unless(clock.broken(), runs.value)});
  }
  const Fallible holds = test(location.invariant, std::move(from));
  broken.push_back(holds.broken);
  return {holds.value, context_.any(std::move(broken))};
}

Fallible Processes::invariant_after(const Writes& updates, ProcessId process, const Location& location) {
  ReadOptions from{.after = &updates};
  // A comparison that the updates leave alone was latched in COMPARE. Without that stage the arbiter has
  // comparators of its own, so that its inputs come only from registers.
  if (context_.plan.timers.has_compare_stage()) {
    from.comparator = [&](ExprId /*id*/, NodeId comparison) {
      const auto found = comparators_.find({process, comparison});
      return found == comparators_.end() ? comparison : found->second;
    };
  }
  return invariant(location, std::move(from));
}

EdgePort Processes::add_port(EdgeId id) {
  if (context_.weight(id) == 0) {
    enabled_.add(Builder::zero);
    return {Builder::zero, Builder::zero, Builder::zero};
  }
  const Edge& edge = network_.edges[id];
  context_.charge(id);
  context_.spend(0, edge.origin);
  const UnitId unit = context_.processes[edge.process];
  const auto latch = [&](const std::string& suffix, const std::string& what, NodeId value) {
    return context_.latch({unit, context_.name_of(id, false) + suffix, what + context_.describe(id)},
                          timebase_.request, value);
  };
  EdgePort port;
  port.req = context_.tapped_register(Tap::Kind::req, id.index,
                                      {unit, context_.name_of(id, false) + " req",
                                       "req of " + context_.describe(id) + labels_of(network_, edge)},
                                      one_bit);
  context_.circuit().taps.back().count = context_.weight(id);
  const Fallible guard = test(edge.guard, read_options(edge.process, false));
  enabled_.add(context_.all({storage_.is_in(edge.process, edge.source), may_hold(guard)}));

  Executor index(context_, storage_);
  if (edge.sync) port.channel = index.address(edge.sync->channel);
  port.bad_channel = latch(" bad index", "the channel index is bad in ", index.broken());
  port.broken =
      context_.either(port.bad_channel, latch(" broken", "the guard cannot be evaluated in ", guard.broken));
  if (!context_.plan.random) return port;

  const ExprId closing = context_.plan.random->closing_invariant(id);
  const NodeId guard_ends = context_.invert(may_hold(test(edge.guard, read_options(edge.process, true))));
  const NodeId is_open = is_true(test(closing, read_options(edge.process, false)));
  const NodeId closes = context_.unless(is_open, may_hold(test(closing, read_options(edge.process, true))));
  // A guard that reads no clock is false in the next tick only if it is now, and then there is no request.
  const bool timed = guard_ends != context_.invert(may_hold(guard));
  port.expiring = latch(" expiring", "this tick ends the window of ",
                        context_.either(timed ? guard_ends : Builder::zero, closes));
  return port;
}

ProcessPort Processes::add_port(ProcessId process) {
  const Process& automaton = network_.processes[process];
  std::vector<NodeId> is_false;
  std::vector<NodeId> is_broken;
  std::vector<NodeId> holds_time;
  std::vector<NodeId> committed;
  for (const LocationId id : automaton.locations.ids()) {
    const Location& location = automaton.locations[id];
    const NodeId here = storage_.is_in(process, id);
    const Fallible whole = invariant(location, read_options(process, false));
    is_false.push_back(context_.unless(here, may_hold(whole)));
    is_broken.push_back(context_.both(here, whole.broken));
    const NodeId lasts = context_.all({is_true(test(location.invariant, read_options(process, false))),
                                       is_true(test(location.invariant, read_options(process, true)))});
    holds_time.push_back(location.kind == Location::Kind::ordinary ? context_.unless(here, lasts) : here);
    if (location.kind == Location::Kind::committed) committed.push_back(here);
  }
  const auto latch = [&](const char* name, const char* meaning, const std::vector<NodeId>& cases) {
    return context_.latch({context_.processes[process], name, automaton.name + meaning}, timebase_.request,
                          context_.any(cases));
  };
  return {latch("invariant_false", "'s invariant is false", is_false),
          latch("invariant_broken", "'s invariant cannot be evaluated", is_broken),
          latch("holds_time", " forbids a delay of one tick", holds_time),
          latch("committed", " is in a committed location", committed)};
}

NodeId Processes::sends_on(EdgeId edge, CellId channel) const {
  return network_.edges[edge].sends() ? edges[edge].channel.is(context_, channel) : Builder::zero;
}

void Processes::connect(const Table<EdgeId, NodeId>& acks) {
  for (const EdgeId edge : network_.edges.ids())
    context_.drive(edges[edge].req, {{timebase_.request, enabled_[edge]}, {acks[edge], Builder::zero}});
  for (const ProcessId process : network_.processes.ids()) {
    const Process& automaton = network_.processes[process];
    context_.charge(process);
    const NodeId location = storage_.value(automaton.location);
    std::vector<Arm> states;
    for (const LocationId source : automaton.locations.ids()) {
      std::vector<Arm> moves;
      for (const EdgeId edge : automaton.locations[source].edges) {
        const LocationId target = network_.edges[edge].target;
        if (target != source) moves.push_back({acks[edge], context_.constant(target.index)});
      }
      if (!moves.empty())
        states.push_back({storage_.is_in(process, source), context_.choose(moves, location)});
    }
    storage_.write(automaton.location, {Builder::one, context_.choose(states, location)});
  }
}

}  // namespace taemu::hardware
