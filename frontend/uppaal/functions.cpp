#include "frontend/uppaal/functions.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "frontend/uppaal/checker.hpp"
#include "frontend/uppaal/types.hpp"
#include "frontend/uppaal/variables.hpp"

namespace taemu::uppaal {
namespace {

using StatementKind = syntax::Statement::Kind;

bool always_returns(const syntax::Statement& statement) {
  const std::vector<syntax::Statement>& inner = statement.statements;
  switch (statement.kind) {
    case StatementKind::skipped:
    case StatementKind::leave: return true;
    case StatementKind::block:
    case StatementKind::do_loop:
    case StatementKind::for_each: return std::any_of(inner.begin(), inner.end(), always_returns);
    case StatementKind::branch:
      return inner.size() == 2 && std::all_of(inner.begin(), inner.end(), always_returns);
    default: return false;
  }
}

/// UPPAAL calls functions with these names by itself.
bool is_hook(std::string_view name) {
  return (name.starts_with("__ON_") && name.ends_with("__")) || name == "__before_update" ||
         name == "__after_update";
}

/// Checks and lowers the statements of one function.
struct Body {
  Builder& builder;
  Frame& frame;
  const Routine& routine;
  Object result;  // where an array or a record is returned

  Checker checker(const Scope& scope) const { return {builder, scope, frame}; }
  StatementId evaluate(ExprId id, Origin origin) const { return builder.add(Evaluate{id}, origin); }

  StatementId block(Scope& scope, const syntax::Statement& node) const {
    Block lowered;
    for (const syntax::Statement& inner : node.statements) {
      if (inner.kind == StatementKind::declare) {
        builder.attempt_declaration(*inner.variables, [&] { declare(scope, *inner.variables, lowered); });
      } else {
        builder.attempt([&] { lowered.statements.push_back(statement(scope, inner)); });
      }
    }
    return builder.add(std::move(lowered), node.origin);
  }

  StatementId statement(const Scope& scope, const syntax::Statement& node) const {
    switch (node.kind) {
      case StatementKind::evaluate: return evaluate(checker(scope).effect(node.expressions[0]), node.origin);
      case StatementKind::assertion:
        return builder.add(Assert{checker(scope).integer(node.expressions[0])}, node.origin);
      case StatementKind::branch: return branch(scope, node);
      case StatementKind::while_loop:
      case StatementKind::do_loop: return loop(scope, node);
      case StatementKind::for_loop: return for_loop(scope, node);
      case StatementKind::for_each: return for_each(scope, node);
      case StatementKind::leave: return leave(scope, node);
      case StatementKind::skipped: throw FollowOn{};
      default: break;
    }
    Scope inner(&scope);
    return block(inner, node);
  }

  StatementId branch(const Scope& scope, const syntax::Statement& node) const {
    If lowered{checker(scope).integer(node.expressions[0]), statement(scope, node.statements[0])};
    if (node.statements.size() == 2) lowered.otherwise = statement(scope, node.statements[1]);
    return builder.add(lowered, node.origin);
  }

  StatementId loop(const Scope& scope, const syntax::Statement& node) const {
    return builder.add(Loop{checker(scope).integer(node.expressions[0]), statement(scope, node.statements[0]),
                            node.kind == StatementKind::while_loop},
                       node.origin);
  }

  StatementId for_loop(const Scope& scope, const syntax::Statement& node) const {
    const StatementId start = evaluate(checker(scope).effect(node.expressions[0]), node.origin);
    const ExprId condition = checker(scope).integer(node.expressions[1]);
    const StatementId step = evaluate(checker(scope).effect(node.expressions[2]), node.origin);
    const StatementId round = builder.add(Block{{statement(scope, node.statements[0]), step}}, node.origin);
    return builder.add(Block{{start, builder.add(Loop{condition, round}, node.origin)}}, node.origin);
  }

  StatementId for_each(const Scope& scope, const syntax::Statement& node) const {
    const syntax::Expr& name = node.expressions[0];
    const DataType& range = resolve_range(builder, scope, *node.expressions[1].type);
    const Object variable = builder.add_local(frame, {name.name, name.origin}, {&range, true});
    Scope inner(&scope);
    inner.add(name.name, name.origin, variable);
    return builder.add(ForEach{variable.place.symbol, statement(inner, node.statements[0])}, node.origin);
  }

  StatementId leave(const Scope& scope, const syntax::Statement& node) const {
    if (node.expressions.empty() != (routine.result == nullptr)) {
      builder.fail(
          node.origin, Code::type_mismatch,
          fmt::format("`{}` {}", routine.name,
                      node.expressions.empty() ? "must return a value" : "is `void`, and returns no value"));
    }
    if (node.expressions.empty()) return builder.add(Return{}, node.origin);
    const syntax::Expr& value = node.expressions[0];
    if (routine.result->is_leaf()) {
      return builder.add(Return{checker(scope).integer(value, routine.result->scalar_set())}, node.origin);
    }
    const StatementId copy = evaluate(checker(scope).store(result, value, node.origin), node.origin);
    return builder.add(Block{{copy, builder.add(Return{}, node.origin)}}, node.origin);
  }

  void declare(Scope& scope, const syntax::Variables& variables, Block& into) const {
    if (variables.is_typedef) return declare_variables(builder, scope, variables);
    const Qualified base = resolve(builder, scope, variables.type);
    if (!base.type->holds_only_data()) {
      builder.fail(variables.type.origin, Code::bad_type,
                   "a function cannot have clocks or channels of its own");
    }
    for (const syntax::Declarator& declarator : variables.declarators) {
      const Qualified type = with_sizes(builder, scope, base, declarator.sizes);
      require_initialiser(builder, declarator, type);
      builder.declare(scope, declarator.name, local(scope, declarator, type, into));
    }
  }

  Entity local(const Scope& scope, const syntax::Declarator& declarator, const Qualified& type,
               Block& into) const {
    const Origin origin = declarator.name.origin;
    Object variable = builder.add_local(frame, declarator.name, type);
    if (!declarator.initialiser) {
      into.statements.push_back(builder.add(Clear{variable.place.symbol}, origin));
      return variable;
    }
    if (type.constant && type.type->is_data()) {
      const ExprId id = checker(scope).integer(*declarator.initialiser, type.type->scalar_set());
      if (const auto known = builder.literal_value(id); known && type.type->range.contains(*known)) {
        return Constant{*known, type.type->scalar_set()};
      }
      into.statements.push_back(evaluate(builder.add(Assign{variable.place, id}, origin), origin));
      return variable;
    }
    for_each_piece(builder, variable, *declarator.initialiser,
                   [&](const Object& part, const syntax::Expr& value) {
                     into.statements.push_back(evaluate(checker(scope).store(part, value, origin), origin));
                   });
    return variable;
  }
};

const DataType* result_of(Builder& builder, const Scope& scope, const syntax::Function& function) {
  if (function.result.kind == syntax::Type::Kind::nothing) return nullptr;
  const DataType* result = resolve(builder, scope, function.result).type;
  if (!result->holds_only_data()) {
    builder.fail(function.result.origin, Code::bad_type, "a function cannot return a clock or a channel");
  }
  // The run notices a missing integer, but not a missing array or record.
  if (!result->is_leaf() && !always_returns(function.body)) {
    builder.fail(function.name.origin, Code::type_mismatch,
                 fmt::format("`{}` can end without returning a value", function.name.text));
  }
  return result;
}

}  // namespace

Qualified resolve_parameter(Builder& builder, const Scope& scope, const syntax::Parameter& parameter) {
  const Qualified type = resolve(builder, scope, parameter.type, parameter.declarator.sizes);
  if (!parameter.reference && !type.type->holds_only_data()) {
    const syntax::Name& name = parameter.declarator.name;
    builder.fail(name.origin, Code::bad_type, "clocks and channels are passed by reference",
                 fmt::format("write `&{}`", name.text));
  }
  return type;
}

void declare_function(Builder& builder, Scope& scope, const syntax::Function& function) {
  const syntax::Name& name = function.name;
  if (is_hook(name.text)) builder.unsupported(name.origin, fmt::format("hooks (`{}`)", name.text));
  Routine& routine = builder.routines.emplace_back();
  routine.name = name.text;
  routine.result = result_of(builder, scope, function);

  Function lowered{.name = name.text, .owner = builder.owner, .origin = name.origin};
  Frame frame(Frame::Use::function, builder.network);
  Scope inner(&scope);
  for (const syntax::Parameter& parameter : function.parameters) {
    const Qualified type = resolve_parameter(builder, inner, parameter);
    const Object passed = builder.add_local(frame, parameter.declarator.name, type, parameter.reference);
    builder.declare(inner, parameter.declarator.name, passed);
    routine.parameters.push_back({type, parameter.reference});
    lowered.parameters.push_back(passed.place.symbol);
  }
  builder.declare(scope, name, &routine);
  const std::int64_t failures = builder.findings.failures;
  Body body{builder, frame, routine};
  if (routine.result != nullptr && routine.result->is_leaf()) {
    lowered.result = routine.result->id;
  } else if (routine.result != nullptr) {
    body.result = builder.add_local(frame, {"result", name.origin}, {routine.result}, true);
    lowered.parameters.push_back(body.result.place.symbol);
  }
  lowered.body = body.block(inner, function.body);
  lowered.frame_size = frame.size;
  routine.has_errors = builder.findings.failures != failures;

  for (std::size_t i = 0; i < routine.parameters.size(); ++i) {
    routine.parameters[i].written = frame.written_references.contains(lowered.parameters[i]);
  }
  routine.reads_state = frame.oldest_read < frame.first_symbol;
  routine.writes_state = frame.writes_state;
  routine.depth = function.body.depth + frame.callee_depth;
  builder.limit_nesting(name.origin, routine.depth);
  routine.id = builder.network.functions.add(std::move(lowered));
}

}  // namespace taemu::uppaal
