#include "model/symbolic/graph/dead_variables.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <set>

#include "model/network/estimate.hpp"

namespace taemu::symbolic {
namespace {

/// Past this many steps the analysis gives up, and only what is outside the cone of influence is dead.
constexpr std::int64_t max_analysis_steps = 2'000'000;
constexpr std::int64_t work_per_analysis_step = 20;

/// The cells that an edge's channel may stand for.
IdRange<CellId> channels_of(const Network& network, const Edge& edge) {
  const Place& channel = edge.sync.value().channel;
  return channel.subscripts.empty() ? only(network.first_cell(channel)) : network.cells_of(channel.symbol);
}

/// The live-variable analysis, of one variable and one process at a time.
class LiveVariableAnalysis {
 public:
  LiveVariableAnalysis(const DataFlow& flow, const IdSet<CellId>& cone)
      : flow_(flow), network_(flow.network()), reads_(network_), senders_(network_) {
    for (const ProcessId process : network_.processes.ids()) {
      const Table<LocationId, Location>& locations = network_.processes[process].locations;
      edges_in_.add(Table<LocationId, std::vector<EdgeId>>(locations.size()));
      for (const LocationId location : locations.ids())
        reads_.add({process, location}, flow.invariant(process, location));
    }
    for (const EdgeId id : network_.edges.ids()) add(id, cone);
  }

  /// The variables that some edge is sure to set, with the processes of those edges.
  const std::map<CellId, std::set<ProcessId>>& setters() const { return setters_; }
  std::int64_t steps() const { return steps_; }

  /// The processes that may read the variable's value. Nothing if one may do so from all its locations.
  std::optional<std::map<ProcessId, IdSet<LocationId>>> live_locations(CellId cell) {
    std::map<ProcessId, IdSet<LocationId>> live;
    for (auto& [process, waiting] : reading_locations(cell)) {
      std::size_t dead = network_.processes[process].locations.size();
      IdSet<LocationId>& locations = live.try_emplace(process, dead).first->second;
      while (!waiting.empty()) {
        const LocationId location = waiting.back();
        waiting.pop_back();
        if (locations.contains(location)) continue;
        locations.insert(location);
        if (--dead == 0) return std::nullopt;
        steps_ += 1 + std::ssize(edges_in_[process][location]);
        for (const EdgeId edge : edges_in_[process][location]) {
          if (!sets(edge, cell)) waiting.push_back(network_.edges[edge].source);
        }
      }
    }
    return live;
  }

 private:
  /// A read by a process in a location.
  struct Read {
    ProcessId process;
    LocationId location;
    EdgeId listener;            // set if the read matters only when that edge has a sender
    bool after_sender = false;  // it comes after the sender's update
  };

  void add(EdgeId id, const IdSet<CellId>& cone) {
    const Edge& edge = network_.edges[id];
    edges_in_[edge.process][edge.target].push_back(id);
    if (edge.sends()) senders_.add(id, {channels_of(network_, edge)});
    for (const CellId cell : flow_.update(id).sets) setters_[cell].insert(edge.process);

    // A guard that fails is an error even with no sender.
    const bool needs_sender = edge.listens() && !estimate(network_, edge.guard).may_fail &&
                              !may_fail(network_, edge.sync.value().channel);
    reads_.add({edge.process, edge.source, needs_sender ? id : EdgeId{}}, flow_.request(id));
    for (const Use& use : flow_.update(id).uses) {
      const bool matters = use.target.size() != 1 || cone.contains(use.target.first);
      if (use.is_exposed && matters)
        reads_.add({edge.process, edge.source, edge.listens() ? id : EdgeId{}, true}, {use.cells});
    }
  }

  bool sets(EdgeId edge, CellId cell) const {
    return std::ranges::binary_search(flow_.update(edge).sets, cell);
  }

  /// A listener's read may just as well count as one by each of its senders. That is the better choice for a
  /// variable which passes a value over the channel, since a listener may wait for long.
  std::map<ProcessId, std::vector<LocationId>> reading_locations(CellId cell) {
    std::map<ProcessId, std::vector<LocationId>> locations;
    std::map<std::pair<IdRange<CellId>, bool>, bool> passes;
    reads_.for_each(only(cell), [&](const Read& read) {
      ++steps_;
      if (read.listener) {
        const IdRange<CellId> channels = channels_of(network_, network_.edges[read.listener]);
        const auto [entry, is_new] = passes.try_emplace({channels, read.after_sender});
        if (is_new) entry->second = count_for_senders(cell, channels, read.after_sender, locations);
        if (entry->second) return;
      }
      locations[read.process].push_back(read.location);
    });
    return locations;
  }

  /// Adds a read for each sender on these channels, if all their processes set the variable somewhere.
  bool count_for_senders(CellId cell, IdRange<CellId> channels, bool after_sender,
                         std::map<ProcessId, std::vector<LocationId>>& locations) {
    std::vector<EdgeId> senders;
    senders_.for_each(channels, [&](EdgeId sender) { senders.push_back(sender); });
    steps_ += channels.size() + std::ssize(senders);
    const std::set<ProcessId>& setters = setters_.at(cell);
    if (!std::ranges::all_of(senders,
                             [&](EdgeId id) { return setters.contains(network_.edges[id].process); }))
      return false;
    for (const EdgeId id : senders) {
      const Edge& sender = network_.edges[id];
      if (!after_sender || !sets(id, cell)) locations[sender.process].push_back(sender.source);
    }
    return true;
  }

  const DataFlow& flow_;
  const Network& network_;
  Readers<Read> reads_;
  Readers<EdgeId> senders_;  // by channel
  Table<ProcessId, Table<LocationId, std::vector<EdgeId>>> edges_in_;
  std::map<CellId, std::set<ProcessId>> setters_;
  std::int64_t steps_ = 0;
};

}  // namespace

DeadVariables::DeadVariables(const DataFlow& flow, const Footprint::Cells& observed, Budget& budget)
    : network_(flow.network()), facts_(network_.cells.size()) {
  budget.spend(300 * std::ssize(network_.edges) + 50 * std::ssize(network_.cells));
  const IdSet<CellId> cone = flow.cone_of(observed);
  IdSet<CellId> kept(network_.cells.size());
  for (const IdRange<CellId> cells : observed) {
    for (const CellId cell : cells) kept.insert(cell);
  }
  // To reset a member of a scalar set would break its symmetry.
  const auto may_reset = [&](CellId cell) {
    return network_.is_variable(cell) && !network_.type_of(cell).scalar_set && !kept.contains(cell);
  };
  for (const CellId cell : network_.cells.ids())
    facts_[cell].may_die = may_reset(cell) && !cone.contains(cell);

  LiveVariableAnalysis analysis(flow, cone);
  std::map<CellId, std::map<ProcessId, IdSet<LocationId>>> found;
  for (const auto& [cell, processes] : analysis.setters()) {
    if (!may_reset(cell) || !cone.contains(cell) || analysis.steps() > max_analysis_steps) continue;
    if (auto live = analysis.live_locations(cell)) found.emplace(cell, std::move(*live));
  }
  budget.spend(work_per_analysis_step * analysis.steps());
  if (analysis.steps() > max_analysis_steps) found.clear();

  for (auto& [cell, readers] : found) {
    facts_[cell].may_die = true;
    for (auto& [process, live] : readers) add_reader(cell, network_.processes[process], std::move(live));
  }
  if (std::ranges::none_of(facts_, &Facts::may_die)) facts_ = {};
}

void DeadVariables::add_reader(CellId cell, const Process& process, IdSet<LocationId> live) {
  Table<LocationId, std::vector<CellId>>& dying = facts_[process.location].dying;
  if (dying.size() == 0) dying = Table<LocationId, std::vector<CellId>>(process.locations.size());
  for (const LocationId location : live) {
    if (std::ranges::any_of(process.locations[location].edges,
                            [&](EdgeId edge) { return !live.contains(network_.edges[edge].target); }))
      dying[location].push_back(cell);
  }
  facts_[cell].readers.push_back({process.location, std::move(live)});
}

void DeadVariables::reset(Evaluator& evaluator, const State& state) const {
  if (facts_.size() == 0) return;
  const auto reset_if_dead = [&](CellId cell) {
    const std::int32_t initial = network_.cells[cell].initial;
    const auto reads = [&](const Reader& reader) {
      return reader.live.contains(LocationId(state.value(reader.location)));
    };
    if (state.value(cell) != initial && std::ranges::none_of(facts_[cell].readers, reads))
      evaluator.write(cell, {.value = initial});
  };
  // NOLINTNEXTLINE(modernize-loop-convert): the list grows in the loop
  for (std::size_t i = 0, count = evaluator.writes().size(); i < count; ++i) {
    const Overwritten write = evaluator.writes()[i];
    const Facts& facts = facts_[write.cell];
    if (facts.may_die) reset_if_dead(write.cell);
    if (facts.dying.size() > 0)
      std::ranges::for_each(facts.dying[LocationId(write.content.value)], reset_if_dead);
  }
}

}  // namespace taemu::symbolic
