#include <algorithm>
#include <map>
#include <optional>

#include <fmt/format.h>

#include "frontend/lint/checks.hpp"
#include "model/network/text.hpp"
#include "model/network/walk.hpp"

// Warns of variables and clocks that two processes may use in one round, where rank decides the outcome.

namespace taemu::checks {
namespace {

// The most uses of one variable that are compared.
constexpr std::size_t max_uses = 24;
constexpr std::ptrdiff_t max_uses_by_process = 6;

struct Uses {
  std::vector<EdgeId> writers;
  std::vector<EdgeId> readers;
};

bool holds_cell(const Footprint::Cells& cells, CellId cell) { return overlap(cells, {only(cell)}); }

class Races {
 public:
  Races(LintContext& context, const StimulusWrites& stimuli)
      : context_(context), network_(context.network), stimuli_(stimuli) {}

  void check() {
    for (const EdgeId id : context_.live) note(id);
    IdSet<SymbolId> reported(network_.symbols.size());
    for (const auto& [cell, uses] : uses_) {
      const SymbolId symbol = network_.cells[cell].symbol;
      if (!reported.contains(symbol) && (search(cell, uses.writers, uses.writers, "writes") ||
                                         search(cell, uses.writers, uses.readers, "reads")))
        reported.insert(symbol);
    }
  }

 private:
  void note(EdgeId id) {
    const Edge& edge = network_.edges[id];
    // A committed location is the modeller's way to order steps.
    if (network_.source_of(edge).kind == Location::Kind::committed || edge.changes_nothing()) return;
    Footprint footprint = context_.dependencies.updates[id];
    context_.dependencies.footprints.add_request(footprint, edge);
    footprint.tidy();
    for (const IdRange<CellId> cells : footprint.writes) {
      if (is_shared(cells)) keep(uses_[cells.first].writers, id);
    }
    for (const IdRange<CellId> cells : footprint.reads) {
      const bool also_written = std::binary_search(footprint.writes.begin(), footprint.writes.end(), cells);
      if (is_shared(cells) && !also_written) keep(uses_[cells.first].readers, id);
    }
  }

  /// True for a single global variable or clock that is not `meta`. With a computed index, a race would be a
  /// guess.
  bool is_shared(IdRange<CellId> cells) const {
    const Symbol& symbol = network_.symbols[network_.cells[cells.first].symbol];
    const bool has_value = network_.is_variable(cells.first) || network_.is_clock(cells.first);
    return cells.size() == 1 && has_value && !symbol.owner && !symbol.meta;
  }

  void keep(std::vector<EdgeId>& edges, EdgeId id) const {
    const auto own = std::count_if(edges.begin(), edges.end(), [&](EdgeId other) {
      return network_.edges[other].process == network_.edges[id].process;
    });
    if (edges.size() < max_uses && own < max_uses_by_process) edges.push_back(id);
  }

  /// True if the two are parts of one transition, or their transitions need the same process.
  bool are_ordered(const Edge& a, const Edge& b) const {
    const auto partner = [&](const Edge& edge) {
      return fires_alone(network_, edge) ? ProcessId() : context_.channel_users.partners(edge).sole();
    };
    if (a.process == b.process || partner(a) == b.process || partner(b) == a.process) return true;
    if (partner(a) && partner(a) == partner(b)) return true;
    return a.sync && b.sync && a.sync->channel.symbol == b.sync->channel.symbol &&
           (a.listens() || b.listens());
  }

  /// The constant that an update stores in a cell, if that is all it does with it.
  std::optional<std::int32_t> constant_stored(EdgeId id, CellId cell) const {
    std::optional<std::int32_t> stored;
    bool simple = !holds_cell(context_.dependencies.updates[id].reads, cell);
    walk_all<Assign>(network_, network_.edges[id].update, [&](const Assign& store, ExprId /*id*/) {
      if (fixed_cell(network_, store.target) != cell) return;
      const auto* literal = std::get_if<Literal>(&network_.expressions[store.value].node);
      simple = simple && literal != nullptr && !stored;
      if (simple) stored = literal->value;
    });
    return simple ? stored : std::nullopt;
  }

  /// True if the other edge does the same whether or not the writer went first, as one that waits for a flag
  /// does.
  bool is_indifferent(EdgeId other, EdgeId writer, CellId cell) const {
    const std::optional<std::int32_t> value = constant_stored(writer, cell);
    if (!value || holds_cell(context_.dependencies.updates[other].reads, cell)) return false;
    if (holds_cell(context_.writes(other), cell) && constant_stored(other, cell) != value) return false;
    const Edge& edge = network_.edges[other];
    if (edge.sync && !edge.sync->channel.subscripts.empty()) return false;
    for (const Conjunction& one : context_.enabled[other]) {
      for (const auto& [id, values] : one) {
        const Term& term = context_.solver.term(id);
        const bool holds = term.plain && values.contains(context_.solver.stored(cell, *value));
        if (holds_cell(term.reads, cell) && !holds) return false;
      }
    }
    return true;
  }

  /// True if the two can use the cell in one tick. Of two stimuli, their times tell that exactly.
  bool can_meet(EdgeId a, EdgeId b, CellId cell) const {
    const auto first = stimuli_.find({network_.edges[a].process, cell});
    const auto second = stimuli_.find({network_.edges[b].process, cell});
    if (first != stimuli_.end() && second != stimuli_.end()) return coincide(first->second, second->second);
    const GuardSolver& solver = context_.solver;
    return solver.surely_possible(solver.both(context_.enabled[a], context_.enabled[b]));
  }

  bool race(EdgeId writer, EdgeId other, CellId cell) const {
    return !are_ordered(network_.edges[writer], network_.edges[other]) && can_meet(writer, other, cell) &&
           !is_indifferent(other, writer, cell);
  }

  bool search(CellId cell, const std::vector<EdgeId>& writers, const std::vector<EdgeId>& others,
              std::string_view verb) {
    for (const EdgeId writer : writers) {
      for (const EdgeId other : others) {
        if (!race(writer, other, cell)) continue;
        const ProcessId process = network_.edges[writer].process;
        context_.findings.add(
            {Code::race, network_.symbols[network_.cells[cell].symbol].origin, process}, [&] {
              return WarningText{fmt::format(
                  "{} writes `{}` on {}, and {} {} it on {}; in one tick, rank decides which is first",
                  network_.processes[process].name, name_of(network_, cell), context_.cite(writer),
                  network_.processes[network_.edges[other].process].name, verb, context_.cite(other))};
            });
        return true;
      }
    }
    return false;
  }

  LintContext& context_;
  const Network& network_;
  const StimulusWrites& stimuli_;
  std::map<CellId, Uses> uses_;
};

}  // namespace

void check_races(LintContext& context, const StimulusWrites& stimuli) { Races(context, stimuli).check(); }

}  // namespace taemu::checks
