// The part of Checker that handles `name(arguments)`.

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "frontend/uppaal/checker.hpp"
#include "frontend/uppaal/types.hpp"

namespace taemu::uppaal {
namespace {

void require_arguments(const Builder& builder, const syntax::Expr& call, std::size_t count) {
  const std::size_t given = call.operands.size() - 1;
  if (given == count) return;
  builder.fail(
      call.origin, Code::bad_arguments,
      fmt::format("`{}` takes {}, not {}", call.operands[0].name, counted(count, "argument"), given));
}

}  // namespace

Value Checker::call(const syntax::Expr& expr) {
  const syntax::Expr& callee = expr.operands[0];
  if (callee.kind == syntax::Expr::Kind::name && callee.name == "abs" && scope_.find("abs") == nullptr) {
    require_arguments(builder_, expr, 1);
    return Integer{builder_.unary(UnaryOp::absolute, integer(expr.operands[1]), expr.origin)};
  }
  const Value target = value(callee);
  if (const auto* family = std::get_if<const Family*>(&target)) return pick_process(**family, expr);
  const auto* found = std::get_if<const Routine*>(&target);
  if (found == nullptr) mismatch("a function", target, callee.origin);

  const Routine& routine = **found;
  if (routine.has_errors) {
    // It must never run, and nor must a function that calls it.
    if (frame_.use == Frame::Use::constant || frame_.use == Frame::Use::argument) throw FollowOn{};
    ++builder_.findings.failures;
    frame_.oldest_read = SymbolId(-1);
  }
  if (!routine.id) {
    builder_.fail(expr.origin, Code::recursion, fmt::format("`{}` cannot call itself", routine.name));
  }
  require_arguments(builder_, expr, routine.parameters.size());
  if (routine.reads_state) note_read(SymbolId(0), fmt::format("{}()", routine.name), expr.origin);
  if (routine.writes_state) note_state_change(fmt::format("the state, in `{}`", routine.name), expr.origin);
  frame_.callee_depth = std::max(frame_.callee_depth, routine.depth);
  return call_routine(routine, expr);
}

Value Checker::call_routine(const Routine& routine, const syntax::Expr& expr) {
  Call node{routine.id};
  std::vector<ExprId> preludes;
  for (std::size_t i = 0; i < routine.parameters.size(); ++i) {
    const Routine::Parameter& parameter = routine.parameters[i];
    const DataType& type = *parameter.type.type;
    const syntax::Expr& argument = expr.operands[i + 1];
    if (!parameter.reference && type.is_leaf()) {
      node.arguments.emplace_back(integer(argument, type.scalar_set()));
      continue;
    }
    Object passed = parameter.reference ? pass_reference(parameter, argument) : aggregate(argument, type);
    if (passed.prelude) preludes.push_back(passed.prelude);
    node.arguments.emplace_back(std::move(passed.place));
  }

  const bool returns_aggregate = routine.result != nullptr && !routine.result->is_leaf();
  Object result;
  if (returns_aggregate) {
    result = temporary(*routine.result, "result", expr.origin);
    node.arguments.emplace_back(result.place);
  }
  preludes.push_back(builder_.add(std::move(node), expr.origin));
  result.prelude = builder_.chain(BinaryOp::comma, preludes, expr.origin);
  if (returns_aggregate) return result;
  if (routine.result == nullptr) return Effect{result.prelude};
  return Integer{result.prelude, routine.result->scalar_set()};
}

Object Checker::pass_reference(const Routine::Parameter& parameter, const syntax::Expr& argument) {
  const DataType& type = *parameter.type.type;
  const Value given = value(argument);
  if (parameter.type.constant && type.is_data() && !std::holds_alternative<Object>(given)) {
    const ExprId id = as_integer(given, argument.origin, type.scalar_set());
    Object copied = temporary(type, "argument", argument.origin);
    copied.prelude = builder_.add(Assign{copied.place, id}, argument.origin);
    return copied;
  }
  Object passed = referent(given, parameter.type, argument.origin);
  if (parameter.written) note_write(passed, argument.origin);
  return passed;
}

Object Checker::referent(const Value& given, const Qualified& type, Origin origin) {
  const auto* stored = std::get_if<Object>(&given);
  if (stored == nullptr) mismatch(fmt::format("a reference to `{}`", spelling_of(*type.type)), given, origin);
  require_match(builder_, *type.type, *stored->type, type.constant ? Match::by_value : Match::by_reference,
                origin);
  if (!stored->writable && !type.constant && !stored->type->holds_channels) {
    builder_.fail(origin, Code::read_only,
                  "this cannot be changed, so its reference parameter must be `const`");
  }
  return *stored;
}

Value Checker::pick_process(const Family& family, const syntax::Expr& expr) {
  require_arguments(builder_, expr, family.parameters.size());
  std::int64_t position = 0;
  for (std::size_t i = 0; i < family.parameters.size(); ++i) {
    const syntax::Expr& argument = expr.operands[i + 1];
    Frame frame(Frame::Use::constant, builder_.network);
    Checker checker(builder_, scope_, frame);
    // Reports number the members of a scalar set, so a query may too.
    const Value given = checker.value(argument);
    const ExprId id = checker.as_integer(given, argument.origin, scalar_set_of(given));
    if (!frame_.reachable) continue;

    const std::int32_t chosen = builder_.evaluate({&id, 1}, frame).front();
    const Range range = family.parameters[i];
    if (!range.contains(chosen)) {
      builder_.fail(argument.origin, Code::out_of_range,
                    fmt::format("there is no such `{}`: {} is outside {}..{}", expr.operands[0].name, chosen,
                                range.low, range.high));
    }
    position = position * range.size() + (chosen - range.low);
  }
  return family.first + static_cast<std::int32_t>(position);
}

}  // namespace taemu::uppaal
