#include <algorithm>
#include <map>
#include <set>

#include <fmt/format.h>

#include "frontend/lint/checks.hpp"
#include "model/network/estimate.hpp"
#include "model/network/text.hpp"
#include "model/network/walk.hpp"

// Warns of stores that may leave their range, and of indices, arguments and divisors that are sure to fault.

namespace taemu::checks {
namespace {

// Limits on the work for one edge.
constexpr int max_steps = 200;
constexpr int max_loop_edges = 200;

constexpr const char* fault_advice = "correct the value, or guard the edge; it halts the tester";

/// True for a range that reaches a bound of a plain `int`, and so says nothing about the values meant.
bool is_unbounded(Range range) { return range.low <= -32767 || range.high >= 32767; }

bool is_outside(Range values, Range range) { return values.low > range.high || values.high < range.low; }

/// The operands that are not sure to be evaluated with their node.
std::vector<ExprId> conditional_operands(const Network& network, const Expr::Node& node) {
  const auto is = [&](ExprId id, bool truth) {
    const auto* literal = std::get_if<Literal>(&network.expressions[id].node);
    return literal != nullptr && (literal->value != 0) == truth;
  };
  if (const auto* choice = std::get_if<Conditional>(&node)) {
    return {is(choice->condition, true) ? ExprId() : choice->then,
            is(choice->condition, false) ? ExprId() : choice->otherwise};
  }
  const auto* binary = std::get_if<Binary>(&node);
  if (binary == nullptr || !has_trait(binary->op, trait::short_circuits)) return {};
  return {is(binary->left, binary->op == BinaryOp::logical_and) ? ExprId() : binary->right};
}

/// Follows one edge's update, from what one conjunction of its guard says of the variables.
class RangeChecker {
 public:
  RangeChecker(LintContext& context, EdgeId id, const Conjunction& guard)
      : context_(context), network_(context.network), id_(id), edge_(network_.edges[id]) {
    for (const auto& [term_id, values] : guard) {
      const Term& term = context.solver.term(term_id);
      if (term.plain && !term.timed) {
        known_[term.reads.front().first] = {static_cast<std::int32_t>(values.low),
                                            static_cast<std::int32_t>(values.high)};
      } else if (!term.timed) {
        mark_untracked(term.reads);
      }
    }
    // A guard that was too large to take apart has no terms.
    for (const IdRange<CellId> cells : context.reads(edge_.guard)) {
      if (!known_.contains(cells.first)) mark_untracked({cells});
    }
  }

  void check() {
    inspect_guard(edge_.guard);
    if (edge_.sync) inspect(edge_.sync->channel);
    follow(edge_.update);
  }

 private:
  /// Inspects each conjunct of a guard, since the edge cannot fire without evaluating them all.
  void inspect_guard(ExprId id) {
    if (!id) return;
    const auto* both = std::get_if<Binary>(&network_.expressions[id].node);
    if (both == nullptr || both->op != BinaryOp::logical_and) return inspect(id);
    inspect_guard(both->left);
    inspect_guard(both->right);
  }

  /// Looks for certain faults in the parts that are sure to be evaluated.
  void inspect(ExprId expression) {
    std::set<ExprId> skipped;
    walk(network_, expression, [&](ExprId id) {
      if (skipped.contains(id)) return;
      const Expr::Node& node = network_.expressions[id].node;
      for (const ExprId part : conditional_operands(network_, node)) {
        if (part) walk(network_, part, [&](ExprId inner) { skipped.insert(inner); });
      }
      std::visit(Overloaded{[&](const Load& load) { inspect(load.place); },
                            [&](const Assign& store) {
                              inspect(store.target);
                              inspect_divisor(store.op, store.value);
                            },
                            [&](const Binary& binary) { inspect_divisor(binary.op, binary.right); },
                            [&](const Bulk& bulk) {
                              inspect(bulk.left);
                              inspect(bulk.right);
                            },
                            [&](const ClockBound& bound) {
                              inspect(bound.term.clock);
                              inspect(bound.term.minus);
                            },
                            [&](const Call& call) { inspect(call); }, [](const auto& /*other*/) {}},
                 node);
    });
  }

  void inspect(const Place& place) {
    for (const Subscript& subscript : place.subscripts)
      expect(subscript.index, network_.types[subscript.array].range, "an index of", place.symbol);
  }

  void inspect(const Call& call) {
    for (std::size_t i = 0; i < call.arguments.size(); ++i) {
      const SymbolId parameter = network_.functions[call.function].parameters[i];
      const Type& type = network_.types[network_.symbols[parameter].type];
      if (const auto* place = std::get_if<Place>(&call.arguments[i])) {
        inspect(*place);
      } else if (type.kind == Type::Kind::integer) {
        expect(std::get<ExprId>(call.arguments[i]), type.range, "the parameter", parameter);
      }
    }
  }

  void inspect_divisor(BinaryOp op, ExprId divisor) {
    if (!has_trait(op, trait::fails_on_zero) || value_of(divisor) != Range{0, 0}) return;
    context_.findings.add({Code::range_overflow, network_.expressions[divisor].origin, edge_.process}, [&] {
      return WarningText{fmt::format("{} divides by 0", context_.name(id_)), fault_advice};
    });
  }

  void expect(ExprId value, Range range, std::string_view role, SymbolId id) {
    const Range given = value_of(value);
    if (!is_outside(given, range)) return;
    const Symbol& symbol = network_.symbols[id];
    context_.findings.add(
        {Code::range_overflow, network_.expressions[value].origin, edge_.process, symbol.origin}, [&] {
          return WarningText{fmt::format("{} gives {} as {} `{}`, whose range is {}..{}", context_.name(id_),
                                         given.low > range.high ? given.low : given.high, role, symbol.name,
                                         range.low, range.high),
                             fault_advice};
        });
  }

  /// Notes the arguments that have one value.
  void bind(const Call& call) {
    for (std::size_t i = 0; i < call.arguments.size(); ++i) {
      const SymbolId parameter = network_.functions[call.function].parameters[i];
      const Type& type = network_.types[network_.symbols[parameter].type];
      const auto* value = std::get_if<ExprId>(&call.arguments[i]);
      arguments_.erase(parameter);
      if (value == nullptr) continue;
      if (const Range given = value_of(*value); given.size() == 1 && type.range.contains(given))
        arguments_[parameter] = given;
    }
  }

  void follow(ExprId id) {
    if (!id || ++steps_ > max_steps) return;
    const Expr::Node& node = network_.expressions[id].node;
    if (const auto* list = std::get_if<Binary>(&node); list != nullptr && list->op == BinaryOp::comma) {
      follow(list->left);
      return follow(list->right);
    }
    inspect(id);
    if (const auto* store = std::get_if<Assign>(&node)) return check(*store, id);
    if (const auto* call = std::get_if<Call>(&node)) {
      bind(*call);
      ++calls_;
      walk_straight(network_, network_.functions[call->function].body, [&](ExprId step) {
        follow(step);
        return steps_ <= max_steps;
      });
      --calls_;
    }
    forget(id);
  }

  void mark_untracked(const Footprint::Cells& cells) {
    untracked_.insert(untracked_.end(), cells.begin(), cells.end());
  }

  /// Forgets the values of the cells that an expression writes. Inside a function, a reference may stand for
  /// anything that the edge writes.
  void forget(ExprId id) {
    Footprint footprint;
    if (calls_ == 0) context_.dependencies.footprints.add(footprint, id);
    const Footprint::Cells& writes = calls_ == 0 ? footprint.writes : context_.writes(id_);
    std::erase_if(known_, [&](const auto& entry) { return overlap(writes, {only(entry.first)}); });
    mark_untracked(writes);
    arguments_.clear();
  }

  Range held(const Place& place) const {
    if (const auto given = arguments_.find(place.symbol); given != arguments_.end()) return given->second;
    const auto found = known_.find(fixed_cell(network_, place));
    return found == known_.end() ? network_.types[place.type].range : found->second;
  }

  Range value_of(ExprId expression) const {
    const auto known = [&](ExprId id) -> std::optional<Range> {
      const auto* load = std::get_if<Load>(&network_.expressions[id].node);
      return load == nullptr ? std::nullopt : std::optional(held(load->place));
    };
    return estimate(network_, expression, known).range;
  }

  /// True if nothing but the guard and a chosen range is likely to limit what a place holds.
  bool is_tracked(const Place& place) const {
    const CellId cell = fixed_cell(network_, place);
    return cell && !is_unbounded(held(place)) && !overlap(untracked_, {only(cell)});
  }

  void check(const Assign& store, ExprId id) {
    const Type& type = network_.types[store.target.type];
    const CellId cell = fixed_cell(network_, store.target);
    const Range stored = results_of(store.op, held(store.target), value_of(store.value));
    bool steps = store.op != BinaryOp::comma;
    bool tracked = !steps || is_tracked(store.target);
    walk(network_, store.value, [&](ExprId part) {
      const Expr::Node& node = network_.expressions[part].node;
      const auto* load = std::get_if<Load>(&node);
      steps = steps || (load != nullptr && fixed_cell(network_, load->place) == cell);
      tracked = tracked && (load != nullptr ? is_tracked(load->place)
                                            : std::holds_alternative<Literal>(node) ||
                                                  std::holds_alternative<Binary>(node) ||
                                                  std::holds_alternative<Unary>(node));
    });
    const bool fits = type.kind != Type::Kind::integer || type.range.contains(stored);
    const bool always = is_outside(stored, type.range);
    if (!fits && (always || (tracked && (!steps || (cell && repeats_unchecked(cell))))))
      report(store, id, stored, always);
    if (!cell || !tracked || !fits || type.kind != Type::Kind::integer) return forget(id);
    known_[cell] = stored;
  }

  /// True if the edge's guard reads the cell, other than in tests that all its values pass.
  bool tests(EdgeId id, CellId cell) const {
    if (!overlap(context_.reads(network_.edges[id].guard), {only(cell)})) return false;
    for (const Conjunction& one : context_.enabled[id]) {
      for (const auto& [term_id, values] : one) {
        const Term& term = context_.solver.term(term_id);
        if (values != term.domain && overlap(term.reads, {only(cell)})) return true;
      }
    }
    return !context_.solver.surely_possible(context_.enabled[id]);
  }

  /// True if the edge lies on a loop on which no other edge tests or sets the cell.
  bool repeats_unchecked(CellId cell) const {
    const Process& process = network_.processes[edge_.process];
    std::set<LocationId> reached{edge_.target};
    std::vector<LocationId> waiting{edge_.target};
    int looked_at = 0;
    while (!waiting.empty() && !reached.contains(edge_.source)) {
      const Location& location = process.locations[waiting.back()];
      waiting.pop_back();
      for (const EdgeId id : location.edges) {
        const Edge& edge = network_.edges[id];
        if (++looked_at > max_loop_edges) return false;
        const bool uses_cell = overlap(context_.writes(id), {only(cell)}) || tests(id, cell);
        if (context_.live.contains(id) && !uses_cell && reached.insert(edge.target).second)
          waiting.push_back(edge.target);
      }
    }
    return reached.contains(edge_.source);
  }

  void report(const Assign& store, ExprId id, Range stored, bool always) {
    context_.findings.add(
        {Code::range_overflow, network_.expressions[id].origin, edge_.process,
         network_.symbols[store.target.symbol].origin},
        [&] {
          const Range range = network_.types[store.target.type].range;
          return WarningText{fmt::format(
              "`{}` on {} {} {} in `{}`, whose range is {}..{}", text_of(network_, id), context_.name(id_),
              always ? "stores" : "may store", stored.high > range.high ? stored.high : stored.low,
              text_of(network_, store.target), range.low, range.high)};
        });
  }

  LintContext& context_;
  const Network& network_;
  EdgeId id_;
  const Edge& edge_;
  std::map<CellId, Range> known_;
  std::map<SymbolId, Range> arguments_;
  Footprint::Cells untracked_;  // limited or changed in a way that is not followed
  int steps_ = 0;
  int calls_ = 0;  // the depth of the calls that are being followed
};

}  // namespace

void check_ranges(LintContext& context) {
  for (const EdgeId id : context.live) {
    for (const Conjunction& guard : context.enabled[id]) RangeChecker(context, id, guard).check();
  }
}

}  // namespace taemu::checks
