// The goals about variable inputs: each bit, wherever a specification reads it or a copy of it.

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "model/network/operands.hpp"
#include "model/network/text.hpp"
#include "runtime/testgen/goals.hpp"

namespace taemu::testgen {
namespace {

/// The most variables that are followed as copies of an input. It keeps a memory from filling the suite.
constexpr std::size_t max_copies = 16;

class DataGoals {
 public:
  DataGoals(ClosedModel& model, std::vector<Goal>& goals)
      : model_(model), subject_(model.subject), network_(model.network), goals_(goals) {}

  void add() {
    std::set<ProcessId> senders;
    std::vector<CellId> inputs;
    for (const Port& port : subject_.settings.ports) {
      if (port.from_device || port.is_event || port.source) continue;
      inputs.push_back(port.cell);
      if (add_input(port)) continue;
      for (const EdgeId edge : model_.writers_of({only(port.cell)}))
        senders.insert(network_.edges[edge].process);
    }
    for (const ProcessId id : senders) add_sender(id);
    for (const CellId copy : copies_of(inputs)) {
      const Range range = network_.type_of(copy).range;
      const int width = static_cast<int>(std::bit_width<std::uint64_t>(range.size() - 1));
      for (const Goal& use : uses_by_edges(copy, /*is_pin=*/false)) add_bits(use, width);
      for (const Goal& use : uses_by_invariants(copy)) add_bits(use, width);
    }
  }

 private:
  /// Gives true if an edge of a specification reads the port.
  bool add_input(const Port& port) {
    const std::vector<Goal> uses = uses_by_edges(port.cell, /*is_pin=*/true);
    Goal any_use{.kind = Goal::Kind::bit, .origin = port.origin, .input = port.cell};
    any_use.is_past = std::ranges::all_of(uses, &Goal::is_past);
    std::vector<ExprId> predicates;
    for (const Goal& use : uses) {
      std::ranges::copy(use.edges, std::back_inserter(any_use.edges));
      std::ranges::copy(use.gates, std::back_inserter(any_use.gates));
      predicates.push_back(use.predicate);
    }
    if (!uses.empty()) any_use.predicate = model_.any(predicates);
    add_bits(any_use, port.width());
    if (uses.size() > 1) {
      for (const Goal& use : uses) add_bits(use, port.width());
    }
    for (const Goal& use : uses_by_invariants(port.cell)) add_bits(use, port.width());
    return !uses.empty();
  }

  /// A goal, as yet with no bit, for each edge of a specification that reads the variable.
  std::vector<Goal> uses_by_edges(CellId variable, bool is_pin) {
    std::vector<Goal> uses;
    for (const ProcessId process : network_.processes.ids()) {
      if (!subject_.specifies(process)) continue;
      for (const std::vector<EdgeId>& written : network_.written_edges(network_.processes[process])) {
        Goal use{.kind = Goal::Kind::extra, .input = variable};
        std::ranges::copy_if(written, std::back_inserter(use.edges),
                             [&](EdgeId id) { return is_read_by(id, variable); });
        if (use.edges.empty()) continue;
        const EdgeId first = use.edges.front();
        const Edge& edge = subject_.drawn.edges[first];
        use.text = ", for " + edge_text(network_, first);
        use.origin = edge.origin;
        use.is_past = is_pin && edge.listens() && reads(model_.dependencies, edge.update, {only(variable)});
        use.predicate = use.is_past ? model_.came_by(written) : model_.enabled(use.edges);
        if (!use.is_past && subject_.is_input(edge) && network_.is_broadcast(edge) &&
            reads(model_.dependencies, edge.guard, {only(variable)}))
          add_gates(use);
        uses.push_back(std::move(use));
      }
    }
    return uses;
  }

  bool is_read_by(EdgeId id, CellId variable) const {
    // The closed model may have lost the part of the guard that reads it.
    const Edge& edge = subject_.drawn.edges[id];
    Footprint footprint;
    model_.dependencies.footprints.add_request(footprint, edge);
    model_.dependencies.footprints.add(footprint, edge.update);
    footprint.tidy();
    return overlap(footprint.reads, {only(variable)});
  }

  /// The value that shuts the edge of a broadcast must be tried too.
  void add_gates(Goal& use) {
    use.gates = use.edges;
    std::vector<ExprId> predicates;
    for (const EdgeId id : use.edges) {
      const Edge& edge = network_.edges[id];
      predicates.push_back(model_.all({model_.at(edge.process, edge.source), model_.has_partner(id)}));
    }
    use.predicate = model_.any(predicates);
  }

  /// The same for each invariant. In one such as `x <= 5 || q == d`, the variable counts only after the
  /// bound.
  std::vector<Goal> uses_by_invariants(CellId variable) {
    std::vector<Goal> uses;
    for (const ProcessId id : network_.processes.ids()) {
      if (!subject_.specifies(id)) continue;
      const Process& process = subject_.drawn.processes[id];
      for (const LocationId location : process.locations.ids()) {
        const Location& here = process.locations[location];
        for (const ExprId conjunct : operands_of(network_, here.invariant, BinaryOp::logical_and)) {
          if (!reads(model_.dependencies, conjunct, {only(variable)})) continue;
          Goal use{.kind = Goal::Kind::extra,
                   .text = fmt::format(", in {}.{}", process.name, here.name),
                   .origin = network_.expressions[conjunct].origin,
                   .predicate = model_.at(id, location),
                   .input = variable,
                   .process = id,
                   .location = location};
          const std::vector<ExprId> bounds = model_.comparisons_in(conjunct);
          if (!bounds.empty() && bounds.front() != conjunct) {
            use.deadline = bounds.front();
            use.predicate =
                model_.all({use.predicate, model_.shifted(use.deadline, BinaryOp::greater_equal, 1)});
          }
          uses.push_back(std::move(use));
        }
      }
    }
    return uses;
  }

  /// The variables with no pin in which a specification stores these, or what it works out from them.
  std::vector<CellId> copies_of(std::vector<CellId> known) const {
    const std::size_t given = known.size();
    const auto is_new = [&](CellId cell) {
      return known.size() < given + max_copies && network_.is_variable(cell) &&
             std::ranges::count(known, cell) == 0 &&
             std::ranges::count(subject_.settings.ports, cell, &Port::cell) == 0;
    };
    for (std::size_t i = 0; i < known.size(); ++i) {
      for (const Edge& edge : subject_.drawn.edges) {
        if (!subject_.specifies(edge.process)) continue;
        for (const ExprId part : operands_of(network_, edge.update, BinaryOp::comma)) {
          Footprint footprint;
          model_.dependencies.footprints.add(footprint, part);
          footprint.tidy();
          if (!overlap(footprint.reads, {only(known[i])})) continue;
          for (const IdRange<CellId> written : footprint.writes) {
            for (const CellId cell : written) {
              if (is_new(cell)) known.push_back(cell);
            }
          }
        }
      }
    }
    return {known.begin() + static_cast<std::ptrdiff_t>(given), known.end()};
  }

  /// Adds the edges and the reported values of a process that drives an input which no specification reads.
  /// Only they say what a device can get on that pin, such as the frames of a UART.
  void add_sender(ProcessId sender) {
    if (subject_.settings.policies[sender] == Policy::driven) return;
    for (const std::vector<EdgeId>& edges : network_.written_edges(network_.processes[sender])) {
      goals_.push_back({.kind = Goal::Kind::extra,
                        .edges = edges,
                        .text = edge_text(network_, edges.front()),
                        .origin = network_.edges[edges.front()].origin,
                        .predicate = model_.enabled(edges),
                        .is_environment = true});
    }
    for (const CellId variable : subject_.wired.reported) {
      std::vector<ExprId> written;
      Origin origin;
      for (const EdgeId id : model_.writers_of({only(variable)})) {
        if (network_.edges[id].process != sender) continue;
        written.push_back(model_.at(sender, network_.edges[id].target));
        origin = network_.edges[id].origin;
      }
      const Range range = network_.type_of(variable).range;
      if (written.empty() || range.low < 0) continue;
      add_bits({.kind = Goal::Kind::bit,
                .origin = origin,
                .predicate = model_.any(written),
                .input = variable,
                .is_environment = true},
               std::bit_width(static_cast<std::uint32_t>(range.high)));
    }
  }

  /// Adds a goal for each value of each bit of its `input`.
  void add_bits(const Goal& use, std::int64_t width) {
    for (int bit = 0; bit < width; ++bit) {
      const ExprId mask = model_.add(Literal{static_cast<std::int32_t>(1U << bit)});
      const ExprId value =
          model_.add(Binary{BinaryOp::bit_and, model_.add(Load{network_.place_of(use.input)}), mask});
      for (const bool holds : {false, true}) {
        const ExprId has_it =
            model_.add(Binary{holds ? BinaryOp::not_equal : BinaryOp::equal, value, model_.add(Literal{0})});
        Goal& goal = goals_.emplace_back(use);
        goal.text = fmt::format("bit {} of {} as {:d}{}", bit, name_of(network_, use.input), holds, use.text);
        goal.predicate = model_.all({has_it, use.predicate});
        goal.holds = holds;
        goal.bit = bit;
      }
    }
  }

  ClosedModel& model_;
  const Subject& subject_;
  const Network& network_;
  std::vector<Goal>& goals_;
};

}  // namespace

void add_data_goals(ClosedModel& model, std::vector<Goal>& goals) { DataGoals(model, goals).add(); }

}  // namespace taemu::testgen
