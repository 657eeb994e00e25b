// Checks `E[] p`, `A<> q` and `p --> q`. Each has a witness if some maximal path keeps to p, or avoids q.
// One search of the zones is complete. Hulls spare it the nodes that they rule out, and a random search looks
// for the witnesses that it would come to late.

#include <algorithm>
#include <iterator>

#include "model/symbolic/algorithms/hull_graph.hpp"
#include "model/symbolic/algorithms/loop_search.hpp"
#include "model/symbolic/algorithms/query_algorithm.hpp"

namespace taemu::symbolic {
namespace {

/// The steps that the zones and the hulls take in turn.
constexpr int steps_per_turn = 256;

/// Luby's sequence 1, 1, 2, 1, 1, 2, 4 and so on, which gives runs of each length the same time in all.
class RestartSchedule {
 public:
  /// Counts a step. True if the run has had its length.
  bool is_due() { return --steps_left_ <= 0; }

  /// Begins the next run, and gives its number.
  std::uint64_t restart() {
    constexpr std::int64_t shortest_run = 500;
    steps_left_ = shortest_run * length_;
    const bool is_longest = (series_ & -series_) == length_;
    series_ += is_longest ? 1 : 0;
    length_ = is_longest ? 1 : 2 * length_;
    return ++runs_;
  }

 private:
  std::int64_t series_ = 1;
  std::int64_t length_ = 1;
  std::int64_t steps_left_ = 0;
  std::uint64_t runs_ = 0;
};

class LivenessAlgorithm final : public QueryAlgorithm {
 public:
  explicit LivenessAlgorithm(const Liveness& form)
      : form_(form), possibly_(form.kind == Liveness::Kind::possibly_always) {}

  bool shares_search() const override { return form_.kind == Liveness::Kind::leads_to; }
  bool examines_nodes() const override { return shares_search(); }

  void begin(Exploration& exploration, ReachabilitySearch& reachability) override {
    searches_ = std::make_unique<Searches>(exploration, reachability, form_.goal, possibly_);
    mutable_answer().vacuous = shares_search();
    if (shares_search()) return;
    exploration.space().graph().initial(searches_->graph.watched(), start_);
    searches_->zones.add_roots(start_, {});
  }

  void examine(Exploration& exploration, ReachabilitySearch& reachability) override {
    if (exploration.space().graph().conditions().may_have(form_.premise, true)) add_roots(reachability);
    // The search keeps pace with the shared one, to find a witness early without holding up other queries.
    // If hulls may do its work later, it goes slowly.
    constexpr std::int64_t head_start = 10'000;
    const std::int64_t nodes = ++searches_->examined;
    search_until(wants_hulls(exploration) ? nodes / 2 : head_start + 8 * nodes);
  }

  void conclude(Exploration& exploration, ReachabilitySearch& /*search*/) override {
    if (!searches_->tried_hulls && wants_hulls(exploration)) advance_hulls(exploration);
    search_until(searches_->steps + steps_per_turn);
    if (status() == Status::open && searches_->zones.is_done())
      settle_without_witness(exploration, possibly_ ? Verdict::violated : Verdict::satisfied);
  }

  void release() override { searches_.reset(); }

 private:
  /// What lasts for one exploration.
  struct Searches {
    Searches(Exploration& whole, ReachabilitySearch& shared, ExprId goal, bool value)
        : exploration(whole), reachability(shared), graph(whole.network(), whole.space(), goal, value) {}

    Exploration& exploration;
    ReachabilitySearch& reachability;
    RestrictedGraph graph;
    PassedList finished{graph.space().zones(), graph.space().budget()};  // no maximal path starts in these
    LoopSearch zones{graph, finished};
    LoopSearch random{graph, finished};
    RestartSchedule restarts;
    std::optional<HullGraph> hulls;
    bool tried_hulls = false;
    std::int64_t steps = 0;     // of `zones` and `random`
    std::int64_t examined = 0;  // the nodes of the shared search
  };

  void extend_query_bounds(QueryBounds& query_bounds) const override {
    query_bounds.predicates.insert(query_bounds.predicates.end(), {form_.goal, form_.premise});
    query_bounds.follows_paths = true;
  }

  /// Adds the parts of the shared search's node in which the premise holds.
  void add_roots(ReachabilitySearch& reachability) {
    AbstractZoneGraph& graph = searches_->graph.space().graph();
    const std::vector<Zone> parts = graph.conditions().where(form_.premise, true, reachability.zone());
    for (std::uint32_t part = 0; part < parts.size(); ++part) {
      mutable_answer().vacuous = false;
      graph.exact().initial_from(reachability.node().state, parts[part], searches_->graph.watched(), start_);
      searches_->zones.add_roots(start_, {reachability.position(), part});
    }
  }

  void search_until(std::int64_t steps) {
    constexpr std::int64_t steps_per_random_step = 5;
    const std::int64_t steps_before_random =
        searches_->exploration.space().budget().limits().nodes_before_hulls / 4;
    LoopSearch& zones = searches_->zones;
    for (; searches_->steps < steps && status() == Status::open && !zones.is_done(); ++searches_->steps) {
      if (searches_->steps >= steps_before_random && searches_->steps % steps_per_random_step == 0) {
        if (searches_->restarts.is_due() || searches_->random.is_done())
          searches_->random.restart_at_random(zones, searches_->restarts.restart());
        step(searches_->random);
      } else {
        step(zones);
      }
    }
  }

  /// Takes a step, and looks whether a path through the new node lets time pass for ever, gets stuck, or
  /// loops.
  void step(LoopSearch& zones) {
    if (!zones.step()) return;
    using Ending = TimedTrace::Ending;
    Exploration& exploration = searches_->exploration;
    const ExpandedState& here = zones.here();
    const auto offer = [&](const CandidateWitness& path, std::span<const Zone> parts, bool certain) {
      if (!certain) return note_unconfirmed(exploration);
      try_witness(exploration, path, parts, possibly_ ? Verdict::satisfied : Verdict::violated);
    };
    exploration.note_errors(here, [&] { return path_of(zones); });
    if (is_endless(here.delay)) {
      offer({path_of(zones), Ending::idles}, {}, !here.delay.ignores_urgency);
    } else if (const std::vector<Zone> stuck = exploration.deadlocked(here); !stuck.empty()) {
      offer({path_of(zones), Ending::stuck}, stuck, exploration.is_certain(here.delay));
    }
    if (status() != Status::open) return;
    for (const auto& [move, length] : zones.add_successors()) {
      CandidateWitness lasso{path_of(zones), Ending::loop};
      lasso.loop_start = lasso.moves.size() - length;
      lasso.moves.push_back(here.moves[move]);
      offer(lasso, {}, true);
      if (status() != Status::open) return;
    }
  }

  /// True if there are so many zones for each state that hulls are worth a try.
  bool wants_hulls(Exploration& exploration) const {
    constexpr std::int64_t zones_per_state = 3;
    const std::int64_t nodes = exploration.space().budget().limits().nodes_before_hulls / 10;
    return searches_->hulls || exploration.uses_hulls() ||
           searches_->zones.node_count() >= nodes + zones_per_state * searches_->zones.state_count();
  }

  void advance_hulls(Exploration& exploration) {
    std::optional<HullGraph>& hulls = searches_->hulls;
    if (!hulls) hulls.emplace(exploration, searches_->graph, searches_->zones.open_roots());
    for (int i = 0; i < steps_per_turn; ++i) {
      if (hulls->step()) continue;
      for (const Node& node : hulls->ruled_out()) searches_->zones.skip(node);
      searches_->tried_hulls = true;
      return hulls.reset();
    }
  }

  /// Builds the path from the initial state to the current node of a search.
  std::vector<SymbolicTransition> path_of(LoopSearch& zones) {
    const LoopSearch::Entrance& entrance = zones.entrance();
    StateSpace& space = searches_->graph.space();
    SymbolicPath path;
    ExpandedState start;
    if (shares_search()) {
      path = searches_->reachability.path_to(entrance.position);
      space.next(path.nodes.back(), {}, start);
      const std::vector<Zone> parts = space.graph().conditions().where(form_.premise, true, start.zone);
      space.graph().exact().initial_from(path.nodes.back().state, parts[entrance.part],
                                         searches_->graph.watched(), start);
    } else {
      space.graph().initial(searches_->graph.watched(), start);
    }
    path.moves.push_back(start.moves[entrance.move]);
    std::ranges::move(zones.path(), std::back_inserter(path.moves));
    return std::move(path.moves);
  }

  const Liveness& form_;
  bool possibly_;
  std::unique_ptr<Searches> searches_;
  ExpandedState start_;
};

}  // namespace

std::unique_ptr<QueryAlgorithm> make_algorithm(const Liveness& form, const Network& /*network*/) {
  return std::make_unique<LivenessAlgorithm>(form);
}

}  // namespace taemu::symbolic
