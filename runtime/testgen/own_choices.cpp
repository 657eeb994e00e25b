#include "runtime/testgen/own_choices.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "model/network/operands.hpp"

namespace taemu::testgen {
namespace {

/// Proves that a device which never takes some edges is still right. Those edges, and all that no run reaches
/// without them, are then its own choice.
class ChoiceProver {
 public:
  ChoiceProver(ClosedModel& model, std::span<const Goal> goals)
      : model_(model), network_(model.network), goals_(goals), own_{std::vector(goals.size(), false)} {}

  OwnChoices prove() {
    Goals inputs;
    Goals steps;
    for (std::size_t i = 0; i < goals_.size(); ++i) {
      if (goals_[i].kind == Goal::Kind::edge) (edge_of(i).listens() ? inputs : steps).insert(i);
    }
    for (const std::size_t goal : steps) {
      if (!own_.goals[goal]) avoid(goal, steps);
    }
    std::erase_if(inputs, [&](std::size_t goal) { return own_.goals[goal]; });
    const Goals forced = reachable({}, inputs, [&](std::size_t goal) { return has_no_rival(goal); });
    for (const std::size_t goal : inputs) {
      if (!forced.contains(goal)) accept({goal});
    }
    for (const std::size_t goal : steps) {
      const Edge& edge = edge_of(goal);
      if (own_.goals[goal] && model_.is_never(model_.time_is_up(edge.process, edge.source)))
        std::ranges::copy(goals_[goal].edges, std::back_inserter(own_.optional));
    }
    return std::move(own_);
  }

 private:
  using Goals = std::set<std::size_t>;
  using Location = std::pair<ProcessId, LocationId>;

  const Edge& edge_of(std::size_t goal) const { return network_.edges[goals_[goal].edges.front()]; }
  Location source_of(std::size_t goal) const { return {edge_of(goal).process, edge_of(goal).source}; }

  std::vector<EdgeId> edges_of(const Goals& goals) const {
    std::vector<EdgeId> edges;
    for (const std::size_t goal : goals) std::ranges::copy(goals_[goal].edges, std::back_inserter(edges));
    return edges;
  }

  /// Gives the device back the edges that it turns out to need, but for this one, until it needs no more.
  void avoid(std::size_t goal, Goals avoided) {
    for (;;) {
      const Goals& needed = needed_among(avoided);
      if (needed.empty()) return accept(avoided);
      // One way out of a location may be enough, and a loop is the least likely to be one.
      std::vector in_order(needed.begin(), needed.end());
      std::ranges::stable_partition(
          in_order, [&](std::size_t one) { return edge_of(one).source != edge_of(one).target; });
      std::set<Location> served;
      for (const std::size_t other : in_order) {
        if (other != goal && served.insert(source_of(other)).second) avoided.erase(other);
      }
      if (needed.contains(goal) && !served.contains(source_of(goal))) return;
    }
  }

  /// The avoided edges without which a process of a specification may be stuck: their own, or else another.
  const Goals& needed_among(const Goals& avoided) {
    const auto [known, is_new] = needed_.try_emplace(avoided);
    if (!is_new) return known->second;
    const std::vector<EdgeId> edges = edges_of(avoided);
    known->second = reachable(avoided, avoided, [&](std::size_t goal) {
      return model_.is_stuck(edge_of(goal).process, edge_of(goal).source, edges);
    });
    if (!known->second.empty()) return known->second;
    known->second = reachable(avoided, avoided, [&](std::size_t goal) {
      std::vector<ExprId> others;
      for (const ProcessId id : network_.processes.ids()) {
        if (id == edge_of(goal).process || !model_.subject.specifies(id)) continue;
        for (const LocationId location : network_.processes[id].locations.ids())
          others.push_back(model_.is_stuck(id, location, edges));
      }
      return model_.all({model_.at(edge_of(goal).process, edge_of(goal).source), model_.any(others)});
    });
    return known->second;
  }

  /// True in each state in which a device might have to take an input by this goal's edges.
  ExprId has_no_rival(std::size_t goal) {
    const std::vector<EdgeId>& edges = goals_[goal].edges;
    std::vector<ExprId> rivals;
    for (const EdgeId id : network_.source_of(edge_of(goal)).edges) {
      const Edge& other = network_.edges[id];
      const auto is_alike = [&](EdgeId own) {
        const Place& channel = network_.edges[own].sync->channel;
        return channel.subscripts.empty() &&
               network_.first_cell(channel) == network_.first_cell(other.sync->channel);
      };
      if (other.listens() && std::ranges::count(edges, id) == 0 && std::ranges::all_of(edges, is_alike))
        rivals.push_back(model_.surely_enabled(id));
    }
    return model_.all({model_.enabled(edges), model_.negation(model_.any(rivals))});
  }

  void accept(const Goals& avoided) {
    if (avoided.empty()) return;
    Goals open;
    for (std::size_t i = 0; i < goals_.size(); ++i) {
      if (avoided.contains(i)) own_.goals[i] = true;
      if (!own_.goals[i]) open.insert(i);
    }
    const Goals left = reachable(avoided, open, [&](std::size_t goal) { return goals_[goal].predicate; });
    for (const std::size_t goal : open) own_.goals[goal] = !left.contains(goal);
  }

  /// Those of the goals whose predicate a run without the avoided edges may reach.
  Goals reachable(const Goals& avoided, const Goals& goals, const auto& predicate_of) {
    const std::vector<EdgeId> edges = edges_of(avoided);
    // The drawing alone often shows it, also where the checker would not come to an end.
    const std::set<Location> connected = connected_without(edges);
    std::vector<std::size_t> asked;
    std::vector<ExprId> predicates;
    for (const std::size_t goal : goals) {
      if (goals_[goal].kind == Goal::Kind::edge && !connected.contains(source_of(goal))) continue;
      const ExprId predicate = predicate_of(goal);
      if (model_.is_never(predicate)) continue;
      asked.push_back(goal);
      predicates.push_back(predicate);
    }
    const std::vector<symbolic::Answer> answers = model_.search(model_.without(edges), predicates);
    Goals found;
    for (std::size_t i = 0; i < asked.size(); ++i) {
      if (!model_.proves(answers[i])) found.insert(asked[i]);
    }
    return found;
  }

  std::set<Location> connected_without(std::span<const EdgeId> edges) const {
    std::vector<Location> waiting;
    for (const ProcessId id : network_.processes.ids())
      waiting.emplace_back(id, network_.initial_location(network_.processes[id]));
    std::set<Location> reached(waiting.begin(), waiting.end());
    while (!waiting.empty()) {
      const auto [process, location] = waiting.back();
      waiting.pop_back();
      for (const EdgeId id : network_.processes[process].locations[location].edges) {
        const Location next{process, network_.edges[id].target};
        if (std::ranges::count(edges, id) == 0 && reached.insert(next).second) waiting.push_back(next);
      }
    }
    return reached;
  }

  ClosedModel& model_;
  const Network& network_;
  std::span<const Goal> goals_;
  OwnChoices own_;
  std::map<Goals, Goals> needed_;
};

/// The variables that a device's own choices write, and the locations of processes that have nothing else.
Footprint own_cells(const ClosedModel& model, std::span<const Goal> goals, const OwnChoices& own) {
  const Network& network = model.network;
  Footprint cells;
  std::map<ProcessId, bool> is_all_own;
  for (std::size_t i = 0; i < goals.size(); ++i) {
    if (goals[i].kind != Goal::Kind::edge) continue;
    is_all_own.try_emplace(network.edges[goals[i].edges.front()].process, true).first->second &= own.goals[i];
    for (const EdgeId edge : goals[i].edges) {
      if (own.goals[i]) cells.add(model.dependencies.updates[edge]);
    }
  }
  std::erase_if(cells.writes, [&](IdRange<CellId> range) { return network.is_clock(range.first); });
  for (const auto& [process, is_own] : is_all_own) {
    if (is_own) cells.writes.push_back(only(network.processes[process].location));
  }
  for (const Port& port : model.subject.settings.ports) {
    if (is_free(model.dependencies, port)) cells.writes.push_back(only(port.cell));
  }
  cells.tidy();
  return cells;
}

}  // namespace

OwnChoices find_own_choices(ClosedModel& model, std::span<const Goal> goals) {
  return model.subject.has_devices() ? ChoiceProver(model, goals).prove()
                                     : OwnChoices{std::vector(goals.size(), false)};
}

std::vector<Requirement> without_own_values(const ClosedModel& model, std::span<const Goal> goals,
                                            const OwnChoices& own,
                                            std::span<const Requirement> requirements) {
  const Footprint chosen = own_cells(model, goals, own);
  Footprint with_copies = chosen;
  for (const EdgeId id : model.network.edges.ids()) {
    const Edge& edge = model.subject.drawn.edges[id];
    Footprint footprint = model.dependencies.updates[id];
    model.dependencies.footprints.add_request(footprint, edge);
    footprint.tidy();
    if (!model.subject.specifies(edge.process) && overlap(footprint.reads, chosen.writes))
      with_copies.add(footprint);
  }
  with_copies.tidy();
  const Footprints footprints(model.subject.wired);
  std::vector<Requirement> kept;
  const auto keep = [&](const Requirement& requirement) {
    if (overlap(footprint_of(footprints, requirement.query).reads, with_copies.writes)) return false;
    kept.push_back(requirement);
    return true;
  };
  for (const Requirement& requirement : requirements) {
    const auto* form = std::get_if<Reachability>(&requirement.query.form);
    if (keep(requirement) || form == nullptr || !form->universal || requirement.expect != Verdict::satisfied)
      continue;
    for (const ExprId conjunct : operands_of(model.subject.wired, form->predicate, BinaryOp::logical_and)) {
      Requirement part = requirement;
      part.query.form = Reachability{.universal = true, .predicate = conjunct};
      keep(part);
    }
  }
  return kept;
}

}  // namespace taemu::testgen
