#include "model/network/estimate.hpp"

#include <algorithm>
#include <bit>
#include <cstdlib>

#include "model/network/walk.hpp"

namespace taemu {
namespace {

constexpr Range truth{0, 1};

/// The smallest range that holds these values; the full 32-bit range if one of them would wrap.
Range spanning(std::initializer_list<std::int64_t> values) {
  const auto [low, high] = std::minmax(values);
  if (!all_32_bits.contains(low) || !all_32_bits.contains(high)) return all_32_bits;
  return {static_cast<std::int32_t>(low), static_cast<std::int32_t>(high)};
}

Range hull(Range a, Range b) { return spanning({a.low, a.high, b.low, b.high}); }

Estimate combine(BinaryOp op, Range left, Range right) {
  return {results_of(op, left, right), (has_trait(op, trait::fails_on_zero) && right.contains(0)) ||
                                           (has_trait(op, trait::fails_on_negative) && right.low < 0)};
}

struct Estimator {
  const Network& network;
  const Known& known;

  Estimate of(ExprId part) const { return estimate(network, part, known); }

  /// The values that a variable of this type can hold.
  /// With no initialiser it starts at 0, even outside its range.
  Range held_by(TypeId type) const { return hull(network.types[type].range, {0, 0}); }

  Estimate operator()(const Literal& node) const { return {{node.value, node.value}}; }
  Estimate operator()(const Load& node) const {
    return {held_by(node.place.type), may_fail(network, node.place)};
  }
  Estimate operator()(const Bulk& /*node*/) const { return {truth, true}; }
  Estimate operator()(const Deadlock& /*node*/) const { return {truth}; }

  Estimate operator()(const Unary& node) const {
    const auto [range, fails] = of(node.operand);
    const std::int64_t low = range.low;
    const std::int64_t high = range.high;
    switch (node.op) {
      case UnaryOp::logical_not: return {truth, fails};
      case UnaryOp::negate: return {spanning({-low, -high}), fails};
      case UnaryOp::absolute: break;
    }
    return {spanning({0, std::abs(low), std::abs(high)}), fails};
  }
  Estimate operator()(const Binary& node) const {
    const Estimate left = of(node.left);
    const Estimate right = of(node.right);
    const Estimate result = combine(node.op, left.range, right.range);
    return {result.range, result.may_fail || left.may_fail || right.may_fail};
  }
  Estimate operator()(const Conditional& node) const {
    const Estimate then = of(node.then);
    const Estimate otherwise = of(node.otherwise);
    return {hull(then.range, otherwise.range),
            of(node.condition).may_fail || then.may_fail || otherwise.may_fail};
  }
  Estimate operator()(const Assign& node) const {
    const Type& type = network.types[node.target.type];
    const Estimate operand = of(node.value);
    const Estimate stored = combine(node.op, held_by(node.target.type), operand.range);
    const bool fits =
        type.kind == Type::Kind::boolean ||
        (type.kind == Type::Kind::clock ? stored.range.low >= 0 : type.range.contains(stored.range));
    return {type.is_data() ? held_by(node.target.type) : stored.range,
            !fits || operand.may_fail || stored.may_fail || may_fail(network, node.target)};
  }
  Estimate operator()(const Call& node) const {
    const TypeId result = network.functions[node.function].result;
    return {result ? network.types[result].range : Range{}, true};
  }
  Estimate operator()(const Quantifier& node) const {
    const Estimate body = of(node.body);
    switch (node.op) {
      case Quantifier::Op::forall:
      case Quantifier::Op::exists: return {truth, body.may_fail};
      case Quantifier::Op::sum: break;
    }
    const std::int64_t count = network.types[network.symbols[node.variable].type].range.size();
    return {results_of(BinaryOp::multiply, body.range, spanning({count})), body.may_fail};
  }
  Estimate operator()(const ClockBound& node) const {
    return {truth, of(node.bound).may_fail || may_fail(network, node.term.clock) ||
                       may_fail(network, node.term.minus)};
  }
};

}  // namespace

Estimate estimate(const Network& network, ExprId expression) { return estimate(network, expression, {}); }

Estimate estimate(const Network& network, ExprId expression, const Known& known) {
  if (!expression) return {{1, 1}};
  Estimate result = std::visit(Estimator{network, known}, network.expressions[expression].node);
  if (known) result.range = known(expression).value_or(result.range);
  return result;
}

Range results_of(BinaryOp op, Range left, Range right) {
  const std::int64_t a = left.low;
  const std::int64_t b = left.high;
  const std::int64_t c = right.low;
  const std::int64_t d = right.high;
  const std::int64_t size = std::max(-a, b);
  switch (op) {
    case BinaryOp::add: return spanning({a + c, b + d});
    case BinaryOp::subtract: return spanning({a - d, b - c});
    case BinaryOp::multiply: return spanning({a * c, a * d, b * c, b * d});
    case BinaryOp::divide:
      return right.contains(0) ? spanning({-size, size}) : spanning({a / c, a / d, b / c, b / d});
    case BinaryOp::remainder: {
      const std::int64_t most = std::max({-c, d, std::int64_t{1}}) - 1;
      return spanning({std::clamp<std::int64_t>(a, -most, 0), std::clamp<std::int64_t>(b, 0, most)});
    }
    case BinaryOp::power: return all_32_bits;
    case BinaryOp::shift_left:
      return c < 0 || d > 31 ? all_32_bits : spanning({a << c, a << d, b << c, b << d});
    case BinaryOp::shift_right: return spanning({a, b, 0});
    case BinaryOp::minimum: return spanning({std::min(a, c), std::min(b, d)});
    case BinaryOp::maximum: return spanning({std::max(a, c), std::max(b, d)});
    case BinaryOp::bit_and:
      return a < 0 && c < 0 ? all_32_bits : spanning({0, std::min(a < 0 ? d : b, c < 0 ? b : d)});
    case BinaryOp::bit_or:
    case BinaryOp::bit_xor:
      if (a < 0 || c < 0) return all_32_bits;
      return spanning(
          {0, static_cast<std::int64_t>(std::bit_ceil(static_cast<std::uint64_t>(std::max(b, d)) + 1)) - 1});
    case BinaryOp::less:
    case BinaryOp::less_equal:
    case BinaryOp::greater_equal:
    case BinaryOp::greater:
    case BinaryOp::equal:
    case BinaryOp::not_equal:
    case BinaryOp::logical_and:
    case BinaryOp::logical_or:
    case BinaryOp::logical_xor: return truth;
    case BinaryOp::comma: break;
  }
  return right;
}

bool may_fail(const Network& network, const Place& place) {
  return std::any_of(place.subscripts.begin(), place.subscripts.end(), [&](const Subscript& subscript) {
    const Estimate index = estimate(network, subscript.index);
    return index.may_fail || !network.types[subscript.array].range.contains(index.range);
  });
}

bool has_quantifier(const Network& network, ExprId expression) {
  bool found = false;
  walk_all<Quantifier>(network, expression, [&](const Quantifier&, ExprId) { found = true; });
  return found;
}

}  // namespace taemu
