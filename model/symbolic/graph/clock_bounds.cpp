#include "model/symbolic/graph/clock_bounds.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "model/network/walk.hpp"
#include "model/semantics/arithmetic.hpp"

namespace taemu::symbolic {
namespace {

/// Finds the clocks that an update is sure to set.
class SureResets {
 public:
  SureResets(const Network& network, const ClockMap& clocks) : network_(network), clocks_(clocks) {
    for (const Function& function : network.functions) {
      std::set<Clock> found;
      walk_straight(network, function.body, [&](ExprId step) {
        add(step, found);
        return true;
      });
      of_function_.add(std::move(found));
    }
  }

  void add(ExprId update, std::set<Clock>& found) const {
    if (!update) return;
    const Expr::Node& node = network_.expressions[update].node;
    if (const auto* both = std::get_if<Binary>(&node); both != nullptr && both->op == BinaryOp::comma) {
      add(both->left, found);
      add(both->right, found);
    } else if (const auto* call = std::get_if<Call>(&node)) {
      found.insert(of_function_[call->function].begin(), of_function_[call->function].end());
    } else if (const auto* store = std::get_if<Assign>(&node)) {
      const Symbol& symbol = network_.symbols[store->target.symbol];
      if (symbol.storage == Symbol::Storage::state && store->target.subscripts.empty())
        found.insert(clocks_[network_.first_cell(store->target)]);
    }
  }

 private:
  const Network& network_;
  const ClockMap& clocks_;
  Table<FunctionId, std::set<Clock>> of_function_;
};

/// Collects the LU bounds of guards and invariants, and propagates them backwards until a clock is reset.
class ClockBoundAnalysis {
 public:
  ClockBoundAnalysis(const Network& network, const ClockMap& clocks, const QueryBounds& query_bounds,
                     Evaluator& evaluator, AssumedBounds& assumed_bounds, Budget& budget)
      : network_(network),
        clocks_(clocks),
        query_bounds_(query_bounds),
        evaluator_(evaluator),
        assumed_bounds_(assumed_bounds),
        budget_(budget),
        resets_(network, clocks) {}

  ClockBounds find() {
    for (Clock clock = 0; clock < clocks_.dimension(); ++clock) clock_bounds_.everywhere.push_back({clock});
    for (const Process& process : network_.processes) add(process);
    for (const ExprId predicate : query_bounds_.predicates)
      read(predicate, true,
           [&](const LuBound& lu_bound) { clock_bounds_.everywhere[lu_bound.clock].raise(lu_bound); });
    for (const Measured& measure : query_bounds_.measures) add(measure);
    for (const Difference& difference : differences_) {
      if (difference.measured) continue;
      // Once one of the two is set, the difference is a bound on the other.
      const std::int64_t most = std::max(-difference.low, difference.high) + assumed_bounds_.assume_resets();
      for (const Clock clock : {difference.plus, difference.minus})
        clock_bounds_.everywhere[clock].raise({clock, most, most});
    }
    clock_bounds_.differences.assign(differences_.begin(), differences_.end());
    return std::move(clock_bounds_);
  }

 private:
  std::int32_t initial_value(ExprId bound) {
    try {
      return evaluator_.value(bound);
    } catch (const EvaluationError&) {
      return 0;
    }
  }

  /// Passes the LU bounds of a condition's comparisons to `note`, and records its clock differences. With
  /// `negated`, it also matters when the condition is false.
  void read(ExprId condition, bool negated, const std::function<void(const LuBound&)>& note) {
    walk_all<ClockBound>(network_, condition, [&](const ClockBound& node, ExprId id) {
      const Range bound = assumed_bounds_.assume(id, initial_value(node.bound));
      const bool both = negated || query_bounds_.exact || network_.has_priorities;
      clocks_.for_each_pair(node.term, [&](Clock plus, Clock minus) {
        budget_.spend(200);
        if (minus != 0) {
          differences_.insert(
              {plus, minus, bound.low, bound.high, query_bounds_.exact || query_bounds_.follows_paths});
          return;
        }
        // Which clocks are active must not depend on values, or symmetric states could differ in it.
        const std::int64_t most = std::max(bound.high, 0);
        note({plus, both || !compare(node.relation, -1, 0) ? most : -1,
              both || !compare(node.relation, 1, 0) ? most : -1});
      });
    });
  }

  void add(const Measured& measure) {
    clocks_.for_each_pair(*measure.term, [&](Clock plus, Clock minus) {
      // Only the one side is kept, so that a zone which goes further includes one that does not.
      const auto [rising, falling] = measure.supremum ? std::pair(plus, minus) : std::pair(minus, plus);
      clock_bounds_.everywhere[rising].raise({rising, measure.ceiling});
      clock_bounds_.everywhere[falling].raise({falling, -1, measure.ceiling});
      if (minus == 0) return;
      differences_.insert({rising, falling, -measure.ceiling, measure.ceiling, false, true});
      for (const std::int64_t cut : measure.cuts) differences_.insert({plus, minus, cut, cut, true});
    });
  }

  void add(const Process& process) {
    Table<LocationId, std::map<Clock, LuBound>> clock_bounds(process.locations.size());
    Table<LocationId, std::vector<std::pair<LocationId, std::set<Clock>>>> edges_in(process.locations.size());
    std::vector<std::pair<LocationId, Clock>> raised;
    const auto raise = [&](LocationId location, const LuBound& lu_bound) {
      if (clock_bounds[location]
              .try_emplace(lu_bound.clock, LuBound{lu_bound.clock})
              .first->second.raise(lu_bound))
        raised.emplace_back(location, lu_bound.clock);
    };
    for (const LocationId id : process.locations.ids())
      read(process.locations[id].invariant, false, [&](const LuBound& lu_bound) { raise(id, lu_bound); });
    for (const EdgeId id : process.edges) {
      const Edge& edge = network_.edges[id];
      // A broadcast goes on without a listener whose guard is false.
      read(edge.guard, edge.listens() && network_.is_broadcast(edge),
           [&](const LuBound& lu_bound) { raise(edge.source, lu_bound); });
      resets_.add(edge.update, edges_in[edge.target].emplace_back(edge.source, std::set<Clock>()).second);
    }
    while (!raised.empty()) {
      const auto [location, clock] = raised.back();
      raised.pop_back();
      budget_.spend(50 * std::ssize(edges_in[location]));
      for (const auto& [source, resets] : edges_in[location]) {
        if (!resets.contains(clock)) raise(source, clock_bounds[location][clock]);
      }
    }
    auto& lists = clock_bounds_.local[clock_bounds_.local.add({})];
    for (const std::map<Clock, LuBound>& found : clock_bounds) {
      std::vector<LuBound>& list = lists[lists.add({})];
      for (const auto& [clock, lu_bound] : found) list.push_back(lu_bound);
    }
  }

  const Network& network_;
  const ClockMap& clocks_;
  const QueryBounds& query_bounds_;
  Evaluator& evaluator_;
  AssumedBounds& assumed_bounds_;
  Budget& budget_;
  SureResets resets_;
  std::set<Difference> differences_;
  ClockBounds clock_bounds_;
};

}  // namespace

std::int64_t ClockBounds::largest() const {
  LuBound all;
  for (const LuBound& lu_bound : everywhere) all.raise(lu_bound);
  for (const auto& by_location : local) {
    for (const std::vector<LuBound>& list : by_location) {
      for (const LuBound& lu_bound : list) all.raise(lu_bound);
    }
  }
  return std::max(all.lower, all.upper);
}

ClockBounds find_clock_bounds(const Network& network, const ClockMap& clocks, const QueryBounds& query_bounds,
                              Evaluator& evaluator, AssumedBounds& assumed_bounds, Budget& budget) {
  return ClockBoundAnalysis(network, clocks, query_bounds, evaluator, assumed_bounds, budget).find();
}

}  // namespace taemu::symbolic
