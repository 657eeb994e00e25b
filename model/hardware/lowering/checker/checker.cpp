#include "model/hardware/lowering/checker/checker.hpp"

#include <stdexcept>

#include <fmt/format.h>

#include "model/hardware/lowering/checker/environment.hpp"
#include "model/hardware/lowering/checker/input_proxies.hpp"
#include "model/hardware/lowering/checker/instant.hpp"
#include "model/hardware/lowering/checker/sampler.hpp"
#include "model/hardware/lowering/monitors.hpp"
#include "model/network/text.hpp"
#include "model/tester/signals.hpp"

// With D for `output_delay`, what the pins did in cycle p is observed in cycle p + D + 1. The state registers
// have the result in the next cycle, and the tester shows it in the one after.

namespace taemu::hardware {
namespace checker {
namespace {

class CheckerBuilder {
 public:
  CheckerBuilder(const CheckerConnections& tester, const Moves& moves, const Schedule& schedule)
      : tester_(tester),
        context_(tester.context),
        semantics_(context_, moves),
        alphabet_(moves.alphabet),
        network_(alphabet_.network),
        schedule_(schedule),
        unit_(context_.circuit().units.add(
            {"checker", "Follows the specifications and the observers, cycle by cycle"})) {}

  Verdicts make() {
    add_registers();
    follow(observe(tester_, unit_, semantics_.moves, schedule_));
    add_input_proxies(tester_, unit_, semantics_, schedule_, held_);
    return show();
  }

 private:
  NodeId add_bit(const std::string& name, const std::string& meaning) {
    return context_.stored({unit_, name, meaning}, one_bit);
  }

  void add_registers() {
    Snapshot& state = held_.state = semantics_.initial();
    for (const Slot slot : state.values.ids()) {
      const CellId cell = alphabet_.cells[slot];
      const std::string name = name_of(network_, cell);
      const Range values = network_.values_of(cell);
      state.values[slot] = context_.stored(
          {unit_, name + " checked", name + ", as the checker has it", {}, network_.cells[cell].initial},
          {values.low, values.high});
    }
    counters_.assign(state.clocks.size(), Builder::zero);
    for (Clock clock = 1; clock < alphabet_.clocks.dimension(); ++clock) {
      const CellId cell = alphabet_.clocks.cell(clock);
      const std::int64_t top = semantics_.moves.saturations[clock];
      const std::string name = cell ? name_of(network_, cell) : "age";
      Net net{unit_, name + " cycles",
              fmt::format("{}, in cycles up to {}",
                          cell ? "clock " + name : "the age of a deadline's obligation", top)};
      net.reset = context_.bounds(saturated(context_, state.clocks[clock], top)).low;
      counters_[clock] = context_.stored(std::move(net), {0, top});
      state.clocks[clock] = clock_at({counters_[clock]});
    }
    for (std::size_t query = 0; query < state.queries.size(); ++query) {
      const auto add = [&](const char* suffix, const char* meaning) {
        return add_bit(fmt::format("query_{} {}", query, suffix),
                       fmt::format("{}: {}", alphabet_.config.queries[query].formula, meaning));
      };
      state.queries[query] = {add("witnessed", "it has a witness"),
                              add("failed", "it could not be evaluated"),
                              add("open", "an obligation is open"), add("triggered", "the trigger holds"),
                              add("met", "an obligation has had its response")};
    }
    held_.violation = add_bit("breach", "no state explains the pins");
    const std::int64_t first = context_.plan.settings.output_delay() + 1;
    held_.uptime = context_.stored({unit_, "uptime", "the cycles since reset, until the first is checked"},
                                   {0, first + 1});
    started_ = add_bit("started", "a cycle has been checked");
    running_ = add_bit("running", "the first cycle's pins have come through");
    context_.drive(held_.uptime, {{context_.invert(started_), context_.plus(held_.uptime, 1)}});
    context_.drive(running_, {{context_.equal(held_.uptime, first - 1), Builder::one}});
    context_.drive(started_, {{Builder::one, running_}});
  }

  NodeId wire(const char* name, const char* meaning, NodeId value) {
    return context_.wire({unit_, name, meaning}, value);
  }

  void follow(const Observations& seen) {
    const Snapshot& state = held_.state;
    const IdRange<ComponentId> components = alphabet_.components.ids();
    Snapshot sampled = state;
    sample_interval(semantics_, sampled);
    InstantLogic logic(semantics_, schedule_, seen);
    CycleResult result = logic.follow(choose(context_, started_, sampled, state));
    Snapshot& after = result.after;
    logic.run_observers(after);

    // The state stays as it was when the breach was found: on arrival, at the events, or after them.
    const NodeId arrives = context_.choose(started_,
                                           context_.both(semantics_.allow_delay(state, alphabet_.devices),
                                                         semantics_.keep_invariants(state, components)),
                                           semantics_.keep_invariants(state, alphabet_.devices, true));
    const NodeId ran_out = wire("ran_out", "time could not pass up to this cycle",
                                context_.either(context_.invert(arrives), result.arrived.broken));
    const NodeId mismatch =
        wire("mismatch", "this cycle's pins are not allowed",
             context_.any({context_.invert(result.legal), seen.out_of_range, after.broken}));
    const NodeId rests = context_.both(semantics_.allow_delay(after, alphabet_.observers),
                                       semantics_.keep_invariants(after, alphabet_.observers));
    const NodeId steps = wire("steps", "the state moves on",
                              context_.unless(running_, context_.either(held_.violation, ran_out)));
    context_.drive(
        held_.violation,
        {{context_.both(running_, context_.any({ran_out, mismatch, context_.invert(rests)})), Builder::one}});
    for (const Slot slot : state.values.ids())
      context_.drive(state.values[slot],
                     {{steps, context_.choose(mismatch, result.arrived.values[slot], after.values[slot])}});
    for (std::size_t query = 0; query < state.queries.size(); ++query) {
      const QueryFlags& held = state.queries[query];
      context_.drive(held.witnessed, {{context_.unless(steps, mismatch), after.queries[query].witnessed}});
      for (const auto flag :
           {&QueryFlags::failed, &QueryFlags::open, &QueryFlags::triggered, &QueryFlags::met})
        context_.drive(held.*flag, {{running_, after.queries[query].*flag}});
    }
    const Snapshot next = semantics_.after_delay(after, per_cycle);
    for (std::size_t clock = 1; clock < counters_.size(); ++clock)
      context_.drive(
          counters_[clock],
          {{running_, saturated(context_, next.clocks[clock], semantics_.moves.saturations[clock])}});
  }

  Verdicts show() {
    IdSet<CellId> kept_by_environment = alphabet_.pinless;
    for (const Footprint& update : context_.plan.dependencies.updates) {
      for (const IdRange<CellId> cells : update.writes) {
        for (const CellId cell : cells) kept_by_environment.insert(cell);
      }
    }
    for (const CellId cell : network_.cells.ids()) {
      if (alphabet_.slots[cell] && !kept_by_environment.contains(cell))
        tester_.storage.write(cell, {Builder::one, held_.state.values[alphabet_.slots[cell]]});
    }
    const NodeId breached = add_bit("breached", "the checker has found a breach");
    context_.drive(breached, {{Builder::one, held_.violation}});
    const NodeId flag = context_.tapped_wire(Tap::Kind::conformance, 0,
                                             {unit_, "fault_conformance", "the sticky flag of conformance"},
                                             context_.either(breached, tester_.grants.refused));
    Verdicts verdicts{context_.either(tester_.grants.faulted, flag)};
    int count = 0;
    for (std::size_t query = 0; query < held_.state.queries.size(); ++query) {
      NodeId& bit = verdicts.monitors.emplace_back();
      if (!has_monitor(network_, alphabet_.config.queries[query])) continue;
      bit = add_monitor_bit(context_, query, count++);
      context_.drive(bit, {{Builder::one, held_.state.queries[query].witnessed}});
      show_if_met(context_, query, held_.state.queries[query].met);
    }
    return verdicts;
  }

  const CheckerConnections& tester_;
  LoweringContext& context_;
  Semantics semantics_;
  const Alphabet& alphabet_;
  const Network& network_;
  const Schedule& schedule_;
  UnitId unit_;
  CheckerState held_;
  std::vector<NodeId> counters_;  // by clock
  NodeId running_;
  NodeId started_;
};

}  // namespace
}  // namespace checker

Verdicts add_checker(const CheckerConnections& tester) {
  LoweringContext& context = tester.context;
  const LoweringInput& lowering_input = context.lowering_input;
  for (const Specification& device : context.plan.settings.wiring.devices) {
    if (device.latency > 0) throw std::logic_error("a latency has no hardware");
  }
  std::optional<conformance::Alphabet> alphabet;
  try {
    alphabet.emplace(conformance::Config{context.plan.model, context.plan.settings, lowering_input.queries,
                                         lowering_input.divider});
  } catch (const symbolic::LimitReached& limit) {
    throw Refusal(limit.what(), context.plan.settings.ports[PortId(0)].origin);
  }
  const checker::Moves moves(*alphabet);
  checker::check_environment_clocks(context, moves);
  const checker::Schedule schedule = checker::make_schedule(lowering_input, moves);
  std::vector<std::string>& notes = context.circuit().notes = checker::note_inexact_edges(context);
  for (std::string& note : checker::note_inexact_queries(context, *alphabet))
    notes.push_back(std::move(note));
  notes.insert(notes.end(), schedule.notes.begin(), schedule.notes.end());
  return checker::CheckerBuilder(tester, moves, schedule).make();
}

}  // namespace taemu::hardware
