// Comparisons and resets of clocks. A running clock holds its stamp, and a stopped one its value.

#include "model/semantics/compiler/expression_compiler.hpp"

namespace taemu {

using jit::Condition;
using jit::Operation;

void ExpressionCompiler::push(const ClockBound& /*node*/, ExprId id) { push_truth(id); }

// In half ticks, `term <= bound` is `term < bound + 1`. So one or two tests of "below" decide each relation.
void ExpressionCompiler::jump_if(const ClockBound& node, bool truth, jit::Label target) {
  const bool if_equal = has_trait(node.relation, trait::if_equal);
  if (is_equality(node.relation)) {
    const bool wants_equal = if_equal == truth;
    const jit::Label skip = out_.new_label();
    push_crossing(node, 0);
    jump_if_below(true, wants_equal ? skip : target);
    out_.apply(Operation::add, stack_[1].at, 1);
    jump_if_below(wants_equal, target);
    out_.bind(skip);
  } else {
    const bool is_upper = is_upper_bound(node.relation);
    push_crossing(node, is_upper == if_equal ? 1 : 0);
    jump_if_below(is_upper == truth, target);
  }
  stack_.pop();
  stack_.pop();
}

void ExpressionCompiler::push_crossing(const ClockBound& node, std::int64_t more) {
  const bool is_difference = static_cast<bool>(node.term.minus.symbol);
  push(node.bound);
  scale();
  if (!unit_.clocks_may_stop && !is_difference) more -= delay_;
  if (auto* known = std::get_if<std::int64_t>(&stack_[0].at)) {
    *known += more;
  } else if (more != 0) {
    out_.apply(Operation::add, stack_.load(), more);
  }
  if (is_difference) out_.apply(Operation::add, stack_.load(), in_context::now);
  stack_.push(unit_.clocks_may_stop || is_difference ? 0 : 1);
  add_clock(node.term.clock, Operation::add, Operation::subtract);
  if (is_difference) add_clock(node.term.minus, Operation::subtract, Operation::add);
}

// Adds `now` minus the clock's value to the crossing, and its rate to the rate.
void ExpressionCompiler::add_clock(const Place& clock, Operation add, Operation subtract) {
  const Address address = address_of(clock);
  const jit::Memory word = word_at(address, 0);
  const std::size_t depth = address.is_computed ? 1 : 0;
  const jit::Register crossing = stack_.load(depth + 1);
  if (unit_.clocks_may_stop) {
    const jit::Register rate = stack_.load(depth);
    const jit::Register running = stack_.push_register();
    const jit::Label is_stopped = out_.new_label();
    const jit::Label end = out_.new_label();
    out_.load_byte(running, word + running_offset);
    out_.jump_if(Condition::equal, stack_.pop(), 0, is_stopped);
    out_.apply(add, rate, 1);
    out_.apply(add, crossing, word);
    if (delay_ != 0) out_.apply(subtract, crossing, delay_);
    out_.jump(end);
    out_.bind(is_stopped);
    out_.apply(add, crossing, in_context::now);
    out_.apply(subtract, crossing, word);
    out_.bind(end);
  } else {
    out_.apply(add, crossing, word);
  }
  if (address.is_computed) stack_.pop();
}

void ExpressionCompiler::jump_if_below(bool below, jit::Label target) {
  const Condition condition = below ? Condition::greater : Condition::less_equal;
  const jit::Operand crossing = stack_[1].at;
  const jit::Operand rate = stack_[0].at;
  const jit::Register scratch = stack_.push_register();
  stack_.pop();
  if (rate == jit::Operand(0) || (rate == jit::Operand(1) && !below)) {
    out_.jump_if(condition, crossing, in_context::now, target);
  } else {
    const jit::Label skip = out_.new_label();
    out_.jump_if(opposite(condition), crossing, in_context::now, skip);
    track_change(below, scratch);
    out_.jump(target);
    out_.bind(skip);
  }
  track_change(!below, scratch);
}

// Lowers `stable_until`, if the term is moving towards its bound.
void ExpressionCompiler::track_change(bool below, jit::Register scratch) {
  const jit::Operand crossing = stack_[1].at;
  const jit::Operand rate = stack_[0].at;
  const jit::Operand towards = below ? 1 : -1;
  if (std::holds_alternative<std::int64_t>(rate) && rate != towards) return;
  const jit::Label end = out_.new_label();
  if (rate != towards) out_.jump_if(Condition::not_equal, rate, towards, end);
  jit::Operand change = crossing;
  if (!below) {
    out_.move(scratch, in_context::now);
    out_.apply(Operation::add, scratch, scratch);
    out_.apply(Operation::subtract, scratch, crossing);
    out_.apply(Operation::add, scratch, 1);
    change = scratch;
  }
  if (std::holds_alternative<jit::Register>(unit_.stable_until)) {
    out_.apply(Operation::minimum, unit_.stable_until, change);
  } else {
    out_.move(scratch, change);
    out_.apply(Operation::minimum, scratch, unit_.stable_until);
    out_.move(unit_.stable_until, scratch);
  }
  out_.bind(end);
}

void ExpressionCompiler::set_clock(jit::Memory clock) {
  if (const jit::Operand units = stack_[0].at; std::holds_alternative<std::int64_t>(units)) {
    stack_.push(units);
  } else {
    out_.move(stack_.push_register(), units);
  }
  scale();
  if (unit_.is_trial) {
    out_.move(clock, stack_.pop());
    return out_.move(clock + running_offset, 0);
  }
  const jit::Label end = out_.new_label();
  if (unit_.clocks_may_stop) {
    const jit::Register running = stack_.push_register();
    out_.load_byte(running, clock + running_offset);
    out_.move(clock, stack_[1].at);
    out_.jump_if(Condition::equal, stack_.pop(), 0, end);
  }
  out_.move(clock, in_context::now);
  if (const jit::Operand instants = stack_.pop(); instants != jit::Operand(0))
    out_.apply(Operation::subtract, clock, instants);
  out_.bind(end);
}

void ExpressionCompiler::scale() {
  auto* units = std::get_if<std::int64_t>(&stack_[0].at);
  const auto* factor = std::get_if<std::int64_t>(&unit_.instants_per_unit);
  if (units != nullptr && factor != nullptr) {
    *units *= *factor;
  } else if (units == nullptr || *units != 0) {
    out_.apply(Operation::multiply, stack_.load(), unit_.instants_per_unit);
  }
}

}  // namespace taemu
