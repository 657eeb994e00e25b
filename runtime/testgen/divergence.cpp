// Where a mutant can first differ from its specification. Up to there both have the same runs, so a mutant is
// harmless if the model reaches no such state.

#include <algorithm>
#include <set>

#include "model/network/estimate.hpp"
#include "model/network/operands.hpp"
#include "runtime/testgen/mutants.hpp"

namespace taemu::testgen {
namespace {

class Divergence {
 public:
  Divergence(ClosedModel& model, const Mutant& mutant)
      : model_(model),
        mutant_(mutant),
        network_(model.network),
        process_(network_.processes[mutant.process]) {}

  ExprId build() {
    switch (mutant_.kind) {
      case Mutant::Kind::guard: return of_guards();
      case Mutant::Kind::invariant: return mutant_.by > 0 ? of_wider_invariant() : of_narrower_invariant();
      case Mutant::Kind::reset:
        if (!is_needed_reset()) return model_.any({});
        break;
      case Mutant::Kind::target:
        if (is_mere_delay()) return of_wider_invariant();
        if (is_end(network_.edges[mutant_.edges.front()].target) && stays_silent(mutant_.target))
          return of_late_inputs();
        break;
      case Mutant::Kind::lost_output:
      case Mutant::Kind::doubled_output: break;
    }
    return model_.enabled(mutant_.edges);
  }

 private:
  ExprId moved(ExprId comparison) {
    return model_.shifted(comparison, model_.bound_of(comparison).relation, mutant_.by);
  }

  bool is_conjunct(ExprId condition, ExprId comparison) const {
    return std::ranges::count(operands_of(network_, condition, BinaryOp::logical_and), comparison) > 0;
  }

  ExprId of_guards() {
    std::vector<ExprId> each;
    for (std::size_t i = 0; i < mutant_.edges.size(); ++i) {
      const EdgeId id = mutant_.edges[i];
      const Edge& edge = network_.edges[id];
      const ExprId old = mutant_.expressions[i];
      const ExprId gains = model_.all({moved(old), model_.negation(old)});
      const ExprId loses = model_.all({old, model_.negation(moved(old))});
      ExprId differs = model_.any({gains, loses});
      if (is_conjunct(edge.guard, old) && !edge.listens()) {
        // A device that has fewer choices is still right, unless it has none left when time is up.
        const ExprId is_stuck = model_.all(
            {loses,
             model_.any({model_.is_stuck(edge.process, edge.source, mutant_.edges), another_is_due()})});
        const auto closes = [&](ExprId comparison) {
          return !is_lower_bound(model_.bound_of(comparison).relation);
        };
        if (std::ranges::none_of(model_.comparisons_in(edge.guard), closes) || keeps_window(edge, old))
          differs = closes(old) ? gains : model_.any({gains, is_stuck});
      } else if (is_conjunct(edge.guard, old) && waits_for_specification(edge)) {
        differs = loses;
      }
      each.push_back(model_.all(
          {model_.requested(id, old), differs, edge.listens() ? model_.has_partner(id) : ExprId{}}));
    }
    return model_.any(each);
  }

  /// True wherever time runs out for another process of a specification, which may be waiting for this one.
  ExprId another_is_due() {
    std::vector<ExprId> each;
    for (const ProcessId id : network_.processes.ids()) {
      if (id == mutant_.process || !model_.subject.specifies(id)) continue;
      for (const LocationId location : network_.processes[id].locations.ids())
        each.push_back(model_.time_is_up(id, location));
    }
    return model_.any(each);
  }

  /// True for an input that the tester sends only where the specification can take it.
  bool waits_for_specification(const Edge& edge) const {
    const auto is_rival = [&](const Edge& other) {
      return &other != &edge && model_.subject.specifies(other.process) && other.sync &&
             other.sync->channel.symbol == edge.sync->channel.symbol &&
             (other.process != edge.process || other.source == edge.source);
    };
    return !network_.is_broadcast(edge) && std::ranges::none_of(network_.edges, is_rival);
  }

  /// The one clock of a comparison; none if it is not that plain.
  CellId clock_of(ExprId id) const {
    const auto* bound = std::get_if<ClockBound>(&network_.expressions[id].node);
    const bool is_plain =
        bound != nullptr && !bound->term.minus.symbol && bound->term.clock.subscripts.empty();
    return is_plain ? network_.first_cell(bound->term.clock) : CellId{};
  }

  bool zeroes(const Edge& edge, CellId clock) const {
    bool is_zero = false;
    for (const ExprId part : operands_of(network_, edge.update, BinaryOp::comma)) {
      const auto* store = std::get_if<Assign>(&network_.expressions[part].node);
      if (store != nullptr && store->target.subscripts.empty() && network_.first_cell(store->target) == clock)
        is_zero = estimate(network_, store->value).range == Range{0, 0};
    }
    return is_zero;
  }

  std::vector<EdgeId> entries() const {
    std::vector<EdgeId> found;
    for (const EdgeId id : process_.edges) {
      if (network_.edges[id].target == mutant_.location) found.push_back(id);
    }
    return found;
  }

  /// True if the edge needs no partner, and each visit of its source still passes through its window.
  bool keeps_window(const Edge& edge, ExprId comparison) const {
    const CellId clock = clock_of(comparison);
    std::int64_t opens = 0;
    std::int64_t closes = all_32_bits.high;
    for (const ExprId conjunct : operands_of(network_, edge.guard, BinaryOp::logical_and)) {
      if (!clock || clock_of(conjunct) != clock || is_equality(model_.bound_of(conjunct).relation))
        return false;
      const Range range = estimate(network_, model_.bound_of(conjunct).bound).range;
      const std::int64_t by = conjunct == comparison ? mutant_.by : 0;
      if (is_lower_bound(model_.bound_of(conjunct).relation)) {
        opens = std::max(opens, range.high + by);
      } else {
        closes = std::min(closes, range.low + by);
      }
    }
    return opens < closes && (!edge.sync || network_.is_broadcast(edge)) &&
           !network_.target_of(edge).invariant &&
           std::ranges::all_of(entries(), [&](EdgeId entry) { return zeroes(network_.edges[entry], clock); });
  }

  /// True if all that the location can do by itself is to end unseen, so that it makes no difference when.
  bool only_ends_unseen() const {
    const auto ends_unseen = [&](EdgeId id) {
      const Edge& edge = network_.edges[id];
      return edge.listens() ? waits_for_specification(edge) : is_hidden(id) && is_end(edge.target);
    };
    return std::ranges::all_of(process_.locations[mutant_.location].edges, ends_unseen);
  }

  /// True if the wrong target is the source of such an end, and the mutant only stays there for longer.
  bool is_mere_delay() const {
    const Edge& edge = network_.edges[mutant_.edges.front()];
    return mutant_.target == edge.source && !edge.sync && !edge.update && only_ends_unseen();
  }

  ExprId of_wider_invariant() {
    const std::vector<EdgeId>& edges = process_.locations[mutant_.location].edges;
    const ExprId is_up = model_.time_is_up(mutant_.process, mutant_.location);
    if (!only_ends_unseen()) return is_up;
    std::vector<ExprId> ends;
    for (const EdgeId id : edges) {
      if (!network_.edges[id].listens()) ends.push_back(model_.surely_enabled(id));
    }
    return model_.all({is_up, model_.negation(model_.any(ends))});
  }

  /// Such a device leaves sooner if it can, and else in time. But it may be unable to come in.
  ExprId of_narrower_invariant() {
    const ExprId comparison = mutant_.expressions.front();
    const bool admits_zero = estimate(network_, model_.bound_of(comparison).bound).range.low > 1;
    std::vector<EdgeId> late = entries();
    std::erase_if(late, [&](EdgeId entry) {
      return admits_zero && zeroes(network_.edges[entry], clock_of(comparison));
    });
    const auto writes_it = [&](EdgeId entry) {
      Footprint footprint;
      model_.dependencies.footprints.add(footprint, comparison);
      footprint.tidy();
      return overlap(footprint.reads, model_.dependencies.updates[entry].writes);
    };
    return model_.all({model_.enabled(late),
                       std::ranges::any_of(late, writes_it) ? ExprId{} : model_.negation(moved(comparison))});
  }

  /// False if no specification can read the clock before this process has set it again.
  bool is_needed_reset() const {
    const Place& place = std::get<Assign>(network_.expressions[mutant_.expressions.front()].node).target;
    if (!place.subscripts.empty() || mutant_.edges.size() > 1) return true;
    const CellId clock = network_.first_cell(place);
    const auto is_read_in = [&](const Location& location) {
      Footprint footprint;
      model_.dependencies.footprints.add(footprint, location.invariant);
      for (const EdgeId id : location.edges)
        model_.dependencies.footprints.add(footprint, model_.subject.drawn.edges[id].guard);
      footprint.tidy();
      return overlap(footprint.reads, {only(clock)});
    };
    const Network& drawn = model_.subject.drawn;
    for (const ProcessId id : drawn.processes.ids()) {
      if (id != mutant_.process && model_.subject.specifies(id) &&
          std::ranges::any_of(drawn.processes[id].locations, is_read_in))
        return true;
    }
    const std::set<LocationId> reached = reached_from(
        network_.edges[mutant_.edges.front()].target,
        [&](EdgeId id) { return id == mutant_.edges.front() || !zeroes(network_.edges[id], clock); });
    return std::ranges::any_of(
        reached, [&](LocationId one) { return is_read_in(drawn.processes[mutant_.process].locations[one]); });
  }

  std::set<LocationId> reached_from(LocationId start, const auto& follows) const {
    std::set<LocationId> reached{start};
    for (std::vector<LocationId> waiting{start}; !waiting.empty();) {
      const LocationId here = waiting.back();
      waiting.pop_back();
      for (const EdgeId id : process_.locations[here].edges) {
        if (follows(id) && reached.insert(network_.edges[id].target).second)
          waiting.push_back(network_.edges[id].target);
      }
    }
    return reached;
  }

  /// True for an edge that shows at no pin, and that no other process of a specification can notice.
  bool is_hidden(EdgeId id) const {
    const bool is_alone = std::ranges::count(model_.subject.settings.wiring.roles, Role::specification) == 1;
    return is_alone && !network_.edges[id].sync && !model_.subject.output_of(model_.dependencies, id);
  }

  /// True for a location that the process never leaves, and in which it does nothing that shows.
  bool is_end(LocationId id) const {
    return std::ranges::all_of(process_.locations[id].edges, [&](EdgeId edge) {
      return network_.edges[edge].target == id && is_hidden(edge);
    });
  }

  /// True for an edge that a mutant can take although its specification has come to an end.
  bool needs_no_specification(EdgeId id) const {
    return !network_.edges[id].listens() || !waits_for_specification(network_.edges[id]);
  }

  std::set<LocationId> reached_alone(LocationId start) const {
    return reached_from(start, [&](EdgeId id) { return needs_no_specification(id); });
  }

  /// True if the mutant then gives no output from there on.
  bool stays_silent(LocationId start) const {
    return std::ranges::all_of(reached_alone(start), [&](LocationId one) {
      return std::ranges::all_of(process_.locations[one].edges,
                                 [&](EdgeId id) { return !needs_no_specification(id) || is_hidden(id); });
    });
  }

  /// The pins leave it open whether the specification has gone to its end, so the tester may still send what
  /// the location before it can take. That wakes a silent mutant which listens to it.
  ExprId of_late_inputs() {
    std::set<SymbolId> heard;
    for (const LocationId one : reached_alone(mutant_.target)) {
      for (const EdgeId id : process_.locations[one].edges) {
        if (network_.edges[id].listens()) heard.insert(network_.edges[id].sync->channel.symbol);
      }
    }
    std::vector<ExprId> each;
    for (const EdgeId end : is_end(mutant_.location) ? entries() : mutant_.edges) {
      std::vector<ExprId> may_have_ended =
          operands_of(network_, network_.edges[end].guard, BinaryOp::logical_and);
      std::erase_if(may_have_ended, [&](ExprId conjunct) { return !stays_true(conjunct, end); });
      for (const EdgeId id : network_.source_of(network_.edges[end]).edges) {
        if (network_.edges[id].listens() && heard.contains(network_.edges[id].sync->channel.symbol))
          each.push_back(model_.all({model_.all(may_have_ended), model_.enabled({&id, 1})}));
      }
    }
    return model_.any(each);
  }

  /// True for a lower bound in an edge's guard that nothing can undo while the process is at its source.
  bool stays_true(ExprId conjunct, EdgeId edge) const {
    if (!clock_of(conjunct) || !is_lower_bound(model_.bound_of(conjunct).relation)) return false;
    Footprint footprint;
    model_.dependencies.footprints.add(footprint, conjunct);
    footprint.tidy();
    const auto is_elsewhere = [&](EdgeId id) {
      const Edge& writer = network_.edges[id];
      return writer.process == mutant_.process &&
             (writer.source != network_.edges[edge].source || writer.listens() || !is_hidden(id));
    };
    return std::ranges::all_of(model_.writers_of(footprint.reads), is_elsewhere);
  }

  ClosedModel& model_;
  const Mutant& mutant_;
  const Network& network_;
  const Process& process_;
};

}  // namespace

ExprId divergence(ClosedModel& model, const Mutant& mutant) { return Divergence(model, mutant).build(); }

}  // namespace taemu::testgen
