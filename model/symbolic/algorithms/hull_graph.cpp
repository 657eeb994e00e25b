#include "model/symbolic/algorithms/hull_graph.hpp"

#include <algorithm>
#include <optional>

namespace taemu::symbolic {
namespace {

constexpr std::int64_t bytes_per_hull = 250;
constexpr std::int64_t bytes_per_arc = 3 * sizeof(Arc);
constexpr std::int64_t work_per_key = 200;

}  // namespace

HullGraph::HullGraph(Exploration& exploration, RestrictedGraph& graph, std::span<const Node> roots)
    : exploration_(exploration), graph_(graph), space_(graph.space()) {
  for (const Node& root : roots) include(root.state, space_.enter(root));
}

bool HullGraph::step() {
  if (!waiting_.empty()) {
    const Index index = waiting_.front();
    waiting_.pop_front();
    expand(index);
    if (waiting_.empty()) find_components();
  } else if (!loops_.is_done()) {
    search_component();
  } else if (begun_ < components_.size()) {
    begin_component();
  } else {
    return false;
  }
  return true;
}

std::vector<Node> HullGraph::ruled_out() const {
  std::vector<Node> nodes;
  for (const Hull& hull : hulls_) {
    if (!hull.is_suspect) nodes.push_back(hull.node);
  }
  return nodes;
}

HullGraph::Key HullGraph::key_of(StateId state, const Zone& projection) {
  space_.budget().spend(work_per_key);
  thresholds_.clear();
  space_.graph().conditions().add_thresholds(graph_.predicate(), thresholds_);
  const Abstraction& abstraction = space_.graph().abstraction();
  std::string sides;
  for (const auto& [plus, minus, value] : thresholds_) {
    const Threshold at{abstraction.position(plus), abstraction.position(minus), value};
    sides += projection.implies(at.under()) ? '<' : projection.implies(at.over()) ? '>' : '=';
  }
  return {state, std::move(sides)};
}

HullGraph::Index HullGraph::include(StateId state, const Zone& projection) {
  const auto [entry, is_new] = indices_.try_emplace(key_of(state, projection), hulls_.size());
  const Index index = entry->second;
  if (is_new) {
    space_.budget().hold_bytes(bytes_per_hull);
    hulls_.push_back({.node = {state}});
    hull_ = projection;
  } else {
    if (space_.zones().includes(hulls_[index].node.zone, projection)) return index;
    space_.zones().load(hulls_[index].node.zone, hull_);
    hull_.enclose(projection);
  }
  std::optional<Zone> whole;
  space_.graph().extrapolate(hull_,
                             [&](const Zone& part) { (whole ? *whole : whole.emplace(part)).enclose(part); });
  hulls_[index].node.zone = space_.zones().save(whole.value());
  if (!std::exchange(hulls_[index].waits, true)) waiting_.push_back(index);
  return index;
}

void HullGraph::expand(Index index) {
  Hull& hull = hulls_[index];
  const std::int64_t old_arcs = std::ssize(hull.arcs);
  hull.waits = false;
  hull.arcs.clear();
  space_.next(hull.node, graph_.watched(), here_);
  hull.is_suspect = hull.is_suspect || may_end_here();
  try {
    graph_.for_each_successor(here_, [&](std::uint32_t position, const Zone& projection) {
      const SymbolicTransition& move = here_.moves[position];
      hull.arcs.push_back(arc_of(index, move, include(move.target, projection)));
    });
  } catch (const EvaluationError&) {
    // Only the zones can tell whether a run comes to where the predicate fails.
    hull.is_suspect = true;
  }
  space_.budget().hold_bytes(bytes_per_arc * (std::ssize(hull.arcs) - old_arcs));
}

Arc HullGraph::arc_of(Index source, const SymbolicTransition& move, Index target) {
  Arc arc{source, target};
  const Clock clocks = std::min(here_.zone.dimension(), static_cast<Clock>(arc.bounds.size()));
  for (Clock clock = 1; clock < clocks; ++clock) {
    arc.bounds[clock] =
        here_.zone.at(clock, 0) != unbounded && here_.delay.rate(clock) == 1 && move.delay.rate(clock) == 1;
  }
  for (const Reset& reset : move.resets) {
    if (reset.clock < clocks) arc.bounds.reset(reset.clock);
    sets_clocks_ahead_ = sets_clocks_ahead_ || reset.value != 0;
    const Constraint aged = Threshold{reset.clock, 0, 1}.from();
    const auto demands_age = [&](const Constraint& part) {
      return part.plus == aged.plus && part.minus == aged.minus && part.bound <= aged.bound;
    };
    arc.takes_time =
        arc.takes_time || here_.zone.implies(aged) || std::ranges::any_of(move.guard, demands_age);
  }
  return arc;
}

bool HullGraph::may_end_here() {
  const auto fails = [&](const SymbolicTransition& move) {
    return move.error && Zone(here_.zone).constrain(move.guard);
  };
  return is_endless(here_.delay) || std::any_of(here_.moves.begin(), here_.moves.end(), fails) ||
         !exploration_.deadlocked(here_).empty();
}

void HullGraph::find_components() {
  predecessors_.resize(hulls_.size());
  std::vector<Index> suspects;
  for (Index index = 0; index < hulls_.size(); ++index) {
    for (const Arc& arc : hulls_[index].arcs) predecessors_[arc.target].push_back(index);
    if (hulls_[index].is_suspect) suspects.push_back(index);
  }
  for (const Index index : suspects) suspect(index);

  std::vector<Arc> arcs;
  for (const Hull& hull : hulls_) {
    if (!hull.is_suspect) arcs.insert(arcs.end(), hull.arcs.begin(), hull.arcs.end());
  }
  // A clock that can be set ahead needs no time to age.
  for (Arc& arc : arcs) arc.takes_time = arc.takes_time && !sets_clocks_ahead_;
  components_ = cyclic_components(hulls_.size(), std::move(arcs), space_.budget());
}

void HullGraph::begin_component() {
  if (begun_ > 0) {
    for (const Index index : components_[begun_ - 1]) hulls_[index].is_searched = false;
  }
  for (const Index index : components_[begun_++]) {
    hulls_[index].is_searched = true;
    if (!hulls_[index].is_suspect) loops_.add_root(hulls_[index].node, {});
  }
}

void HullGraph::search_component() {
  const auto stays = [&](StateId state, const Zone& projection) {
    const auto entry = indices_.find(key_of(state, projection));
    return entry != indices_.end() && hulls_[entry->second].is_searched;
  };
  try {
    if (!loops_.step() || loops_.add_successors(stays).empty()) return;
  } catch (const EvaluationError&) {
    // This too leaves the component to the search from the real roots.
  }
  loops_.abandon_roots();
  suspect(components_[begun_ - 1].front());
}

void HullGraph::suspect(Index index) {
  hulls_[index].is_suspect = true;
  for (std::vector<Index> found{index}; !found.empty();) {
    const Index last = found.back();
    found.pop_back();
    for (const Index predecessor : predecessors_[last]) {
      if (!std::exchange(hulls_[predecessor].is_suspect, true)) found.push_back(predecessor);
    }
  }
}

}  // namespace taemu::symbolic
