// The part of Checker that finds, reads and writes stored things.

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "frontend/uppaal/checker.hpp"
#include "frontend/uppaal/types.hpp"

namespace taemu::uppaal {
namespace {

using Kind = syntax::Expr::Kind;
using Use = Frame::Use;

/// How many indices and fields lead from a place's symbol to the place.
std::int32_t depth_of(const Network& network, const Place& place) {
  std::int32_t depth = 0;
  std::int32_t offset = place.offset;
  for (TypeId type = network.symbols[place.symbol].type; type != place.type; ++depth) {
    if (network.types[type].kind == Type::Kind::array) {
      type = network.types[type].element;
      offset %= network.types[type].width;
    } else {
      const Field& field = field_at(network.types[type], offset);
      type = field.type;
      offset -= field.offset;
    }
  }
  return depth;
}

std::string_view name_of(Use use) {
  switch (use) {
    case Use::guard: return "a guard";
    case Use::invariant: return "an invariant";
    case Use::sync: return "a synchronisation";
    case Use::query: return "a query";
    default: return "an argument";
  }
}

}  // namespace

Value Checker::name(const syntax::Expr& expr) {
  if (expr.name == "deadlock" && frame_.use == Use::query) {
    frame_.deadlock = expr.origin;
    return Constraint{builder_.add(Deadlock{}, expr.origin)};
  }
  return value_of(builder_.look_up(scope_, {expr.name, expr.origin}), expr);
}

Value Checker::value_of(const Entity& entity, const syntax::Expr& expr) {
  if (const auto* constant = std::get_if<Constant>(&entity)) {
    return Integer{builder_.literal(constant->value, expr.origin), constant->scalar_set};
  }
  if (const auto* stored = std::get_if<Object>(&entity)) {
    const SymbolId symbol = stored->place.symbol;
    if (builder_.network.symbols[symbol].storage != Symbol::Storage::constant) {
      note_read(symbol, expr.name, expr.origin);
    }
    return *stored;
  }
  if (const auto* routine = std::get_if<const Routine*>(&entity)) return *routine;
  if (const auto* process = std::get_if<ProcessId>(&entity)) return *process;
  if (const auto* family = std::get_if<Family>(&entity)) return family;
  if (std::holds_alternative<Unchosen>(entity)) {
    builder_.fail(expr.origin, Code::not_constant, fmt::format("a range cannot depend on `{}`", expr.name));
  }
  if (std::holds_alternative<Qualified>(entity)) {
    builder_.fail(expr.origin, Code::type_mismatch, fmt::format("`{}` is a type, not a value", expr.name));
  }
  builder_.fail(expr.origin, Code::type_mismatch, fmt::format("`{}` is a template, not a value", expr.name),
                frame_.use == Use::query ? "a query names the processes of the system line" : "");
}

Value Checker::index(const syntax::Expr& expr) {
  Object array = object(expr.operands[0], "an array");
  const DataType& type = *array.type;
  if (type.kind != Type::Kind::array) mismatch("an array", array, expr.origin);
  const ExprId id = integer(expr.operands[1], type.index_type->scalar_set());
  if (const auto known = builder_.literal_value(id); known && type.range.contains(*known)) {
    return part_of(std::move(array), std::int64_t{*known} - type.range.low);
  }
  array.place.subscripts.push_back({id, type.id, depth_of(builder_.network, array.place)});
  return part_of(std::move(array), 0);
}

Value Checker::member(const syntax::Expr& expr) {
  Value owner = value(expr.operands[0]);
  if (const auto* process = std::get_if<ProcessId>(&owner)) return member_of_process(*process, expr);
  if (const auto* family = std::get_if<const Family*>(&owner)) {
    builder_.fail(expr.operands[0].origin, Code::bad_arguments, "this names several processes",
                  fmt::format("pick one, as in `{}`", builder_.network.processes[(*family)->first].name));
  }
  auto* record = std::get_if<Object>(&owner);
  if (record == nullptr || record->type->kind != Type::Kind::record) {
    mismatch(frame_.use == Use::query ? "a struct or a process" : "a struct", owner, expr.operands[0].origin);
  }
  const std::size_t position = field_position(builder_, *record->type, {expr.name, expr.origin});
  return part_of(std::move(*record), position);
}

Value Checker::member_of_process(ProcessId id, const syntax::Expr& expr) {
  const Network& network = builder_.network;
  const Scope& members = builder_.process_scopes[id.index];
  const Entity* entity = members.find_own(expr.name);
  if (entity == nullptr) {
    builder_.unknown(
        {expr.name, expr.origin},
        fmt::format("`{}` has no location or variable `{}`", network.processes[id].name, expr.name),
        members.own_names());
  }
  const auto* location = std::get_if<LocationId>(entity);
  if (location == nullptr) return value_of(*entity, expr);

  const Cell cell = network.cells[network.processes[id].location];
  note_read(cell.symbol, expr.name, expr.origin);
  const ExprId current = builder_.add(Load{{cell.symbol, cell.type}}, expr.origin);
  const ExprId wanted = builder_.literal(location->index, expr.origin);
  return Integer{builder_.binary(BinaryOp::equal, current, wanted, expr.origin)};
}

Value Checker::assign(const syntax::Expr& expr, const syntax::Expr& target) {
  if (target.kind == Kind::conditional) {
    const ExprId condition = integer(target.operands[0]);
    const ExprId then = as_integer(assign(expr, target.operands[1]), target.origin);
    const ExprId otherwise = as_integer(assign(expr, target.operands[2]), target.origin);
    return Integer{builder_.conditional(condition, then, otherwise, target.origin)};
  }
  Value given = value(target);
  auto* stored = std::get_if<Object>(&given);
  if (stored == nullptr || !stored->writable) {
    builder_.fail(target.origin, Code::read_only,
                  target.kind == Kind::name ? fmt::format("`{}` cannot be changed", target.name)
                                            : "this cannot be changed");
  }
  if (stored->type->holds_channels) mismatch("a variable or a clock", given, target.origin);
  note_write(*stored, expr.origin);

  if (expr.op != BinaryOp::comma) {
    if (is_clock_sum(given))
      builder_.fail(expr.origin, Code::bad_clock_use, "a clock can be set only with `=`");
    if (!stored->type->is_data() || stored->type->is_scalar) mismatch("an integer", given, target.origin);
    const ExprId operand = integer(expr.operands[1]);
    return Integer{
        builder_.add(Assign{stored->place, operand, expr.op, expr.kind == Kind::post_assign}, expr.origin)};
  }
  const ExprId id = store(*stored, expr.operands[1], expr.origin);
  if (stored->type->is_leaf()) return Integer{id, stored->type->scalar_set()};
  // Reading the target back would run its indices a second time.
  if (!stored->place.subscripts.empty()) return Effect{id};
  return Object{stored->place, stored->type, false, id};
}

ExprId Checker::store(const Object& target, const syntax::Expr& source, Origin origin) {
  if (!target.type->is_leaf()) return copy(target, aggregate(source, *target.type), origin);
  const ExprId id = integer(source, target.type->scalar_set());
  return builder_.add(Assign{target.place, id}, origin);
}

void Checker::require_fixed(const Object& stored, Origin origin) const {
  if (stored.prelude) builder_.fail(origin, Code::not_constant, "this is not a declared variable");
  for (const Subscript& subscript : stored.place.subscripts) {
    const Origin at = builder_.network.expressions[subscript.index].origin;
    const Range range = builder_.network.types[subscript.array].range;
    if (const auto known = builder_.literal_value(subscript.index)) {
      builder_.reject(at, Code::out_of_range,
                      fmt::format("the index {} is outside {}..{}", *known, range.low, range.high));
    } else {
      builder_.reject(at, Code::not_constant, "this index must be a constant");
    }
  }
}

ExprId Checker::copy(const Object& target, const Object& source, Origin origin) {
  return builder_.sequence(source.prelude,
                           builder_.add(Bulk{Bulk::Op::copy, target.place, source.place}, origin), origin);
}

Object Checker::temporary(const DataType& type, std::string name, Origin origin) {
  return builder_.add_local(frame_, {std::move(name), origin}, {&type, true});
}

void Checker::note_read(SymbolId symbol, const std::string& what, Origin origin) {
  if (frame_.use == Use::constant && symbol < frame_.first_symbol) {
    builder_.fail(origin, Code::not_constant, fmt::format("`{}` is not known before the model runs", what),
                  "sizes, ranges, initial values and arguments of templates need constants");
  }
  frame_.oldest_read = std::min(frame_.oldest_read, symbol);
}

void Checker::note_write(const Object& target, Origin origin) {
  const Symbol& symbol = builder_.network.symbols[target.place.symbol];
  if (symbol.storage == Symbol::Storage::reference) frame_.written_references.insert(target.place.symbol);
  if (symbol.storage == Symbol::Storage::state) note_state_change(fmt::format("`{}`", symbol.name), origin);
}

void Checker::note_state_change(const std::string& what, Origin origin) {
  if (frame_.use != Use::update && frame_.use != Use::function) {
    builder_.fail(origin, Code::side_effect,
                  fmt::format("{} must have no side effect, but this changes {}", name_of(frame_.use), what));
  }
  frame_.writes_state = true;
}

}  // namespace taemu::uppaal
