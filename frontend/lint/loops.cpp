#include <algorithm>
#include <span>

#include <fmt/format.h>

#include "frontend/lint/checks.hpp"

// Loops that can go round for ever within one tick.

namespace taemu::checks {
namespace {

constexpr std::size_t longest_loop = 64;
constexpr int max_pairing_rounds = 8;

/// The cells by which a guard may end a loop: its variables, and the clocks that it waits for.
Footprint::Cells awaited_by(const Survey& survey, EdgeId id) {
  Footprint::Cells cells;
  for (const IdRange<CellId> read : survey.reads(survey.network.edges[id].guard)) {
    if (!survey.network.is_clock(read.first)) cells.push_back(read);
  }
  for (const Case& one : survey.enabled[id]) {
    for (const auto& [term_id, values] : one) {
      const Term& term = survey.reasoner.term(term_id);
      if (values.low > term.domain.low || !term.timed)
        cells.insert(cells.end(), term.reads.begin(), term.reads.end());
    }
  }
  return cells;
}

/// Drops edges until each one that is left has another before and after it.
void trim(const Network& network, const Process& process, IdSet<EdgeId>& edges) {
  for (const bool forwards : {true, false}) {
    Table<LocationId, std::int32_t> arrivals(process.locations.size());
    Table<LocationId, std::vector<EdgeId>> departures(process.locations.size());
    const auto head = [&](EdgeId id) {
      return forwards ? network.edges[id].target : network.edges[id].source;
    };
    for (const EdgeId id : process.edges) {
      if (!edges.contains(id)) continue;
      ++arrivals[head(id)];
      departures[forwards ? network.edges[id].source : network.edges[id].target].push_back(id);
    }
    std::vector<LocationId> waiting;
    for (const LocationId location : process.locations.ids()) {
      if (arrivals[location] == 0) waiting.push_back(location);
    }
    while (!waiting.empty()) {
      const LocationId location = waiting.back();
      waiting.pop_back();
      for (const EdgeId id : departures[location]) {
        edges.assign(id, false);
        if (--arrivals[head(id)] == 0) waiting.push_back(head(id));
      }
    }
  }
}

/// Of edges that wait for nothing, those on loops whose partners are on such loops too.
IdSet<EdgeId> restless_among(const Network& network, IdSet<EdgeId> edges) {
  for (int round = 0; round < max_pairing_rounds; ++round) {
    for (const Process& process : network.processes) trim(network, process, edges);
    Traffic traffic(network);
    for (const EdgeId id : edges) traffic.add(network.edges[id]);
    IdSet<EdgeId> paired(network.edges.size());
    bool settled = true;
    for (const EdgeId id : edges) {
      paired.assign(id, !traffic.strands(network.edges[id]));
      settled = settled && paired.contains(id);
    }
    if (settled) return edges;
    edges = std::move(paired);
  }
  return IdSet<EdgeId>(network.edges.size());
}

class Loops {
 public:
  explicit Loops(Survey& survey)
      : survey_(survey), network_(survey.network), awaited_(network_.edges.size()) {}

  void check() {
    IdSet<EdgeId> impatient(network_.edges.size());
    IdSet<EdgeId> repeatable(network_.edges.size());
    for (const EdgeId id : survey_.live) {
      const Edge& edge = network_.edges[id];
      if (edge.changes_nothing()) continue;
      awaited_[id] = awaited_by(survey_, id);
      impatient.assign(id, awaited_[id].empty());
      repeatable.assign(id, fires_alone(network_, edge) && !overlap(awaited_[id], survey_.writes(id)));
    }
    const IdSet<EdgeId> restless = restless_among(network_, impatient);
    for (const Process& process : network_.processes) {
      if (!search(process, restless)) search(process, repeatable);
    }
  }

 private:
  /// Goes depth first, and tries each loop that an edge back into the path closes.
  bool search(const Process& process, const IdSet<EdgeId>& edges) {
    constexpr std::int32_t unseen = -1;
    constexpr std::int32_t done = -2;
    Table<LocationId, std::int32_t> depth(process.locations.size(), unseen);
    Table<LocationId, std::size_t> tried(process.locations.size());
    std::vector<EdgeId> path;
    for (const LocationId root : process.locations.ids()) {
      if (depth[root] == unseen) depth[root] = 0;
      while (depth[root] != done) {
        const LocationId here = path.empty() ? root : network_.edges[path.back()].target;
        const std::vector<EdgeId>& exits = process.locations[here].edges;
        if (tried[here] == exits.size()) {
          depth[here] = done;
          if (!path.empty()) path.pop_back();
          continue;
        }
        const EdgeId id = exits[tried[here]++];
        const LocationId next = network_.edges[id].target;
        if (!edges.contains(id) || depth[next] == done) continue;
        path.push_back(id);
        if (depth[next] == unseen) {
          depth[next] = static_cast<std::int32_t>(path.size());
          continue;
        }
        if (const auto loop = std::span(path).subspan(depth[next]); spins(loop)) return report(loop);
        path.pop_back();
      }
    }
    return false;
  }

  bool spins(std::span<const EdgeId> loop) const {
    if (loop.size() > longest_loop) return false;
    Footprint footprint;
    Condition all(1);
    bool driven = false;
    bool forced = true;
    for (const EdgeId id : loop) {
      const Edge& edge = network_.edges[id];
      footprint.add({awaited_[id], survey_.writes(id)});
      all = survey_.reasoner.both(all, survey_.enabled[id]);
      driven = driven || !edge.listens();
      forced = forced && network_.source_of(edge).kind != Location::Kind::ordinary;
    }
    const bool naps = survey_.settings.policies[network_.edges[loop.front()].process] == Policy::random;
    return driven && (forced || !naps) && !overlap(footprint.reads, footprint.writes) &&
           survey_.reasoner.surely_possible(all);
  }

  bool report(std::span<const EdgeId> loop) {
    const Edge& first = network_.edges[loop.front()];
    survey_.findings.add({Code::zero_time_loop, first.origin, first.process}, [&] {
      std::string route = network_.source_of(first).name;
      for (const EdgeId id : loop) route += " -> " + network_.target_of(network_.edges[id]).name;
      return Wording{
          fmt::format("the loop `{}` takes no time, so it can use up every round of a tick", route)};
    });
    return true;
  }

  Survey& survey_;
  const Network& network_;
  Table<EdgeId, Footprint::Cells> awaited_;
};

}  // namespace

void check_loops(Survey& survey) { Loops(survey).check(); }

}  // namespace taemu::checks
