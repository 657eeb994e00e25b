#pragma once

#include <functional>
#include <memory_resource>
#include <optional>
#include <vector>

#include "model/symbolic/algorithms/expander_pool.hpp"
#include "model/symbolic/algorithms/state_space.hpp"
#include "model/symbolic/storage/passed_list.hpp"

namespace taemu::symbolic {

/// A symbolic path from the initial state. `moves[i]` leads to `nodes[i]`.
struct SymbolicPath {
  std::vector<SymbolicTransition> moves;
  std::vector<Node> nodes;
};

/// Visits the reachable nodes breadth first, and skips those whose zone is included in another's.
///
/// With symmetry, it compares the representatives of nodes, and so visits one of each set of symmetric ones.
/// It visits that node as it was reached, so a path needs no permutation to be a path of the network.
class ReachabilitySearch {
 public:
  /// A callback that says whether the timer runs after a transition, whose target is entered. The timer
  /// starts from 0 when this turns true.
  using Timing = std::function<bool(bool before, const SymbolicTransition& move, const Zone& after)>;

  explicit ReachabilitySearch(StateSpace& space, Watched watched = {}, Timing timing = {});
  ReachabilitySearch(const ReachabilitySearch&) = delete;
  ReachabilitySearch& operator=(const ReachabilitySearch&) = delete;

  /// False if zones must stay apart, at thresholds or at differences.
  bool may_use_hulls() const;
  /// Switches to the convex-hull approximation, which keeps one zone for each state. That adds values which
  /// no run has, so a path may be spurious. It does without symmetry.
  void use_hulls() {
    hulls_ = true;
    uses_symmetry_ = false;
  }

  /// Switches to random depth-first search, which finds deep states early.
  void use_random_dfs(std::uint64_t seed) { random_state_ = seed; }

  /// Goes to the next node and enters its state. False if there is none.
  bool next();

  std::int32_t position() const { return position_; }
  const Node& node() const { return node_; }
  /// The node's zone over all clocks, with its transitions. They are costly, and so worked out only on
  /// demand.
  const ExpandedState& here();
  /// `here().zone`, at less cost.
  const Zone& zone();
  /// These are false if `here()` has no transition with an error, and no deadlock. The second holds only if a
  /// predicate of the state space mentions `deadlock`.
  bool has_errors() const { return expansion_ ? expansion_->has_errors : here_.moves.has_errors(); }
  bool may_deadlock() const { return !expansion_ || expansion_->may_deadlock; }
  /// False if an earlier node had the same locations and variables.
  bool is_new_state() const { return is_new_state_; }

  /// How many distinct discrete states the search has visited.
  std::int64_t state_count() const { return state_count_; }
  /// How many nodes the search has ever stored.
  std::int64_t node_count() const { return std::ssize(visits_); }

  /// Rebuilds the path to the node at this position. It may change which state is entered.
  SymbolicPath path_to(std::int32_t position);

 private:
  struct Visit {
    StateId state;
    std::int32_t parent = 0;  // -1 for the start
    std::uint32_t move : 31;  // an index into the parent's transitions
    std::uint32_t timing : 1;
  };

  /// How much of `here_` is filled in.
  enum class Known : std::uint8_t { nothing, zone, all };

  Node node_at(std::int32_t position) const;
  /// Moves `position_` on. False if no node waits.
  bool advance();
  Expansion expand();
  /// Gives the expansion of the current node if another thread has made it.
  const Expansion* take_from_pool();

  /// These add the successors of the current node: from its expansion, or else from `here_`.
  void add_successors(const Expansion& expansion);
  void add_successors();
  /// Extrapolates `projection_`, a zone of the entered state that is not covered, and adds it.
  void add_projection(const Visit& visit, std::size_t key);
  void add_visit(const Visit& visit, ZoneId reached, std::size_t key, ZoneId representative);

  StateSpace& space_;
  Watched watched_;
  Timing timing_;
  /// True if the transitions depend on nothing but the node, so that an Expander can follow them.
  bool is_plain_;
  bool uses_symmetry_;
  bool hulls_ = false;

  PassedList passed_;
  GrowingArray<Visit> visits_;          // numbered as the entries of `passed_`
  GrowingArray<ZoneId> reached_zones_;  // likewise; only with symmetry, where those hold representatives
  std::vector<bool> known_states_;
  std::int64_t state_count_ = 0;
  std::optional<std::uint64_t> random_state_;
  std::vector<std::int32_t> waiting_;  // only in a random depth-first search
  std::int32_t queued_ = 0;            // how many nodes have been put into `waiting_`

  // The current node.
  std::int32_t position_ = -1;
  Node node_;
  bool is_new_state_ = false;
  std::optional<Expansion> expansion_;
  ExpandedState here_;
  Known known_ = Known::all;

  std::vector<std::byte> buffer_ = std::vector<std::byte>(1 << 16);
  std::pmr::monotonic_buffer_resource memory_{buffer_.data(), buffer_.size()};  // for `expansion_`
  Zone after_;
  Zone projection_;
  Zone hull_;

  std::int64_t work_per_node_ = 1;  // a moving average over the expansions
  std::optional<ExpanderPool> pool_;
};

}  // namespace taemu::symbolic
