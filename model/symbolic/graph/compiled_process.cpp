#include "model/symbolic/graph/compiled_process.hpp"

#include "model/network/estimate.hpp"

namespace taemu::symbolic {
namespace {

template <class Node>
const Node* node_if(const Network& network, ExprId id) {
  return std::get_if<Node>(&network.expressions[id].node);
}

/// True if the place is the same cell of the network in every state.
bool is_fixed(const Network& network, const Place& place) {
  return place.subscripts.empty() && network.symbols[place.symbol].storage == Symbol::Storage::state;
}

/// The cell that an expression reads, if it does nothing else; otherwise none.
CellId cell_read_by(const Network& network, ExprId id) {
  const auto* load = node_if<Load>(network, id);
  return load != nullptr && is_fixed(network, load->place) ? network.first_cell(load->place) : CellId{};
}

/// Appends the writes of an update. False unless it only puts constants that fit into fixed cells.
bool add_constant_writes(const Network& network, ExprId update, std::vector<CompiledEdge::Write>& writes) {
  if (const auto* both = node_if<Binary>(network, update)) {
    return both->op == BinaryOp::comma && add_constant_writes(network, both->left, writes) &&
           add_constant_writes(network, both->right, writes);
  }
  const auto* store = node_if<Assign>(network, update);
  if (store == nullptr || store->op != BinaryOp::comma || !is_fixed(network, store->target)) return false;
  const auto* constant = node_if<Literal>(network, store->value);
  if (constant == nullptr) return false;
  const Type& type = network.types[store->target.type];
  const bool is_clock = type.kind == Type::Kind::clock;
  writes.push_back({network.first_cell(store->target),
                    {.value = std::int64_t{constant->value} * (is_clock ? instants_per_tick : 1)}});
  return is_clock ? constant->value >= 0 : type.range.contains(constant->value);
}

}  // namespace

CompiledCondition::CompiledCondition(const Network& network, Conditions& conditions, ExprId label) {
  if (label) add(network, conditions, label);
}

std::optional<Constraint> CompiledCondition::as_constraint() const {
  if (!tests_.empty() || !variable_bounds_.empty() || !rest_.empty() || constraints_.size() > 1)
    return std::nullopt;
  return constraints_.empty() ? Constraint{} : constraints_.front();
}

void CompiledCondition::add(const Network& network, Conditions& conditions, ExprId conjunct) {
  const Overloaded decode{
      [&](const Binary& node) {
        if (node.op != BinaryOp::logical_and) {
          const auto* constant = node_if<Literal>(network, node.right);
          return constant != nullptr && add_test(network, node.left, node.op, constant->value);
        }
        add(network, conditions, node.left);
        add(network, conditions, node.right);
        return true;
      },
      [&](const Unary& node) {
        return node.op == UnaryOp::logical_not && add_test(network, node.operand, BinaryOp::equal, 0);
      },
      [&](const Load& /*node*/) { return add_test(network, conjunct, BinaryOp::not_equal, 0); },
      [&](const Literal& node) { return node.value != 0; },
      [&](const ClockBound& /*node*/) { return add_comparison(network, conditions, conjunct); },
      [](const auto& /*node*/) { return false; }};
  if (!rest_.empty() || !std::visit(decode, network.expressions[conjunct].node)) rest_.push_back(conjunct);
}

bool CompiledCondition::add_test(const Network& network, ExprId left, BinaryOp relation, std::int32_t value) {
  const CellId cell = cell_read_by(network, left);
  if (!cell) return false;
  const bool under = compare(relation, -1, 0);
  const bool over = compare(relation, 1, 0);
  const std::int64_t gap = compare(relation, 0, 0) ? 0 : 1;
  // The values run from `first` to `last`; for `!=`, upwards and round to just under `value`.
  const std::int64_t first = under && !over ? all_32_bits.low : value + gap;
  const std::int64_t last = over && !under ? all_32_bits.high : value - gap;
  if (first > last && !(under && over)) return false;
  tests_.push_back({cell, static_cast<std::uint32_t>(first), static_cast<std::uint32_t>(last - first)});
  return true;
}

bool CompiledCondition::add_comparison(const Network& network, Conditions& conditions, ExprId comparison) {
  const auto& [term, relation, bound] = std::get<ClockBound>(network.expressions[comparison].node);
  if (!is_fixed(network, term.clock) || (term.minus.symbol && !is_fixed(network, term.minus))) return false;
  if (node_if<Literal>(network, bound) != nullptr) return conditions.read(comparison, constraints_);
  const CellId cell = cell_read_by(network, bound);
  if (!cell) return false;
  const Threshold clocks = conditions.clocks_of(term);
  variable_bounds_.push_back({comparison, relation, clocks.plus, clocks.minus, cell});
  return true;
}

CompiledEdge::CompiledEdge(const Network& network, Conditions& conditions, EdgeId edge) : id(edge) {
  const Edge& source = network.edges[edge];
  if (source.sync && is_fixed(network, source.sync->channel)) {
    channel = network.first_cell(source.sync->channel);
  } else if (source.sync) {
    computed_channel = &source.sync->channel;
  }
  listens = source.listens();
  waits_for_sender = listens && channel && !estimate(network, source.guard).may_fail;
  guard = CompiledCondition(network, conditions, source.guard);
  if (source.update && !add_constant_writes(network, source.update, writes)) {
    writes.clear();
    update = source.update;
  }
  arrival = {network.processes[source.process].location, {.value = source.target.index}};
}

CompiledLocation::CompiledLocation(const Network& network, Conditions& conditions, const Location& location)
    : source(&location),
      kind(location.kind),
      invariant(network, conditions, location.invariant),
      affects_delay(kind != Location::Kind::ordinary || location.invariant || !location.rates.empty()) {
  for (const EdgeId id : location.edges) {
    const Edge& edge = network.edges[id];
    (edge.listens() ? listeners : owners).emplace_back(network, conditions, id);
    if (network.is_urgent(edge)) urgent_edges.push_back(id);
  }
}

CompiledProcess::CompiledProcess(const Network& network, Conditions& conditions, const Process& process)
    : location(process.location) {
  for (const Location& each : process.locations) locations.emplace_back(network, conditions, each);
}

}  // namespace taemu::symbolic
