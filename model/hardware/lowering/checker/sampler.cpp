#include "model/hardware/lowering/checker/sampler.hpp"

#include "model/tester/signals.hpp"

namespace taemu::hardware::checker {
namespace {

Fallible test_condition(Semantics& semantics, const Snapshot& state, const Deadline::Condition& condition,
                        NodeId heard) {
  const auto* predicate = std::get_if<ExprId>(&condition);
  return predicate == nullptr ? Fallible{heard} : semantics.test(*predicate, state, {});
}

void open_obligation(Semantics& semantics, Snapshot& state, std::size_t query, NodeId when,
                     std::int64_t age) {
  QueryFlags& flags = state.queries[query];
  reset_clock(semantics.context, state.clocks[semantics.alphabet.ages[query]],
              {semantics.context.unless(when, flags.open), Builder::zero}, age);
  flags.open = semantics.context.either(flags.open, when);
}

void sample_deadline(Semantics& semantics, Snapshot& state, std::size_t query, NodeId samples) {
  LoweringContext& context = semantics.context;
  const auto& deadline = std::get<Deadline>(semantics.alphabet.config.queries[query].form);
  QueryFlags& flags = state.queries[query];
  const Fallible trigger = test_condition(semantics, state, deadline.trigger, flags.heard_trigger);
  const Fallible response = test_condition(semantics, state, deadline.response, flags.heard_response);
  flags.failed =
      context.either(flags.failed, context.both(samples, context.either(trigger.broken, response.broken)));
  flags.heard_trigger = context.unless(flags.heard_trigger, samples);
  flags.heard_response = context.unless(flags.heard_response, samples);
  samples = context.unless(samples, flags.failed);

  const NodeId is_old =
      compare_clocks(context, state.clocks[semantics.alphabet.ages[query]], clock_at({}), BinaryOp::greater,
                     context.constant(deadline.within * semantics.alphabet.config.cycles_per_unit()));
  flags.witnessed = context.either(flags.witnessed, context.all({samples, flags.open, is_old}));
  // Every event triggers, but a predicate triggers only when it turns true.
  open_obligation(semantics, state, query,
                  context.both(samples, context.unless(trigger.value, flags.triggered)), 0);
  if (std::holds_alternative<ExprId>(deadline.trigger))
    flags.triggered = context.choose(samples, trigger.value, flags.triggered);
  flags.met = context.either(flags.met, context.all({flags.open, samples, response.value}));
  flags.open = context.unless(flags.open, context.both(samples, response.value));
}

/// Low where an invariant is false, since such a state is only an intermediate step in following a pin.
NodeId is_judged(Semantics& semantics, const Snapshot& state) {
  return semantics.moves.pin_invariants.empty()
             ? Builder::one
             : semantics.keep_invariants(state, semantics.alphabet.devices);
}

}  // namespace

void sample(Semantics& semantics, Snapshot& state, std::span<const NodeId> waiting) {
  LoweringContext& context = semantics.context;
  const std::span<const Query> queries = semantics.alphabet.config.queries;
  if (queries.empty()) return;
  const NodeId judged = is_judged(semantics, state);
  for (std::size_t query = 0; query < queries.size(); ++query) {
    if (!has_monitor(semantics.network, queries[query])) continue;
    const NodeId samples = waiting.empty() ? judged : context.unless(judged, waiting[query]);
    const auto* form = std::get_if<Reachability>(&queries[query].form);
    if (form == nullptr) {
      sample_deadline(semantics, state, query, samples);
      continue;
    }
    QueryFlags& flags = state.queries[query];
    const Fallible holds = semantics.test(form->predicate, state, {});
    flags.failed = context.either(flags.failed, context.both(samples, holds.broken));
    const NodeId is_witness = form->universal ? context.invert(holds.value) : holds.value;
    flags.witnessed =
        context.either(flags.witnessed, context.both(context.unless(samples, flags.failed), is_witness));
  }
}

void sample_interval(Semantics& semantics, Snapshot& state) {
  LoweringContext& context = semantics.context;
  const Alphabet& alphabet = semantics.alphabet;
  const auto is_timed = [&](std::size_t query) {
    const auto has_clock = [&](IdRange<CellId> cells) {
      for (const CellId cell : cells) {
        if (semantics.network.is_clock(cell)) return true;
      }
      return false;
    };
    return std::any_of(alphabet.query_reads[query].begin(), alphabet.query_reads[query].end(), has_clock);
  };
  Snapshot between = semantics.after_delay(state, -1);
  std::vector<NodeId> waiting;
  for (std::size_t query = 0; query < state.queries.size(); ++query) {
    waiting.push_back(is_timed(query) ? Builder::zero : Builder::one);
    const auto* deadline = std::get_if<Deadline>(&alphabet.config.queries[query].form);
    const auto* predicate = deadline == nullptr ? nullptr : std::get_if<ExprId>(&deadline->trigger);
    if (predicate == nullptr || !is_timed(query)) continue;
    // An obligation that begins as soon as time passes dates from the last cycle.
    QueryFlags& flags = between.queries[query];
    const Fallible trigger = semantics.test(*predicate, between, {});
    const NodeId rises =
        context.unless(trigger.value, context.any({trigger.broken, flags.triggered, flags.failed}));
    open_obligation(semantics, between, query, rises, 1);
    flags.triggered = context.either(flags.triggered, rises);
  }
  // The last sample then sees no rise, so it resets no age.
  const std::vector<ClockValue> clocks = between.clocks;
  sample(semantics, between, waiting);
  state.queries = between.queries;
  for (const Clock age : alphabet.ages) {
    if (age != 0) state.clocks[age] = shifted(context, clocks[age], 1);
  }
}

void hear(const Alphabet& alphabet, Snapshot& state, CellId channel) {
  const auto includes = [&](const Deadline::Condition& condition) {
    const auto* channels = std::get_if<IdRange<CellId>>(&condition);
    return channels != nullptr && channels->contains(channel);
  };
  for (const std::size_t query : alphabet.listening_deadlines[channel]) {
    const auto& deadline = std::get<Deadline>(alphabet.config.queries[query].form);
    if (includes(deadline.trigger)) state.queries[query].heard_trigger = Builder::one;
    if (includes(deadline.response)) state.queries[query].heard_response = Builder::one;
  }
}

}  // namespace taemu::hardware::checker
