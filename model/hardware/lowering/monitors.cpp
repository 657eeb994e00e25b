#include "model/hardware/lowering/monitors.hpp"

#include <fmt/format.h>

#include "model/tester/signals.hpp"

namespace taemu::hardware {
namespace {

struct MonitorBuilder {
  LoweringContext& context;
  const Timebase& timebase;
  Storage& storage;
  const Processes& processes;
  const Grants& grants;
  const Query& query;
  std::size_t position;
  int number;

  NodeId samples() { return context.unless(timebase.fire, grants.faulted); }

  NodeId stored(const char* suffix, const char* meaning, Bounds bounds) {
    return context.stored({context.monitors, fmt::format("monitor_{}{}", number, suffix),
                           fmt::format("{}: {}", query.formula, meaning)},
                          bounds);
  }

  Fallible test(ExprId predicate) {
    Executor code(context, storage, {.true_clocks = true});
    const NodeId holds = code.truth(predicate);
    return {holds, code.broken()};
  }

  NodeId is_granted(IdRange<CellId> channels) {
    std::vector<NodeId> senders;
    for (const EdgeId id : context.network.edges.ids()) {
      const Edge& edge = context.network.edges[id];
      if (!edge.sends()) continue;
      const Address& channel = processes.edges[id].channel;
      const NodeId below = context.less(channel.offset, channels.first.index - channel.base);
      senders.push_back(context.both(
          grants.acks[id],
          context.unless(context.less(channel.offset, channels.last.index - channel.base), below)));
    }
    return context.any(std::move(senders));
  }

  /// Tests a deadline's condition. A channel is heard in the next round, with the state that its grant led
  /// to.
  Fallible test(const Deadline::Condition& condition, const char* suffix) {
    if (const auto* predicate = std::get_if<ExprId>(&condition)) return test(*predicate);
    const NodeId heard = stored(suffix, "the channel was granted in the last round", one_bit);
    context.drive(heard, {{timebase.fire, is_granted(std::get<IdRange<CellId>>(condition))}});
    return {heard};
  }

  /// Builds a deadline's monitor. The result is high when the deadline is missed.
  NodeId watch(const Deadline& deadline) {
    const Fallible trigger = test(deadline.trigger, " trigger");
    const Fallible response = test(deadline.response, " response");
    const NodeId sampled = context.unless(samples(), context.either(trigger.broken, response.broken));
    NodeId rises = trigger.value;
    if (std::holds_alternative<ExprId>(deadline.trigger)) {
      const NodeId triggered = stored(" triggered", "the trigger held in the last round", one_bit);
      context.drive(triggered, {{sampled, trigger.value}});
      rises = context.unless(rises, triggered);
    }
    const NodeId open = stored(" open", "an obligation is open", one_bit);
    context.drive(open, {{sampled, context.unless(context.either(open, rises), response.value)}});
    const NodeId met = stored(" met", "an obligation has had its response", one_bit);
    context.drive(met, {{context.all({sampled, context.either(open, rises), response.value}), Builder::one}});
    show_if_met(context, position, met);

    const std::int64_t too_old = deadline.within * context.plan.settings.resolution + 1;
    const NodeId age = stored(" age", "the ticks since the oldest open obligation began", {0, too_old});
    const NodeId late = context.equal(age, too_old);
    // An obligation may begin in a closing round that ends with the tick.
    context.drive(age, {{context.invert(open), timebase.tick_ends},
                        {context.unless(timebase.tick_ends, late), context.plus(age, 1)}});
    return context.all({sampled, open, late});
  }

  NodeId watch(const Reachability& form) {
    const Fallible holds = test(form.predicate);
    return context.both(context.unless(samples(), holds.broken),
                        form.universal ? context.invert(holds.value) : holds.value);
  }

  NodeId make() {
    const auto* reachability = std::get_if<Reachability>(&query.form);
    const NodeId bit = add_monitor_bit(context, position, number);
    const NodeId witness =
        reachability != nullptr ? watch(*reachability) : watch(std::get<Deadline>(query.form));
    context.drive(bit, {{witness, Builder::one}});
    return bit;
  }
};

}  // namespace

NodeId add_monitor_bit(LoweringContext& context, std::size_t position, int number) {
  const Query& query = context.lowering_input.queries[position];
  const auto* reachability = std::get_if<Reachability>(&query.form);
  const char* meaning = reachability != nullptr && !reachability->universal ? "reached" : "broken";
  return context.tapped_register(Tap::Kind::monitor, static_cast<std::int32_t>(position),
                                 {context.monitors, fmt::format("monitor_{} {}", number, meaning),
                                  fmt::format("{} is {}", query.formula, meaning)},
                                 one_bit);
}

void show_if_met(LoweringContext& context, std::size_t position, NodeId met) {
  const LoweringInput& input = context.lowering_input;
  if (input.for_board && std::holds_alternative<Deadline>(input.queries[position].form))
    context.circuit().outputs.push_back({fmt::format("met_{}", position), 0, {met}});
}

std::vector<NodeId> add_monitors(LoweringContext& context, const Timebase& timebase, Storage& storage,
                                 const Processes& processes, const Grants& grants) {
  std::vector<NodeId> bits;
  int count = 0;
  for (const Query& query : context.lowering_input.queries) {
    bits.emplace_back();
    if (!has_monitor(context.network, query)) continue;
    bits.back() =
        MonitorBuilder{context, timebase, storage, processes, grants, query, bits.size() - 1, count++}.make();
    context.spend(0, query.origin);
  }
  return bits;
}

}  // namespace taemu::hardware
