#include "model/symbolic/algorithms/loop_search.hpp"

#include <algorithm>
#include <ranges>
#include <utility>

#include "model/support/mix.hpp"

namespace taemu::symbolic {

template <class Visit>
void LoopSearch::for_each_open_successor(const ExpandedState& from, const Filter& filter,
                                         const Visit& visit) {
  graph_.for_each_successor(from, [&](std::uint32_t move, const Zone& projection) {
    const StateId target = from.moves[move].target;
    if (finished_.covers(target.index, projection) || (filter && !filter(target, projection))) return;
    space_.store_extrapolated(
        projection, [&](ZoneId id, const Zone& zone) { visit(Successor{{target, id}, move}, zone); });
  });
}

void LoopSearch::add_root(const Node& node, Entrance entrance) {
  space_.budget().hold_bytes(sizeof(Root));
  roots_.push_back({node, entrance});
}

void LoopSearch::add_roots(const ExpandedState& start, Entrance entrance) {
  for_each_open_successor(start, {}, [&](const Successor& root, const Zone& /*zone*/) {
    add_root(root.node, {entrance.position, entrance.part, root.move});
  });
}

std::vector<Node> LoopSearch::open_roots() const {
  std::vector<Node> nodes;
  if (!frames_.empty()) nodes.push_back(frames_.front().self.node);
  for (const Root& root : roots_) nodes.push_back(root.node);
  return nodes;
}

void LoopSearch::skip(const Node& node) {
  const Zone& zone = space_.enter(node);
  if (!finished_.covers(node.state.index, zone)) finished_.add(node.state.index, node.zone, zone);
}

void LoopSearch::abandon_roots() {
  while (!frames_.empty()) pop();
  space_.budget().hold_bytes(
      -static_cast<std::int64_t>(roots_.size() * sizeof(Root) + waiting_.size() * sizeof(Successor)));
  roots_.clear();
  waiting_.clear();
}

void LoopSearch::restart_at_random(const LoopSearch& other, std::uint64_t seed) {
  abandon_roots();
  seed_ = mix(seed);
  const std::size_t choice = mix(*seed_) % (other.roots_.size() + (other.frames_.empty() ? 0 : 1));
  const Root root = choice < other.roots_.size() ? other.roots_[choice]
                                                 : Root{other.frames_.front().self.node, other.entrance_};
  add_root(root.node, root.entrance);
}

// Under every other seed, the instances of a template rank their edges alike.
std::uint64_t LoopSearch::rank_of(const SymbolicTransition& move) const {
  if (move.transition.edges.empty()) return mix(seed_.value());
  const EdgeId edge = move.transition.edges.front();
  const Network& network = graph_.network();
  const EdgeId first = network.processes[network.edges[edge].process].edges.first;
  return mix(seed_.value() + 1 + edge.index - (*seed_ % 2 == 0 ? first.index : 0));
}

bool LoopSearch::step() {
  Successor next;
  if (frames_.empty()) {
    next.node = roots_.front().node;
    entrance_ = roots_.front().entrance;
    roots_.pop_front();
    space_.budget().hold_bytes(-std::int64_t{sizeof(Root)});
  } else if (frames_.back().waiting < waiting_.size()) {
    next = waiting_.back();
    waiting_.pop_back();
    space_.budget().hold_bytes(-std::int64_t{sizeof(Successor)});
  } else {
    skip(pop());
    return false;
  }
  if (finished_.covers(next.node.state.index, space_.enter(next.node))) return false;
  push(next);
  space_.next(next.node, graph_.watched(), here_);
  return true;
}

void LoopSearch::push(const Successor& next) {
  const std::size_t state = next.node.state.index;
  const std::size_t states = std::max(top_frame_.size(), state + 1);
  space_.budget().hold_states(1);
  space_.budget().hold_bytes(static_cast<std::int64_t>(sizeof(Frame) + 8 * (states - top_frame_.size())));
  top_frame_.resize(states, -1);
  known_states_.resize(states);
  ++node_count_;
  state_count_ += known_states_[state] ? 0 : 1;
  known_states_[state] = true;
  const auto position = static_cast<std::int32_t>(frames_.size());
  frames_.push_back({next, waiting_.size(), std::exchange(top_frame_[state], position)});
}

Node LoopSearch::pop() {
  const Frame frame = frames_.back();
  frames_.pop_back();
  top_frame_[frame.self.node.state.index] = frame.same_state;
  space_.budget().hold_states(-1);
  space_.budget().hold_bytes(-std::int64_t{sizeof(Frame)});
  return frame.self.node;
}

std::vector<LoopSearch::Loop> LoopSearch::add_successors(const Filter& filter) {
  std::vector<Loop> loops;
  for_each_open_successor(here_, filter, [&](const Successor& next, const Zone& zone) {
    if (const std::int32_t frame = find_loop(next.node.state, zone); frame >= 0)
      return loops.push_back({next.move, frames_.size() - 1 - frame});
    space_.budget().hold_bytes(sizeof(Successor));
    waiting_.push_back(next);
  });
  if (seed_) {
    std::ranges::stable_sort(std::views::drop(waiting_, frames_.back().waiting), {},
                             [&](const Successor& next) { return rank_of(here_.moves[next.move]); });
  }
  return loops;
}

// A path from a zone to a larger one can be taken from the larger one too, and so for ever.
std::int32_t LoopSearch::find_loop(StateId state, const Zone& zone) const {
  std::int32_t frame = state.index < std::ssize(top_frame_) ? top_frame_[state.index] : -1;
  while (frame >= 0 && !space_.zones().lies_within(frames_[frame].self.node.zone, zone))
    frame = frames_[frame].same_state;
  return frame;
}

std::vector<SymbolicTransition> LoopSearch::path() {
  std::vector<SymbolicTransition> moves;
  ExpandedState before;
  for (std::size_t i = 1; i < frames_.size(); ++i) {
    space_.next(frames_[i - 1].self.node, graph_.watched(), before);
    moves.push_back(before.moves[frames_[i].self.move]);
    space_.budget().borrow_bytes(std::ssize(moves) * moves.back().bytes());
  }
  return moves;
}

}  // namespace taemu::symbolic
