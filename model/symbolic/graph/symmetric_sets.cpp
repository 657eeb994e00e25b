#include "model/symbolic/graph/symmetric_sets.hpp"

#include <algorithm>
#include <map>

#include "model/network/estimate.hpp"
#include "model/network/footprint.hpp"
#include "model/network/walk.hpp"

namespace taemu::symbolic {
namespace {

void drop_listed(const std::vector<Asymmetry>& asymmetries, std::vector<ScalarSetId>& sets) {
  for (const Asymmetry& asymmetry : asymmetries) {
    if (asymmetry.kind != Asymmetry::Kind::initial_value) std::erase(sets, asymmetry.set);
  }
}

bool is_logical(const Network& network, ExprId id) {
  const auto* node = std::get_if<Binary>(&network.expressions[id].node);
  return node != nullptr && has_trait(node->op, trait::short_circuits);
}

/// `forall` and `exists` stop at the first member that decides them. So if the body may fail, the order of
/// the members decides whether it does. `code` is an expression or a statement.
template <class Code>
void drop_ordered_by_quantifiers(const Network& network, Code code, std::vector<ScalarSetId>& sets) {
  std::map<Origin, bool> first_fails;
  walk(network, code, [&](ExprId id) {
    const Expr::Node& node = network.expressions[id].node;
    if (const auto* quantifier = std::get_if<Quantifier>(&node)) {
      if (quantifier->op != Quantifier::Op::sum && estimate(network, quantifier->body).may_fail)
        std::erase(sets, network.types[network.symbols[quantifier->variable].type].scalar_set);
    } else if (is_logical(network, id)) {
      // An unrolled quantifier does not name its range. It shows as operands that have one origin.
      for (const ExprId operand : {std::get<Binary>(node).left, std::get<Binary>(node).right}) {
        if (is_logical(network, operand)) continue;
        const bool fails = estimate(network, operand).may_fail;
        const auto [first, is_new] = first_fails.try_emplace(network.expressions[operand].origin, fails);
        if (!is_new && (fails || first->second)) sets.clear();
      }
    }
  });
}

/// Finds the cells that one process writes and another uses.
class SharedWrites {
 public:
  /// False once there is such a cell.
  bool add(ProcessId process, const Footprint& footprint) {
    return add(process, footprint.reads, false) && add(process, footprint.writes, true);
  }

 private:
  struct Use {
    ProcessId first;
    bool is_shared = false;
    bool is_written = false;
  };

  bool add(ProcessId process, const Footprint::Cells& ranges, bool writes) {
    for (const IdRange<CellId> cells : ranges) {
      for (const CellId cell : cells) {
        Use& use = uses_.try_emplace(cell, Use{process}).first->second;
        use.is_shared = use.is_shared || use.first != process;
        use.is_written = use.is_written || writes;
        if (use.is_shared && use.is_written) return false;
      }
    }
    return true;
  }

  std::map<CellId, Use> uses_;
};

/// The listeners of a broadcast update in the order of their processes, which matters if they share a cell.
void drop_ordered_by_broadcasts(const Network& network, std::vector<ScalarSetId>& sets) {
  const Footprints footprints(network);
  std::map<std::pair<CellId, std::string>, SharedWrites> listeners;  // by channel and template
  for (const Edge& edge : network.edges) {
    const Process& process = network.processes[edge.process];
    if (!edge.listens() || !network.is_broadcast(edge) || process.scalar_arguments.empty()) continue;
    Footprint footprint;
    footprints.add(footprint, edge.update);
    for_each_reachable(network, edge.sync->channel, [&](CellId channel) {
      if (listeners[{channel, process.templates.front()}].add(edge.process, footprint)) return;
      for (const ScalarValue& argument : process.scalar_arguments) std::erase(sets, argument.set);
    });
  }
}

}  // namespace

std::vector<ScalarSetId> symmetric_sets(const Network& network) {
  std::vector<ScalarSetId> sets;
  for (const ScalarSetId id : network.scalar_sets.ids()) {
    // The own set of a process that changes places with others is left as it is.
    const ScalarSet& set = network.scalar_sets[id];
    if (set.size > 1 && (!set.owner || network.processes[set.owner].scalar_arguments.empty()))
      sets.push_back(id);
  }
  drop_listed(network.asymmetries, sets);
  if (sets.empty()) return sets;
  drop_ordered_by_broadcasts(network, sets);

  const auto read = [&](auto code) { drop_ordered_by_quantifiers(network, code, sets); };
  for (const Function& function : network.functions) read(function.body);
  for (const Edge& edge : network.edges) {
    read(edge.guard);
    read(edge.update);
    if (!edge.sync) continue;
    for (const Subscript& subscript : edge.sync->channel.subscripts) read(subscript.index);
  }
  for (const Process& process : network.processes) {
    for (const Location& location : process.locations) {
      read(location.invariant);
      for (const Rate& rate : location.rates) read(rate.rate);
    }
  }
  return sets;
}

std::vector<ScalarSetId> symmetric_sets(const Network& network, const Query& query,
                                        std::vector<ScalarSetId> sets) {
  const auto* liveness = std::get_if<Liveness>(&query.form);
  drop_listed(query.asymmetries, sets);
  if (sets.empty()) return sets;
  for (const ExprId expression :
       liveness != nullptr ? std::vector{liveness->premise, liveness->goal} : expressions_of(query))
    drop_ordered_by_quantifiers(network, expression, sets);
  return sets;
}

}  // namespace taemu::symbolic
