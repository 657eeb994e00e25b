#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "frontend/uppaal/builder.hpp"

namespace taemu::uppaal {

/// An integer, a boolean, or a member of a scalar set.
struct Integer {
  ExprId id;
  const DataType* scalar_set = nullptr;
};

/// `plus - minus + offset`, where any part may be missing.
struct ClockSum {
  Place plus;
  Place minus;
  ExprId offset;
};

/// A truth value that depends on time.
struct Constraint {
  ExprId id;  // none if there are only rates
  std::vector<Rate> rates;
};

/// `clock'`.
struct Derivative {
  Place clock;
};

/// What has an effect but no value.
struct Effect {
  ExprId id;
};

using Value = std::variant<Integer, Object, ClockSum, Constraint, Derivative, Effect, const Routine*,
                           ProcessId, const Family*>;

/// Checks expressions and lowers them into the network, in one pass.
class Checker {
 public:
  Checker(Builder& builder, const Scope& scope, Frame& frame)
      : builder_(builder), scope_(scope), frame_(frame) {}

  Value value(const syntax::Expr& expr);
  /// An integer, or a member of `scalar_set` if that is given.
  ExprId integer(const syntax::Expr& expr, const DataType* scalar_set = nullptr);
  /// An expression whose value is not used.
  ExprId effect(const syntax::Expr& expr);
  /// A truth value, with or without clocks.
  Constraint constraint(const syntax::Expr& expr);
  /// `wanted` names what should stand here, for the message.
  Object object(const syntax::Expr& expr, std::string_view wanted);
  /// An array or a record that can be copied to this type.
  Object aggregate(const syntax::Expr& expr, const DataType& type);
  /// What a reference parameter of this type can stand for.
  Object referent(const Value& given, const Qualified& type, Origin origin);
  /// Fails unless it is known before the run which cells these are.
  void require_fixed(const Object& stored, Origin origin) const;
  /// `target = source`, whether or not the target may be written later.
  ExprId store(const Object& target, const syntax::Expr& source, Origin origin);

  ExprId as_integer(const Value& given, Origin origin, const DataType* scalar_set = nullptr);
  Constraint as_constraint(const Value& given, Origin origin);
  ClockSum as_sum(const Value& given, Origin origin);
  [[noreturn]] void mismatch(std::string_view wanted, const Value& given, Origin origin) const;

 private:
  /// In a label, an error in one operand of a chain does not hide those in the others.
  void for_each_operand(const syntax::Expr& chain, const std::function<void(const syntax::Expr&)>& check);
  // checker.cpp
  ExprId as_effect(const Value& given, Origin origin);
  Value number(const syntax::Expr& expr);
  Value binary(const syntax::Expr& expr);
  Value equality(const syntax::Expr& expr, const Value& left, const Value& right);
  Value sequence(const syntax::Expr& expr);
  Value conditional(const syntax::Expr& expr);
  Value choose_aggregate(ExprId condition, const Object& then, const Object& otherwise, Origin origin);
  Value quantifier(const syntax::Expr& expr);
  Value unroll(const syntax::Expr& expr, const DataType& range);
  bool mentions_clocks_or_processes(const syntax::Expr& expr) const;
  Value value_if(bool reachable, const syntax::Expr& expr);
  /// Gives a literal if what `lower` builds mentions nothing that can change.
  Value folded(const std::function<Value()>& lower);

  // places.cpp
  Value name(const syntax::Expr& expr);
  Value value_of(const Entity& entity, const syntax::Expr& expr);
  Value index(const syntax::Expr& expr);
  Value member(const syntax::Expr& expr);
  Value member_of_process(ProcessId id, const syntax::Expr& expr);
  Value assign(const syntax::Expr& expr, const syntax::Expr& target);
  ExprId copy(const Object& target, const Object& source, Origin origin);
  Object temporary(const DataType& type, std::string name, Origin origin);
  void note_read(SymbolId symbol, const std::string& what, Origin origin);
  void note_write(const Object& target, Origin origin);
  void note_state_change(const std::string& what, Origin origin);

  // calls.cpp
  Value call(const syntax::Expr& expr);
  Value call_routine(const Routine& routine, const syntax::Expr& expr);
  Object pass_reference(const Routine::Parameter& parameter, const syntax::Expr& argument);
  Value pick_process(const Family& family, const syntax::Expr& expr);

  // constraints.cpp
  Value negate(const syntax::Expr& expr);
  Value logical_not(const syntax::Expr& expr);
  Value derivative(const syntax::Expr& expr);
  Value clock_operation(const syntax::Expr& expr, const Value& left, const Value& right);
  ClockSum combine(ClockSum left, BinaryOp op, ClockSum right, Origin origin);
  Value clock_bound(ClockSum left, BinaryOp relation, ClockSum right, Origin origin);
  Value rate(const Derivative& clock, ExprId speed, const syntax::Expr& expr);
  Value mix(const syntax::Expr& expr, const Value& left, const Value& right);
  Value logical_chain(const syntax::Expr& expr);
  Value join(BinaryOp op, const std::vector<Value>& operands, Origin origin);
  /// Only a query may treat a clock comparison as any other truth value.
  void require_query(Origin origin, std::string_view action) const;

  Builder& builder_;
  const Scope& scope_;
  Frame& frame_;
};

bool is_clock_sum(const Value& value);
/// The object, if it is an array or a record.
const Object* as_aggregate(const Value& value);
const DataType* scalar_set_of(const Value& value);

/// The value of an expression that must be known before the model runs.
std::int32_t constant_value(Builder& builder, const Scope& scope, const syntax::Expr& expr,
                            const DataType* scalar_set = nullptr);

}  // namespace taemu::uppaal
