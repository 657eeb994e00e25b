#pragma once

#include <deque>
#include <functional>
#include <optional>
#include <vector>

#include "model/symbolic/algorithms/restricted_graph.hpp"
#include "model/symbolic/storage/passed_list.hpp"

namespace taemu::symbolic {

/// Visits the nodes of a restricted graph depth first, from one root after another, and finds its loops. It
/// skips a node whose zone lies within a finished one.
class LoopSearch {
 public:
  /// How a root is reached: by a transition from one part of the node at a position of another search.
  struct Entrance {
    std::int32_t position = 0;
    std::uint32_t part = 0;
    std::uint32_t move = 0;
  };

  /// A transition from the current node back to one on its path.
  struct Loop {
    std::uint32_t move = 0;  // an index into the transitions of `here()`
    std::size_t length = 0;  // how many transitions at the end of `path()` it repeats
  };

  /// A callback that says whether to go on to a projected zone of a state, which is entered.
  using Filter = std::function<bool(StateId state, const Zone& projection)>;

  /// Several searches of one graph may share their `finished` nodes, if they use no filter.
  LoopSearch(RestrictedGraph& graph, PassedList& finished)
      : graph_(graph), space_(graph.space()), finished_(finished) {}

  void add_root(const Node& node, Entrance entrance);
  /// Adds the targets of the transitions in `start`, and fills in `entrance.move` for each.
  void add_roots(const ExpandedState& start, Entrance entrance);
  /// The roots that are not yet finished.
  std::vector<Node> open_roots() const;
  /// Counts a node as finished.
  void skip(const Node& node);
  /// Drops the roots and the path, without counting them as finished.
  void abandon_roots();
  /// Starts afresh from a random open root of another search, which must not be done, and ranks the edges at
  /// random. With fixed ranks the same edges win again and again, which closes a loop far sooner than a
  /// random walk does.
  void restart_at_random(const LoopSearch& other, std::uint64_t seed);

  bool is_done() const { return frames_.empty() && roots_.empty(); }
  /// Goes one node forwards or back; the search must not be done. Gives true if it has come to a new node,
  /// and `add_successors` must then be called before the next step.
  bool step();
  /// Queues the successors of the current node, and gives the transitions that close a loop instead.
  std::vector<Loop> add_successors(const Filter& filter = {});

  const ExpandedState& here() const { return here_; }
  /// The entrance of the current root, and the transitions from that root to the current node.
  const Entrance& entrance() const { return entrance_; }
  std::vector<SymbolicTransition> path();

  /// How many nodes, and how many distinct discrete states, the search has visited.
  std::int64_t node_count() const { return node_count_; }
  std::int64_t state_count() const { return state_count_; }

 private:
  struct Root {
    Node node;
    Entrance entrance;
  };

  struct Successor {
    Node node;
    std::uint32_t move = 0;  // an index into the transitions of the node before
  };

  struct Frame {
    Successor self;
    std::size_t waiting = 0;       // the size of `waiting_` before its successors were added
    std::int32_t same_state = -1;  // the nearest frame below it with the same state
  };

  /// Stores the unfinished nodes that the transitions lead to, and visits each with its zone.
  template <class Visit>
  void for_each_open_successor(const ExpandedState& from, const Filter& filter, const Visit& visit);
  std::uint64_t rank_of(const SymbolicTransition& move) const;
  void push(const Successor& next);
  Node pop();
  /// The frame whose zone lies within this one, or -1.
  std::int32_t find_loop(StateId state, const Zone& zone) const;

  RestrictedGraph& graph_;
  StateSpace& space_;
  PassedList& finished_;
  std::deque<Root> roots_;
  Entrance entrance_;
  std::optional<std::uint64_t> seed_;  // of the ranks
  std::deque<Frame> frames_;
  std::deque<Successor> waiting_;
  std::vector<std::int32_t> top_frame_;  // by state
  std::vector<bool> known_states_;
  std::int64_t node_count_ = 0;
  std::int64_t state_count_ = 0;
  ExpandedState here_;
};

}  // namespace taemu::symbolic
