#include "runtime/testgen/mutants.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "model/network/estimate.hpp"
#include "model/network/operands.hpp"
#include "model/network/text.hpp"

namespace taemu::testgen {
namespace {

class MutantList {
 public:
  explicit MutantList(const ClosedModel& model) : model_(model), network_(model.subject.drawn) {}

  std::vector<Mutant> build() {
    for (const ProcessId id : network_.processes.ids()) {
      if (!model_.subject.specifies(id)) continue;
      const Process& process = network_.processes[id];
      for (const LocationId location : process.locations.ids()) {
        const std::string where = fmt::format("{}.{}", process.name, process.locations[location].name);
        for (const ExprId comparison : model_.comparisons_in(process.locations[location].invariant))
          add_bounds({.kind = Mutant::Kind::invariant,
                      .process = id,
                      .location = location,
                      .expressions = {comparison},
                      .text = where});
      }
      for (const std::vector<EdgeId>& edges : network_.written_edges(process)) add_for(edges);
    }
    return std::move(mutants_);
  }

 private:
  std::vector<ExprId> resets_in(const Edge& edge) const {
    std::vector<ExprId> parts = operands_of(network_, edge.update, BinaryOp::comma);
    std::erase_if(parts, [&](ExprId part) {
      const auto* store = std::get_if<Assign>(&network_.expressions[part].node);
      return store == nullptr || network_.types[store->target.type].kind != Type::Kind::clock;
    });
    return parts;
  }

  /// Calls `visit` with a copy of the mutant for each position in the lists that `parts` gives for its edges.
  void for_each_part(const Mutant& mutant, const auto& parts, const auto& visit) const {
    for (std::size_t i = 0; i < parts(network_.edges[mutant.edges.front()]).size(); ++i) {
      Mutant copy = mutant;
      copy.edges.clear();
      for (const EdgeId edge : mutant.edges) {
        // A `select` value may have folded a part away.
        const std::vector<ExprId> own = parts(network_.edges[edge]);
        if (i >= own.size()) continue;
        copy.edges.push_back(edge);
        copy.expressions.push_back(own[i]);
      }
      visit(copy);
    }
  }

  void add_for(const std::vector<EdgeId>& edges) {
    const Edge& edge = network_.edges[edges.front()];
    const Mutant plain{.kind = Mutant::Kind::guard,
                       .process = edge.process,
                       .location = edge.source,
                       .edges = edges,
                       .text = edge_text(network_, edges.front()),
                       .origin = edge.origin};
    for_each_part(
        plain, [&](const Edge& one) { return model_.comparisons_in(one.guard); },
        [&](const Mutant& mutant) { add_bounds(mutant); });
    for_each_part(
        plain, [&](const Edge& one) { return resets_in(one); },
        [&](Mutant& mutant) {
          mutant.origin = network_.expressions[mutant.expressions.front()].origin;
          add(mutant, Mutant::Kind::reset,
              fmt::format("`{}` is dropped", text_of(network_, mutant.expressions.front())));
        });
    const Table<LocationId, Location>& locations = network_.processes[edge.process].locations;
    if (const LocationId other((edge.target.index + 1) % locations.next().index); other != edge.target)
      add(plain, Mutant::Kind::target, "it leads to " + locations[other].name).target = other;
    if (const PortId port = model_.subject.output_of(model_.dependencies, edges.front())) {
      add(plain, Mutant::Kind::lost_output, "its output is lost");
      if (model_.subject.settings.ports[port].is_event)
        add(plain, Mutant::Kind::doubled_output, "its output comes twice");
    }
  }

  void add_bounds(Mutant mutant) {
    const ExprId comparison = mutant.expressions.front();
    mutant.origin = network_.expressions[comparison].origin;
    for (const std::int32_t by : {-1, 1}) {
      if (estimate(network_, model_.bound_of(comparison).bound).range.high + std::int64_t{by} < 0) continue;
      add(mutant, mutant.kind,
          fmt::format("the bound of `{}` is one {}", text_of(network_, comparison), by < 0 ? "less" : "more"))
          .by = by;
    }
  }

  Mutant& add(Mutant mutant, Mutant::Kind kind, const std::string& change) {
    mutant.kind = kind;
    mutant.text += ": " + change;
    return mutants_.emplace_back(std::move(mutant));
  }

  const ClosedModel& model_;
  const Network& network_;
  std::vector<Mutant> mutants_;
};

}  // namespace

Network Mutant::apply(Network network) const {
  for (const ExprId id : expressions) {
    if (kind == Kind::reset) {
      network.expressions[id].node = Literal{0};
      continue;
    }
    const ExprId bound = std::get<ClockBound>(network.expressions[id].node).bound;
    const ExprId moved =
        network.expressions.add({Binary{BinaryOp::add, bound, network.expressions.add({Literal{by}})}});
    std::get<ClockBound>(network.expressions[id].node).bound = moved;
  }
  for (const EdgeId edge : edges) {
    if (kind == Kind::target) network.edges[edge].target = target;
  }
  return network;
}

Quirks Mutant::quirks() const {
  return {edges, kind == Kind::lost_output ? 0 : kind == Kind::doubled_output ? 2 : 1};
}

bool has_fault(const RunResult& result, Fault::Kind kind) {
  return std::ranges::any_of(result.faults,
                             [&](const RaisedFault& raised) { return raised.fault.kind == kind; });
}

bool fails_otherwise(const RunResult& result, std::span<const Failure> known,
                     std::span<const Requirement> requirements, std::optional<Fault::Kind> expected_fault) {
  const auto is_new = [&](const Failure& failure) {
    return std::ranges::none_of(known, [&](const Failure& other) { return other.is_like(failure); });
  };
  return (expected_fault && !has_fault(result, *expected_fault)) ||
         std::ranges::any_of(failures_of(result, requirements, expected_fault), is_new);
}

std::vector<Mutant> list_mutants(const ClosedModel& model) { return MutantList(model).build(); }

}  // namespace taemu::testgen
