#include "runtime/testgen/closed_model.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "model/network/estimate.hpp"
#include "model/network/operands.hpp"
#include "model/network/text.hpp"
#include "model/network/walk.hpp"
#include "model/semantics/static_check.hpp"

namespace taemu::testgen {

bool Subject::is_input(const Edge& edge) const {
  return edge.listens() && std::ranges::any_of(settings.ports, [&](const Port& port) {
           return !port.from_device && !port.source &&
                  drawn.cells[port.cell].symbol == edge.sync->channel.symbol;
         });
}

PortId Subject::output_of(const Dependencies& dependencies, EdgeId edge) const {
  const Edge& written = drawn.edges[edge];
  PortId found;
  for (const PortId id : settings.ports.ids()) {
    const Port& port = settings.ports[id];
    if (!port.from_device) continue;
    if (written.sends() && written.sync->channel.symbol == drawn.cells[port.cell].symbol) return id;
    if (overlap(dependencies.updates[edge].writes, {only(port.cell)})) found = id;
  }
  return found;
}

std::string edge_text(const Network& network, EdgeId edge) {
  const Edge& written = network.edges[edge];
  const std::string text = fmt::format("{}: {} -> {}", network.processes[written.process].name,
                                       network.source_of(written).name, network.target_of(written).name);
  return written.sync ? text + ", " + text_of(network, *written.sync) : text;
}

bool is_free(const Dependencies& dependencies, const Port& port) {
  return port.from_device && !port.is_event &&
         std::ranges::none_of(dependencies.updates, [&](const Footprint& update) {
           return overlap(update.writes, {only(port.cell)});
         });
}

bool reads(const Dependencies& dependencies, ExprId expression, const Footprint::Cells& cells) {
  Footprint footprint;
  dependencies.footprints.add(footprint, expression);
  footprint.tidy();
  return overlap(footprint.reads, cells);
}

ClosedModel::ClosedModel(const Subject& tested, symbolic::Limits limits)
    : subject(tested), network(tested.drawn), dependencies(network), limits_(std::move(limits)) {
  limits_.symmetry = false;
  add_pins();
  std::vector<ExprId> committed;
  for (const ProcessId id : network.processes.ids()) {
    for (const LocationId location : network.processes[id].locations.ids()) {
      Location& here = network.processes[id].locations[location];
      if (here.kind == Location::Kind::committed) committed.push_back(at(id, location));
      // Constants may switch an invariant off, as in `tMAX == 0 || x <= tMAX`.
      if (here.invariant && is_never(runs_out(here.invariant, id))) here.invariant = {};
    }
  }
  none_committed_ = negation(any(committed));
}

std::vector<symbolic::Answer> ClosedModel::search(const Network& variant,
                                                  std::span<const ExprId> predicates) const {
  std::vector<Query> queries;
  for (const ExprId predicate : predicates) queries.push_back({.form = Reachability{.predicate = predicate}});
  if (queries.empty()) return {};
  return symbolic::verify(variant, queries, limits_, subject.settings.resolution).answers;
}

Network ClosedModel::without(std::span<const EdgeId> edges) const {
  Network variant = network;
  const ExprId never = variant.expressions.add({Literal{0}});
  for (const EdgeId edge : edges) variant.edges[edge].guard = never;
  return variant;
}

bool ClosedModel::is_never(ExprId predicate) const {
  const auto* literal = predicate ? std::get_if<Literal>(&network.expressions[predicate].node) : nullptr;
  return literal != nullptr && literal->value == 0;
}

ExprId ClosedModel::join(std::span<const ExprId> parts, BinaryOp op) {
  if (parts.empty()) return add(Literal{op == BinaryOp::logical_and ? 1 : 0});
  if (parts.size() == 1) return parts.front() ? parts.front() : add(Literal{1});
  const ExprId left = join(parts.first(parts.size() / 2), op);
  return add(Binary{op, left, join(parts.subspan(parts.size() / 2), op)});
}

ExprId ClosedModel::all(std::vector<ExprId> parts) {
  if (std::ranges::any_of(parts, [&](ExprId part) { return is_never(part); })) return any({});
  std::erase(parts, ExprId{});
  return join(parts, BinaryOp::logical_and);
}

ExprId ClosedModel::any(std::vector<ExprId> parts) {
  if (std::ranges::count(parts, ExprId{}) > 0) parts = {ExprId{}};
  std::erase_if(parts, [&](ExprId part) { return is_never(part); });
  return join(parts, BinaryOp::logical_or);
}

ExprId ClosedModel::negation(ExprId predicate) { return add(Unary{UnaryOp::logical_not, all({predicate})}); }

ExprId ClosedModel::shifted(ExprId comparison, BinaryOp relation, std::int32_t by) {
  ClockBound bound = bound_of(comparison);
  bound.relation = relation;
  if (const auto* literal = std::get_if<Literal>(&network.expressions[bound.bound].node)) {
    bound.bound = add(Literal{literal->value + by});
  } else if (by != 0) {
    bound.bound = add(Binary{BinaryOp::add, bound.bound, add(Literal{by})});
  }
  return add(bound);
}

ExprId ClosedModel::at(ProcessId process, LocationId location) {
  const ExprId current = add(Load{network.place_of(network.processes[process].location)});
  return add(Binary{BinaryOp::equal, current, add(Literal{location.index})});
}

ExprId ClosedModel::came_by(std::span<const EdgeId> edges) {
  ExprId& known = came_by_[edges.front()];
  if (known) return known;
  const Edge first = network.edges[edges.front()];
  const SymbolId symbol = network.add_stored(
      {.name = "came_by", .type = network.types.add({.range = {0, 1}}), .owner = first.process});
  const Place flag = network.place_of(network.cells_of(symbol).first);
  for (const EdgeId id : network.processes[first.process].edges) {
    Edge& edge = network.edges[id];
    if (edge.target != first.target && edge.source != first.target) continue;
    const ExprId sets = add(Assign{flag, add(Literal{std::ranges::count(edges, id) > 0 ? 1 : 0})});
    edge.update = edge.update ? add(Binary{BinaryOp::comma, edge.update, sets}) : sets;
  }
  known = add(Load{flag});
  return known;
}

ExprId ClosedModel::requested(EdgeId edge, ExprId but) {
  std::vector<ExprId> parts{at(network.edges[edge].process, network.edges[edge].source)};
  for (const ExprId conjunct : operands_of(network, network.edges[edge].guard, BinaryOp::logical_and)) {
    if (std::ranges::count(comparisons_in(conjunct), but) == 0) parts.push_back(conjunct);
  }
  return all(parts);
}

bool ClosedModel::may_meet(const Edge& one, const Edge& other) const {
  if (!one.sync || !other.sync || one.sends() == other.sends() || one.process == other.process) return false;
  const Place& a = one.sync->channel;
  const Place& b = other.sync->channel;
  return a.symbol == b.symbol && (a.offset == b.offset || !a.subscripts.empty() || !b.subscripts.empty());
}

ExprId ClosedModel::has_partner(EdgeId edge) {
  const Edge& own = network.edges[edge];
  const auto is_committed = [&](const Edge& one) {
    return network.source_of(one).kind == Location::Kind::committed;
  };
  const auto lets_through = [&](const Edge& sender) {
    return is_committed(sender) || std::ranges::any_of(network.edges, [&](const Edge& other) {
             return network.is_broadcast(sender) && may_meet(sender, other) && is_committed(other);
           });
  };
  if (!own.sync || (own.sends() && network.is_broadcast(own)))
    return lets_through(own) ? ExprId{} : none_committed_;
  std::vector<ExprId> partners;
  for (const EdgeId id : network.edges.ids()) {
    const Edge& other = network.edges[id];
    if (may_meet(own, other))
      partners.push_back(
          all({requested(id), is_committed(own) || lets_through(other) ? ExprId{} : none_committed_}));
  }
  return any(partners);
}

ExprId ClosedModel::enabled(std::span<const EdgeId> edges) {
  std::vector<ExprId> each;
  for (const EdgeId edge : edges) each.push_back(all({requested(edge), has_partner(edge)}));
  return any(each);
}

/// What must hold before an edge, for the invariants to hold after it; nothing if that is not so plain.
std::optional<std::vector<ExprId>> ClosedModel::conditions_after(EdgeId edge) const {
  const Edge& own = network.edges[edge];
  return own.update ? static_conditions(dependencies, edge)
                    : operands_of(network, network.target_of(own).invariant, BinaryOp::logical_and);
}

ExprId ClosedModel::surely_enabled(EdgeId edge) {
  const auto alone = [&](EdgeId id) {
    const Edge& one = network.edges[id];
    std::optional<std::vector<ExprId>> parts = conditions_after(id);
    if (!parts || network.has_priorities || (one.sync && !one.sync->channel.subscripts.empty()))
      return any({});
    parts->insert(parts->begin(), requested(id));
    return all(*parts);
  };
  const Edge& own = network.edges[edge];
  if (!own.sends() || network.is_broadcast(own)) return alone(edge);
  std::vector<ExprId> listeners;
  for (const EdgeId id : network.edges.ids()) {
    if (may_meet(own, network.edges[id])) listeners.push_back(alone(id));
  }
  return all({alone(edge), any(listeners)});
}

ExprId ClosedModel::time_is_up(ProcessId process, LocationId location) {
  const Location& here = subject.drawn.processes[process].locations[location];
  const auto is_urgent = [&](EdgeId edge) { return network.is_urgent(network.edges[edge]); };
  if (here.kind != Location::Kind::ordinary || std::ranges::any_of(here.edges, is_urgent))
    return at(process, location);
  return all({at(process, location), here.invariant ? runs_out(here.invariant, process) : any({})});
}

/// True wherever this part of an invariant is false, or may be so a time unit later.
ExprId ClosedModel::runs_out(ExprId invariant, ProcessId process) {
  const Expr::Node node = network.expressions[invariant].node;
  if (const auto* both = std::get_if<Binary>(&node);
      both != nullptr && (both->op == BinaryOp::logical_and || both->op == BinaryOp::logical_or)) {
    const std::vector<ExprId> parts{runs_out(both->left, process), runs_out(both->right, process)};
    return both->op == BinaryOp::logical_and ? any(parts) : all(parts);
  }
  if (const auto* bound = std::get_if<ClockBound>(&node);
      bound != nullptr && is_upper_bound(bound->relation)) {
    return bound->relation == BinaryOp::less ? shifted(invariant, BinaryOp::greater, -1)
                                             : shifted(invariant, BinaryOp::greater_equal, 0);
  }
  if (const auto* literal = std::get_if<Literal>(&node)) return literal->value == 0 ? all({}) : any({});
  Footprint footprint;
  dependencies.footprints.add(footprint, invariant);
  footprint.tidy();
  const auto is_another = [&](EdgeId edge) { return network.edges[edge].process != process; };
  // Another process's write to an input does not wait for this invariant, so the state after it shows it.
  const bool may_change =
      !comparisons_in(invariant).empty() || overlap(footprint.reads, free_) ||
      (!overlap(footprint.reads, inputs_) && std::ranges::any_of(writers_of(footprint.reads), is_another));
  return may_change ? all({}) : negation(invariant);
}

ExprId ClosedModel::is_stuck(ProcessId process, LocationId location, std::span<const EdgeId> but) {
  return any({all({time_is_up(process, location), negation(has_way_out(process, location, but))}),
              all({at(process, location), is_overruled(process)})});
}

ExprId ClosedModel::has_way_out(ProcessId process, LocationId location, std::span<const EdgeId> but) {
  std::vector<ExprId> ways;
  for (const EdgeId id : network.processes[process].locations[location].edges) {
    const Edge& other = network.edges[id];
    const Location& target = network.target_of(other);
    if (other.listens() || target.kind != Location::Kind::ordinary || std::ranges::count(but, id) > 0 ||
        reads(dependencies, subject.drawn.target_of(other).invariant, inputs_))
      continue;
    // Time must be able to pass afterwards, or the process might only run in a circle.
    std::vector<ExprId> conditions{surely_enabled(id)};
    const std::vector<ExprId> kept = conditions_after(id).value_or(std::vector<ExprId>{});
    for (const ExprId comparison : comparisons_in(target.invariant)) {
      if (estimate(network, bound_of(comparison).bound).range.low <= 0) conditions.push_back(any({}));
      const auto has_it = [&](ExprId conjunct) {
        return std::ranges::count(comparisons_in(conjunct), comparison) > 0;
      };
      if (std::ranges::any_of(kept, has_it))
        conditions.push_back(shifted(comparison, BinaryOp::less_equal, -1));
    }
    ways.push_back(all(conditions));
  }
  return any(ways);
}

std::vector<EdgeId> ClosedModel::writers_of(const Footprint::Cells& cells) const {
  std::vector<EdgeId> writers;
  for (const EdgeId edge : network.edges.ids()) {
    if (overlap(dependencies.updates[edge].writes, cells)) writers.push_back(edge);
  }
  return writers;
}

std::vector<ExprId> ClosedModel::comparisons_in(ExprId expression) const {
  std::vector<ExprId> found;
  walk_all<ClockBound>(network, expression,
                       [&](const ClockBound& /*bound*/, ExprId id) { found.push_back(id); });
  return found;
}

}  // namespace taemu::testgen
