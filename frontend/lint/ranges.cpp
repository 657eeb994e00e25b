#include <algorithm>
#include <map>
#include <set>

#include <fmt/format.h>

#include "frontend/lint/checks.hpp"
#include "model/network/estimate.hpp"
#include "model/network/text.hpp"
#include "model/network/walk.hpp"

// Stores that may leave their variable's range.

namespace taemu::checks {
namespace {

// For one edge.
constexpr int max_steps = 200;
constexpr int max_loop_edges = 200;

/// A range as wide as that of a plain `int` says nothing about the values that are meant.
bool is_vague(Range range) { return range.low <= -32767 || range.high >= 32767; }

/// Follows one edge's update, from what one case of its guard says of the variables.
class Stores {
 public:
  Stores(Survey& survey, EdgeId id, const Case& guard)
      : survey_(survey), network_(survey.network), id_(id), edge_(network_.edges[id]) {
    for (const auto& [term_id, values] : guard) {
      const Term& term = survey.reasoner.term(term_id);
      if (term.plain && !term.timed) {
        known_[term.reads.front().first] = {static_cast<std::int32_t>(values.low),
                                            static_cast<std::int32_t>(values.high)};
      } else if (!term.timed) {
        blur(term.reads);
      }
    }
    // A guard that was too large to take apart has no terms.
    for (const IdRange<CellId> cells : survey.reads(edge_.guard)) {
      if (!known_.contains(cells.first)) blur({cells});
    }
  }

  void follow(ExprId id) {
    if (!id || ++steps_ > max_steps) return;
    const Expr::Node& node = network_.expressions[id].node;
    if (const auto* list = std::get_if<Binary>(&node); list != nullptr && list->op == BinaryOp::comma) {
      follow(list->left);
      return follow(list->right);
    }
    if (const auto* store = std::get_if<Assign>(&node)) return check(*store, id);
    if (const auto* call = std::get_if<Call>(&node)) {
      ++calls_;
      enter(network_.functions[call->function].body);
      --calls_;
    }
    forget(id);
  }

 private:
  /// Follows a function as far as it has no branch.
  bool enter(StatementId id) {
    const Statement::Node& node = network_.statements[id].node;
    if (const auto* block = std::get_if<Block>(&node)) {
      return std::all_of(block->statements.begin(), block->statements.end(),
                         [&](StatementId inner) { return enter(inner); });
    }
    const auto* step = std::get_if<Evaluate>(&node);
    if (step != nullptr) follow(step->expression);
    return steps_ <= max_steps && (step != nullptr || std::holds_alternative<Clear>(node));
  }

  void blur(const Footprint::Cells& cells) { unclear_.insert(unclear_.end(), cells.begin(), cells.end()); }

  /// Inside a function, a reference may stand for anything that the edge writes.
  void forget(ExprId id) {
    Footprint footprint;
    if (calls_ == 0) survey_.dependencies.footprints.add(footprint, id);
    const Footprint::Cells& writes = calls_ == 0 ? footprint.writes : survey_.writes(id_);
    std::erase_if(known_, [&](const auto& entry) { return overlap(writes, {only(entry.first)}); });
    blur(writes);
  }

  Range held(const Place& place) const {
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
  bool is_clear(const Place& place) const {
    const CellId cell = fixed_cell(network_, place);
    return cell && !is_vague(held(place)) && !overlap(unclear_, {only(cell)});
  }

  void check(const Assign& store, ExprId id) {
    const Type& type = network_.types[store.target.type];
    const CellId cell = fixed_cell(network_, store.target);
    const Range stored = stored_by(store, held(store.target), value_of(store.value));
    bool steps = store.op != BinaryOp::comma;
    bool clear = !steps || is_clear(store.target);
    walk(network_, store.value, [&](ExprId part) {
      const Expr::Node& node = network_.expressions[part].node;
      const auto* load = std::get_if<Load>(&node);
      steps = steps || (load != nullptr && fixed_cell(network_, load->place) == cell);
      clear = clear && (load != nullptr
                            ? is_clear(load->place)
                            : std::holds_alternative<Literal>(node) || std::holds_alternative<Binary>(node) ||
                                  std::holds_alternative<Unary>(node));
    });
    const bool fits = type.kind != Type::Kind::integer || type.range.contains(stored);
    const bool always = stored.low > type.range.high || stored.high < type.range.low;
    if (!fits && (always || (clear && (!steps || (cell && repeats_unchecked(cell))))))
      report(store, id, stored, always);
    if (!cell || !clear || !fits || type.kind != Type::Kind::integer) return forget(id);
    known_[cell] = stored;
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
        const bool minds =
            overlap(survey_.writes(id), {only(cell)}) || overlap(survey_.reads(edge.guard), {only(cell)});
        if (survey_.live.contains(id) && !minds && reached.insert(edge.target).second)
          waiting.push_back(edge.target);
      }
    }
    return reached.contains(edge_.source);
  }

  void report(const Assign& store, ExprId id, Range stored, bool always) {
    survey_.findings.add(
        {Code::range_overflow, network_.expressions[id].origin, edge_.process,
         network_.symbols[store.target.symbol].origin},
        [&] {
          const Range range = network_.types[store.target.type].range;
          return Wording{fmt::format("`{}` on {} {} {} in `{}`, whose range is {}..{}", text_of(network_, id),
                                     survey_.name(id_), always ? "stores" : "may store",
                                     stored.high > range.high ? stored.high : stored.low,
                                     text_of(network_, store.target), range.low, range.high)};
        });
  }

  Survey& survey_;
  const Network& network_;
  EdgeId id_;
  const Edge& edge_;
  std::map<CellId, Range> known_;
  Footprint::Cells unclear_;  // limited or changed in a way that is not followed
  int steps_ = 0;
  int calls_ = 0;  // that are being followed
};

}  // namespace

void check_ranges(Survey& survey) {
  for (const EdgeId id : survey.live) {
    const ExprId update = survey.network.edges[id].update;
    if (!update) continue;
    for (const Case& guard : survey.enabled[id]) Stores(survey, id, guard).follow(update);
  }
}

}  // namespace taemu::checks
