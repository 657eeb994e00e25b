#include "model/symbolic/algorithms/reachability_search.hpp"

#include <algorithm>

#include "model/support/mix.hpp"

namespace taemu::symbolic {

ReachabilitySearch::ReachabilitySearch(StateSpace& space, Watched watched, Timing timing)
    : space_(space),
      watched_(watched),
      timing_(std::move(timing)),
      is_plain_(watched.empty() && !timing_),
      uses_symmetry_(is_plain_ && !space.expander_setup().symmetry.is_trivial()),
      passed_(space.zones(), space.budget()) {
  space.graph().initial(watched, here_);
}

bool ReachabilitySearch::may_use_hulls() const {
  const auto is_timed = [&](ExprId predicate) { return space_.graph().conditions().is_timed(predicate); };
  return !space_.graph().abstraction().splits() && std::none_of(watched_.begin(), watched_.end(), is_timed);
}

Node ReachabilitySearch::node_at(std::int32_t position) const {
  const Visit& visit = visits_[position];
  return {visit.state, uses_symmetry_ ? reached_zones_[position] : passed_.zone(position), visit.timing != 0};
}

bool ReachabilitySearch::advance() {
  if (!random_state_) return ++position_ < std::ssize(visits_);
  const std::size_t old = waiting_.size();
  while (queued_ < std::ssize(visits_)) waiting_.push_back(queued_++);
  if (waiting_.empty()) return false;
  // At a dead end the search goes on from any waiting node.
  const std::size_t first = waiting_.size() > old ? old : 0;
  std::swap(waiting_[first + mix(++*random_state_) % (waiting_.size() - first)], waiting_.back());
  position_ = waiting_.back();
  waiting_.pop_back();
  return true;
}

bool ReachabilitySearch::next() {
  if (expansion_) {
    add_successors(*expansion_);
  } else {
    add_successors();
  }
  do {
    if (!advance()) return false;
  } while (passed_.is_dropped(position_));
  node_ = node_at(position_);
  if (node_.state.index >= std::ssize(known_states_)) known_states_.resize(2 * node_.state.index + 1);
  is_new_state_ = !known_states_[node_.state.index];
  known_states_[node_.state.index] = true;
  state_count_ += is_new_state_ ? 1 : 0;
  known_ = Known::nothing;
  if (is_plain_) {
    expansion_ = expand();
  } else {
    here();
  }
  return true;
}

const ExpandedState& ReachabilitySearch::here() {
  if (known_ != Known::all) space_.next(node_, watched_, here_);
  known_ = Known::all;
  return here_;
}

const Zone& ReachabilitySearch::zone() {
  if (known_ == Known::nothing) space_.delay(node_, here_);
  known_ = std::max(known_, Known::zone);
  return here_.zone;
}

Expansion ReachabilitySearch::expand() {
  space_.graph().enter(node_.state);
  Expander& expander = space_.expander();
  const std::int64_t work = space_.budget().work();
  const Expansion* const taken = take_from_pool();
  memory_.release();
  const Expansion expansion =
      taken != nullptr
          ? *taken
          : expander.expand({space_.values().words(), space_.zones()[node_.zone], uses_symmetry_}, memory_);
  for (const Successor& successor : expansion.successors)
    space_.values().prefetch(successor.representative.changes);
  work_per_node_ = 1 + (15 * work_per_node_ + space_.budget().work() - work) / 16;
  return expansion;
}

const Expansion* ReachabilitySearch::take_from_pool() {
  Budget& budget = space_.budget();
  if (budget.limits().jobs == 1 || random_state_ || position_ < budget.limits().nodes_before_threads)
    return nullptr;
  if (!pool_) {
    const auto source_at = [this](std::int32_t position) -> std::optional<Expander::Source> {
      if (passed_.is_dropped(position)) return std::nullopt;
      const Node node = node_at(position);
      return Expander::Source{space_.values().peek(node.state), space_.zones()[node.zone], uses_symmetry_};
    };
    pool_.emplace(space_.expander_setup(), space_.assumed_bounds(), budget.limits().jobs - 1, source_at);
  }
  const ExpanderPool::Result* const result =
      pool_->advance_to(position_, static_cast<std::int32_t>(visits_.size()), work_per_node_);
  // A limit must be met at the same point as with no threads.
  if (result == nullptr || !budget.affords(result->usage)) return nullptr;
  budget.spend(result->usage.work);
  return &result->expansion;
}

void ReachabilitySearch::add_successors(const Expansion& expansion) {
  ValueStore& values = space_.values();
  ZoneStore& zones = space_.zones();
  values.load(node_.state);
  for (const auto& [move, reached, representative, to_cover] : expansion.successors) {
    const StateId state = values.save(representative.changes);
    if (passed_.covers(state.index, to_cover)) continue;
    const Visit visit{uses_symmetry_ ? values.save(reached.changes) : state, position_, move, 0};
    if (hulls_) {
      space_.graph().enter(state);
      space_.graph().select_bounds(false);
      to_cover.unpack(projection_);
      add_projection(visit, state.index);
      values.load(node_.state);
    } else {
      const ZoneId id = zones.save_packed(representative.zone);
      add_visit(visit, uses_symmetry_ ? zones.save_packed(reached.zone) : id, state.index, id);
    }
  }
}

void ReachabilitySearch::add_successors() {
  for (std::uint32_t i = 0; i < here_.moves.size(); ++i) {
    SymbolicTransition& move = here_.moves[i];
    if (!space_.graph().follow(move, here_.zone, after_)) continue;
    const bool timing = timing_ && timing_(node_.timing, move, after_);
    if (timing && !node_.timing) {
      move.resets.push_back({space_.graph().timer()});
      space_.graph().follow(move, here_.zone, after_);
    }
    const std::size_t state = move.target.index;
    const std::size_t key = timing_ ? 2 * state + (timing ? 1 : 0) : state;
    // Most zones are covered as they are, and need no extrapolation.
    space_.graph().project(after_, timing, projection_);
    if (!passed_.covers(key, projection_)) add_projection({move.target, position_, i, timing ? 1U : 0U}, key);
  }
}

void ReachabilitySearch::add_projection(const Visit& visit, std::size_t key) {
  if (hulls_ && passed_.newest(key)) {
    space_.zones().load(passed_.newest(key), hull_);
    projection_.enclose(hull_);
  }
  space_.store_extrapolated(projection_, [&](ZoneId id, const Zone& extrapolated) {
    if (!space_.graph().abstraction().has_differences() || !passed_.covers(key, extrapolated))
      add_visit(visit, id, key, id);
  });
}

void ReachabilitySearch::add_visit(const Visit& visit, ZoneId reached, std::size_t key,
                                   ZoneId representative) {
  constexpr std::int64_t work_per_visit = 150;
  space_.budget().spend(work_per_visit);
  space_.budget().hold_bytes(sizeof(Visit) + (uses_symmetry_ ? sizeof reached : 0));
  passed_.add(key, representative, space_.zones()[representative]);
  visits_.push_back(visit);
  if (uses_symmetry_) reached_zones_.push_back(reached);
}

SymbolicPath ReachabilitySearch::path_to(std::int32_t position) {
  SymbolicPath path;
  ExpandedState before;
  for (; position >= 0; position = visits_[position].parent) {
    const Visit& visit = visits_[position];
    const Node parent = visit.parent < 0 ? Node{} : node_at(visit.parent);
    if (parent.state) {
      space_.next(parent, watched_, before);
    } else {
      space_.graph().initial(watched_, before);
    }
    path.nodes.push_back(node_at(position));
    path.moves.push_back(before.moves[visit.move]);
    space_.budget().borrow_bytes(std::ssize(path.moves) * path.moves.back().bytes());
    if (visit.timing != 0 && !parent.timing) path.moves.back().resets.push_back({space_.graph().timer()});
  }
  std::reverse(path.moves.begin(), path.moves.end());
  std::reverse(path.nodes.begin(), path.nodes.end());
  return path;
}

}  // namespace taemu::symbolic
