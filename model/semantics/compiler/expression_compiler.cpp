// Operators and conditions.

#include "model/semantics/compiler/expression_compiler.hpp"

#include <algorithm>
#include <bit>

#include "model/network/estimate.hpp"

namespace taemu {
namespace {

using jit::Condition;
using jit::Operation;

constexpr Range zero_or_one{0, 1};
constexpr Range not_negative{0, all_32_bits.high};

Condition condition_of(BinaryOp relation) {
  const bool if_equal = has_trait(relation, trait::if_equal);
  if (is_upper_bound(relation)) return if_equal ? Condition::less_equal : Condition::less;
  if (is_lower_bound(relation)) return if_equal ? Condition::greater_equal : Condition::greater;
  return if_equal ? Condition::equal : Condition::not_equal;
}

}  // namespace

jit::Operand ExpressionCompiler::value(ExprId id) {
  push(id);
  return stack_.pop();
}

void ExpressionCompiler::execute(ExprId id) {
  if (!id) return;
  const Expr::Node& node = network_.expressions[id].node;
  if (const auto* both = std::get_if<Binary>(&node); both != nullptr && both->op == BinaryOp::comma) {
    execute(both->left);
    execute(both->right);
  } else if (const auto* store = std::get_if<Assign>(&node)) {
    if (assign(*store)) stack_.pop();
    stack_.pop();
  } else {
    value(id);
  }
}

void ExpressionCompiler::jump_if(ExprId id, bool truth, jit::Label target) {
  if (!id) return truth ? out_.jump(target) : void();
  stack_.spill();
  const Expr::Node& node = network_.expressions[id].node;
  const auto* unary = std::get_if<Unary>(&node);
  const auto* binary = std::get_if<Binary>(&node);
  if (const auto* bound = std::get_if<ClockBound>(&node)) return jump_if(*bound, truth, target);
  if (unary != nullptr && unary->op == UnaryOp::logical_not) return jump_if(unary->operand, !truth, target);
  if (binary != nullptr && has_trait(binary->op, trait::short_circuits)) {
    const bool decisive = binary->op == BinaryOp::logical_or;
    const jit::Label skip = out_.new_label();
    jump_if(binary->left, decisive, decisive == truth ? target : skip);
    jump_if(binary->right, truth, target);
    return out_.bind(skip);
  }
  const bool compares = binary != nullptr && is_relation(binary->op);
  const Condition condition = compares ? condition_of(binary->op) : Condition::not_equal;
  push(compares ? binary->left : id);
  const jit::Operand right = compares ? value(binary->right) : 0;
  out_.jump_if(truth ? condition : opposite(condition), stack_.pop(), right, target);
}

void ExpressionCompiler::push(ExprId id) {
  std::visit([&](const auto& node) { this->push(node, id); }, network_.expressions[id].node);
}

void ExpressionCompiler::push(const Literal& node, ExprId /*id*/) {
  stack_.push(node.value, {node.value, node.value});
}

void ExpressionCompiler::push(const Deadlock& /*node*/, ExprId /*id*/) {
  stack_.push(in_context::deadlocked, zero_or_one);
}

void ExpressionCompiler::push(const Unary& node, ExprId /*id*/) {
  if (node.op == UnaryOp::absolute) {
    push(node.operand);
    const jit::Register number = stack_.load();
    out_.move(stack_.push_register(), 0);
    out_.apply(Operation::subtract, stack_[0].at, number);
    out_.apply(Operation::maximum, number, stack_.pop());
    out_.wrap(number);
    stack_[0].range = all_32_bits;
    return;
  }
  stack_.push(0, {0, 0});
  push(node.operand);
  calculate(node.op == UnaryOp::negate ? BinaryOp::subtract : BinaryOp::equal);
}

void ExpressionCompiler::push(const Binary& node, ExprId id) {
  if (has_trait(node.op, trait::short_circuits)) return push_truth(id);
  node.op == BinaryOp::comma ? execute(node.left) : push(node.left);
  push(node.right);
  if (node.op != BinaryOp::comma) calculate(node.op);
}

void ExpressionCompiler::push(const Conditional& node, ExprId /*id*/) {
  const jit::Label otherwise = out_.new_label();
  const jit::Label end = out_.new_label();
  const auto give = [&](ExprId branch) {
    push(branch);
    const Range range = stack_[0].range;
    out_.move(jit::value_register, stack_.pop());
    return range;
  };
  jump_if(node.condition, false, otherwise);
  const Range first = give(node.then);
  out_.jump(end);
  out_.bind(otherwise);
  const Range second = give(node.otherwise);
  out_.bind(end);
  stack_.push(jit::value_register, {std::min(first.low, second.low), std::max(first.high, second.high)});
}

void ExpressionCompiler::push_truth(ExprId id) {
  const jit::Label is_false = out_.new_label();
  const jit::Label end = out_.new_label();
  jump_if(id, false, is_false);
  out_.move(jit::value_register, 1);
  out_.jump(end);
  out_.bind(is_false);
  out_.move(jit::value_register, 0);
  out_.bind(end);
  stack_.push(jit::value_register, zero_or_one);
}

void ExpressionCompiler::calculate(BinaryOp op) {
  if (has_trait(op, trait::fails_on_negative)) require_in(not_negative);
  const Range result = results_of(op, stack_[1].range, stack_[0].range);
  const auto apply_to_left = [&](Operation operation) {
    const jit::Register left = stack_.load(1);
    out_.apply(operation, left, stack_.pop());
  };
  const auto apply_and_wrap = [&](Operation operation) {
    apply_to_left(operation);
    if (result == all_32_bits) out_.wrap(stack_.load());
  };
  switch (op) {
    case BinaryOp::power: raise_to_power(); break;
    case BinaryOp::multiply: apply_and_wrap(Operation::multiply); break;
    case BinaryOp::divide:
    case BinaryOp::remainder: divide(op); break;
    case BinaryOp::add: apply_and_wrap(Operation::add); break;
    case BinaryOp::subtract: apply_and_wrap(Operation::subtract); break;
    case BinaryOp::shift_left:
    case BinaryOp::shift_right:
      if (stack_[0].range.high > 32) out_.apply(Operation::minimum, stack_.load(), 32);
      apply_and_wrap(op == BinaryOp::shift_left ? Operation::shift_left : Operation::shift_right);
      break;
    case BinaryOp::minimum: apply_to_left(Operation::minimum); break;
    case BinaryOp::maximum: apply_to_left(Operation::maximum); break;
    case BinaryOp::less:
    case BinaryOp::less_equal:
    case BinaryOp::greater_equal:
    case BinaryOp::greater:
    case BinaryOp::equal:
    case BinaryOp::not_equal: {
      const jit::Operand right = stack_.pop();
      const jit::Operand left = stack_.pop();
      // If that spills a value, neither operand had a register.
      out_.set_if(stack_.push_register(), condition_of(op), left, right);
      break;
    }
    case BinaryOp::bit_and: apply_to_left(Operation::bit_and); break;
    case BinaryOp::bit_xor: apply_to_left(Operation::bit_xor); break;
    case BinaryOp::bit_or: apply_to_left(Operation::bit_or); break;
    case BinaryOp::logical_and:
    case BinaryOp::logical_or:
    case BinaryOp::logical_xor:
      make_boolean(1);
      make_boolean(0);
      apply_to_left(op == BinaryOp::logical_xor  ? Operation::bit_xor
                    : op == BinaryOp::logical_or ? Operation::bit_or
                                                 : Operation::bit_and);
      break;
    case BinaryOp::comma: stack_.pop_second(); break;
  }
  stack_[0].range = result;
}

void ExpressionCompiler::divide(BinaryOp op) {
  const bool quotient = op == BinaryOp::divide;
  const jit::Register left = stack_.load(1);
  const Range divisors = stack_[0].range;
  const jit::Operand divisor = stack_.pop();
  const auto bits = static_cast<std::uint32_t>(divisors.low);
  if (std::holds_alternative<std::int64_t>(divisor) && divisors.low > 0 && std::has_single_bit(bits) &&
      stack_[0].range.low >= 0) {
    return quotient ? out_.apply(Operation::shift_right, left, std::countr_zero(bits))
                    : out_.apply(Operation::bit_and, left, divisors.low - 1);
  }
  // Processors trap on these two divisors, so a declared range does not rule them out.
  const jit::Label end = out_.new_label();
  if (!std::holds_alternative<std::int64_t>(divisor) || divisors.contains(0) || divisors.contains(-1)) {
    const jit::Label ordinary = out_.new_label();
    out_.jump_if(Condition::equal, divisor, 0, out_.failure());
    out_.jump_if(Condition::not_equal, divisor, -1, ordinary);
    out_.apply(Operation::multiply, left, quotient ? -1 : 0);
    out_.wrap(left);
    out_.jump(end);
    out_.bind(ordinary);
  }
  out_.apply(quotient ? Operation::divide : Operation::remainder, left, divisor);
  out_.bind(end);
}

void ExpressionCompiler::raise_to_power() {
  const jit::Register base = stack_.load(1);
  const jit::Register exponent = stack_.load(0);
  const jit::Register result = stack_.push_register();
  const jit::Label again = out_.new_label();
  const jit::Label is_even = out_.new_label();
  out_.move(result, 1);
  out_.bind(again);
  out_.jump_if(Condition::no_common_bits, exponent, 1, is_even);
  out_.apply(Operation::multiply, result, base);
  out_.bind(is_even);
  out_.apply(Operation::multiply, base, base);
  out_.apply(Operation::shift_right, exponent, 1);
  out_.jump_if(Condition::not_equal, exponent, 0, again);
  out_.wrap(result);
  stack_.pop_second();
  stack_.pop_second();
}

void ExpressionCompiler::make_boolean(std::size_t depth) {
  if (zero_or_one.contains(stack_[depth].range)) return;
  const jit::Register number = stack_.load(depth);
  out_.set_if(number, Condition::not_equal, number, 0);
  stack_[depth].range = zero_or_one;
}

void ExpressionCompiler::require_in(Range range) {
  auto& [at, known, slot] = stack_[0];
  if (known.low < range.low) out_.jump_if(Condition::less, at, range.low, out_.failure());
  if (known.high > range.high) out_.jump_if(Condition::greater, at, range.high, out_.failure());
  // If the two ranges are apart, what follows never runs.
  if (!std::holds_alternative<std::int64_t>(at))
    known = {std::clamp(known.low, range.low, range.high), std::clamp(known.high, range.low, range.high)};
}

void ExpressionCompiler::spend(std::int64_t steps) {
  out_.apply(Operation::subtract, in_context::steps_left, steps);
  out_.jump_if(Condition::less, in_context::steps_left, 0, out_.failure());
}

}  // namespace taemu
