#include "model/tester/random.hpp"

#include <algorithm>
#include <bit>

#include "model/network/estimate.hpp"
#include "model/network/walk.hpp"

namespace taemu {
namespace {

constexpr std::int64_t least_patience = 15;  // in time units

/// The largest clock bound in a condition. A variable lower bound is left out: its range says too little,
/// and no window ends there.
std::int64_t largest_bound(const Network& network, ExprId condition) {
  std::int64_t largest = 0;
  walk_all<ClockBound>(network, condition, [&](const ClockBound& node, ExprId) {
    const Range range = estimate(network, node.bound).range;
    const bool lower = is_lower_bound(node.relation);
    if (!lower || range.size() == 1) largest = std::max<std::int64_t>(largest, range.high);
  });
  return largest;
}

std::int64_t largest_bound(const Network& network, const Edge& edge) {
  return std::max({largest_bound(network, edge.guard),
                   largest_bound(network, network.source_of(edge).invariant),
                   largest_bound(network, network.target_of(edge).invariant)});
}

/// For a channel, the largest bound around its listeners; for other symbols, in the invariants that read
/// them.
Table<SymbolId, std::int64_t> largest_bounds_by_symbol(const Dependencies& dependencies) {
  const Network& network = dependencies.network;
  Table<SymbolId, std::int64_t> largest(network.symbols.size());
  const auto raise = [&](SymbolId symbol, std::int64_t bound) {
    largest[symbol] = std::max(largest[symbol], bound);
  };
  for (const Edge& edge : network.edges) {
    if (edge.listens()) raise(edge.sync->channel.symbol, largest_bound(network, edge));
  }
  for (const Process& process : network.processes) {
    for (const Location& location : process.locations) {
      Footprint footprint;
      dependencies.footprints.add(footprint, location.invariant);
      const std::int64_t bound = largest_bound(network, location.invariant);
      for (const IdRange<CellId> cells : footprint.reads) {
        const SymbolId symbol = network.cells[cells.first].symbol;
        if (!network.symbols[symbol].owner) raise(symbol, bound);
      }
    }
  }
  return largest;
}

}  // namespace

Draw Draw::first(std::uint64_t seed, ProcessId process) {
  return {mix(mix(seed) + static_cast<std::uint64_t>(process.index)) | 1U};
}

RandomPlan::RandomPlan(const Dependencies& dependencies, std::int64_t resolution) {
  const Network& network = dependencies.network;
  const Table<SymbolId, std::int64_t> by_symbol = largest_bounds_by_symbol(dependencies);
  for (const Process& process : network.processes) {
    Table<LocationId, std::int64_t>& patience = patience_[patience_.add({})];
    for (const Location& location : process.locations) {
      std::int64_t largest = least_patience;
      for (const EdgeId id : location.edges) {
        const Edge& edge = network.edges[id];
        if (edge.listens()) continue;
        largest = std::max(
            {largest, largest_bound(network, edge), edge.sync ? by_symbol[edge.sync->channel.symbol] : 0});
        for (const IdRange<CellId> cells : dependencies.updates[id].writes) {
          largest = std::max(largest, by_symbol[network.cells[cells.first].symbol]);
        }
      }
      patience.add(
          static_cast<std::int64_t>(std::bit_ceil(static_cast<std::uint64_t>(largest * resolution + 1))));
    }
  }
  for (const EdgeId id : network.edges.ids()) {
    const ExprId invariant = network.target_of(network.edges[id]).invariant;
    Footprint footprint;
    dependencies.footprints.add(footprint, invariant);
    closing_invariants_.add(overlap(footprint.reads, dependencies.updates[id].writes) ? ExprId{} : invariant);
  }
}

}  // namespace taemu
