#include "model/conformance/written_cells.hpp"

#include <algorithm>

namespace taemu::conformance {

void add_written_variables(const Alphabet& alphabet, const Node& after, const ComponentTransition& move,
                           std::vector<Written>& writes) {
  Footprint updates;
  for (const EdgeId edge : move.transition.edges)
    alphabet.footprints.add(updates, alphabet.network.edges[edge].update);
  for (const IdRange<CellId> cells : updates.writes) {
    for (const CellId cell : cells) {
      if (const Slot slot = alphabet.view(move.component)[cell])
        writes.push_back({cell, Content{after[slot]}});
    }
  }
}

void add_written_clocks(Graph& graph, const StateEstimate& estimate, const SymbolicState& state,
                        bool is_dated, std::vector<Written>& writes) {
  const Alphabet& alphabet = graph.alphabet;
  for (Clock clock = 1; clock < alphabet.clocks.dimension(); ++clock) {
    const CellId cell = alphabet.clocks.cell(clock);
    if (!cell) continue;
    const ProcessId owner = alphabet.network.symbols[alphabet.network.cells[cell].symbol].owner;
    if (!alphabet.own.contains(cell) && !(owner && alphabet.component_of[owner])) continue;
    Written& written = writes.emplace_back(Written{.cell = cell, .counts_cycles = true});
    const std::int64_t value = state.clocks.most(clock);
    if (!is_dated || estimate.extrapolated[clock] || state.clocks.least(clock) != value) continue;
    const bool runs = std::ranges::count(graph.outgoing(*state.node).delay.stopped, clock) == 0;
    written.content = Content{runs ? per_cycle * estimate.now.count - value : value, runs};
  }
}

}  // namespace taemu::conformance
