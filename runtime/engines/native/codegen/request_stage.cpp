// The compiled counterpart of `raise_requests`. The current invariant is known to hold, since the kernel
// deoptimises at any fault.

#include <algorithm>

#include "model/network/estimate.hpp"
#include "model/network/operands.hpp"
#include "model/network/walk.hpp"
#include "runtime/engines/native/codegen/stage_writer.hpp"

namespace taemu::engines {
namespace {

using jit::Condition;
using jit::Operation;

/// The conjuncts of a guard. If none can fail, those that compare clocks come last, so that they set no alarm
/// while another is false.
std::vector<ExprId> conjuncts_of(const Network& network, ExprId guard) {
  std::vector<ExprId> conjuncts = operands_of(network, guard, BinaryOp::logical_and);
  if (conjuncts.size() > 1 && !estimate(network, guard).may_fail) {
    std::stable_partition(conjuncts.begin(), conjuncts.end(), [&](ExprId conjunct) {
      return !std::holds_alternative<ClockBound>(network.expressions[conjunct].node);
    });
  }
  return conjuncts;
}

class RequestWriter : StageWriter {
 public:
  RequestWriter(CodeTarget& target, std::size_t word)
      : StageWriter(target, word, target.memory.current_code, offsetof(LocationCode, request)),
        now_(target.unit, out),
        next_tick_(target.unit, out, instants_per_tick) {}

  jit::Routine write_entry() {
    out.move(remaining, jit::value_register);
    for_each_latch([&](jit::Register latch, const Bits& word) { out.move(latch, memory.at(&word)); });
    dispatch();
    return out.finish();
  }

  jit::Routine write(ProcessId process, LocationId id) {
    const Location& location = network.processes[process].locations[id];
    const LocationFacts& facts = code_plan.locations[process][id];
    own_bit_ = bit_of(process);
    if (facts.fused)
      out.move(memory.at(&memory.latched_code[process.index]), memory.code_position(process, id));
    if (facts.timed) out.move(alarm_register, Instant::never().count);

    std::int32_t word = code_plan.first_words[process];
    for (std::span<const EdgeId> rest = location.edges; !rest.empty(); ++word) {
      const auto own_word = static_cast<std::int32_t>(word_of(code_plan.edges[rest.front()].slot));
      clear_requests(std::exchange(word, own_word), own_word);
      const auto end = std::find_if(rest.begin(), rest.end(), [&](EdgeId edge) {
        return word_of(code_plan.edges[edge].slot) != static_cast<std::size_t>(word);
      });
      write_word({rest.begin(), end}, word);
      rest = {end, rest.end()};
    }
    clear_requests(word, code_plan.first_words[process + 1]);
    write_holder(location);
    if (facts.timed) out.move(memory.at(&memory.alarms[process.index]), alarm_register);

    const jit::Label done = out.new_label();
    dispatch(done);
    out.bind(done);
    for_each_latch([&](jit::Register latch, const Bits& latched) { out.move(memory.at(&latched), latch); });
    out.return_to_caller();
    return out.finish();
  }

 private:
  static constexpr jit::Register owners{8};
  static constexpr jit::Register holders{9};
  static constexpr jit::Register able{10};
  static constexpr jit::Register asked{11};  // one word of the process's requests

  void for_each_latch(const auto& visit) {
    visit(owners, bits.owners);
    visit(holders, bits.holders);
    if (!code_plan.plan.all_eager) visit(able, bits.able);
  }

  /// Clears these words of the requests, in which the location has no edge.
  void clear_requests(std::int32_t first, std::int32_t end) {
    constexpr std::int32_t most_unrolled = 4;
    if (end - first <= most_unrolled) {
      for (std::int32_t word = first; word < end; ++word) out.move(memory.at(&memory.asked[word]), 0);
      return;
    }
    const jit::Label again = out.new_label();
    out.move(asked, first);
    out.bind(again);
    out.move(jit::Memory{jit::context_register, memory.at(memory.asked.data()).offset, asked}, 0);
    out.apply(Operation::add, asked, 1);
    out.jump_if(Condition::less, asked, end, again);
  }

  /// Raises the requests for the location's edges in one word.
  void write_word(std::span<const EdgeId> edges, std::int32_t word) {
    const auto slots_where = [&](const auto& test) {
      Bits slots = 0;
      for (const EdgeId edge : edges) slots |= test(edge) ? bit_of(code_plan.edges[edge].slot) : 0;
      return slots;
    };
    const Bits certain = slots_where([&](EdgeId edge) { return !network.edges[edge].guard; });
    const Bits blockable = slots_where([&](EdgeId edge) { return code_plan.edges[edge].may_block(); });
    const Bits expirable = slots_where([&](EdgeId edge) { return code_plan.edges[edge].may_expire; });
    const Bits active = slots_where([&](EdgeId edge) { return !network.edges[edge].listens(); });
    const Bits plain = slots_where([&](EdgeId edge) { return code_plan.is_plain(edge); });
    const jit::Memory blocked = memory.at(&memory.blocked[word]);
    const jit::Memory expiring = memory.at(&memory.expiring[word]);

    if (blockable != 0) out.move(blocked, 0);
    if (expirable != 0) out.move(expiring, 0);
    out.move(asked, mask(certain));
    for (const EdgeId edge : edges) write_edge(edge, blocked, expiring);
    out.move(memory.at(&memory.asked[word]), asked);

    latch_if_asked(owners, active, certain);
    if (code_plan.plan.all_eager) return;
    if ((plain & blockable) != 0) {
      // Only an edge that is asked for can be blocked.
      out.apply(Operation::bit_xor, asked, blocked);
    }
    latch_if_asked(able, plain, certain & ~blockable);
    if ((plain & expirable) == 0) return;
    out.apply(Operation::bit_and, asked, expiring);
    latch_if_asked(memory.at(&bits.urged), plain & expirable, 0);
  }

  /// Adds the process to a set if `asked` has one of these slots, as it always has those that are `certain`.
  void latch_if_asked(jit::Operand set, Bits slots, Bits certain) {
    if (slots == 0) return;
    const jit::Label skip = out.new_label();
    if ((slots & certain) == 0) out.jump_if(Condition::no_common_bits, asked, mask(slots), skip);
    include(set, own_bit_);
    out.bind(skip);
  }

  void write_edge(EdgeId id, jit::Memory blocked, jit::Memory expiring) {
    const Edge& edge = network.edges[id];
    const EdgeFacts& facts = code_plan.edges[id];
    const Bits slot = bit_of(facts.slot);
    if (!facts.computes_channel && !facts.may_block() && !facts.may_expire && is_comparison(edge.guard)) {
      // A guard on data is hard to predict, so this has no branch.
      const jit::Operand holds = now_.value(edge.guard);
      if (slot != 1) out.apply(Operation::shift_left, holds, std::countr_zero(slot));
      return out.apply(Operation::bit_or, asked, holds);
    }
    const jit::Label end = out.new_label();
    for (const ExprId conjunct : conjuncts_of(network, edge.guard)) now_.jump_if(conjunct, false, end);
    if (edge.guard) include(asked, slot);
    if (facts.computes_channel)
      out.move(memory.at(&memory.channels[id.index]), now_.cell(edge.sync->channel));
    for (const ExprId condition : facts.conditions.value_or(std::vector<ExprId>{})) {
      const jit::Label holds = out.new_label();
      now_.jump_if(condition, true, holds);
      include(blocked, slot);
      out.bind(holds);
    }
    if (facts.may_expire) {
      const ExprId invariant = code_plan.plan.random->closing_invariant(id);
      const jit::Label expires = out.new_label();
      next_tick_.jump_if(edge.guard, false, expires);
      now_.jump_if(invariant, false, end);
      next_tick_.jump_if(invariant, true, end);
      out.bind(expires);
      include(expiring, slot);
    }
    out.bind(end);
  }

  /// True for a comparison of integers, whose value the compiler leaves in a register.
  bool is_comparison(ExprId guard) const {
    const auto* binary = guard ? std::get_if<Binary>(&network.expressions[guard].node) : nullptr;
    return binary != nullptr && is_relation(binary->op);
  }

  void write_holder(const Location& location) {
    const bool may_wait = location.kind == Location::Kind::ordinary;
    if (may_wait && !location.invariant) return;
    const jit::Label waits = out.new_label();
    if (may_wait) next_tick_.jump_if(location.invariant, true, waits);
    include(holders, own_bit_);
    out.bind(waits);
  }

  ExpressionCompiler now_;
  ExpressionCompiler next_tick_;
  Bits own_bit_ = 0;
};

}  // namespace

jit::Routine write_request_entry(CodeTarget& target, std::size_t word) {
  return RequestWriter(target, word).write_entry();
}

jit::Routine write_request(CodeTarget& target, ProcessId process, LocationId location) {
  return RequestWriter(target, word_of(process)).write(process, location);
}

}  // namespace taemu::engines
