#pragma once

#include <optional>
#include <vector>

#include "model/symbolic/graph/conditions.hpp"

// The labels of a process, decoded once. What needs no evaluation becomes ready tests, constraints and
// writes, and only the rest is left to the evaluator.

namespace taemu::symbolic {

/// A guard or an invariant.
class CompiledCondition {
 public:
  CompiledCondition() = default;
  CompiledCondition(const Network& network, Conditions& conditions, ExprId label);

  /// Its constraint, if it is one and nothing else; an unbounded one if it is always true.
  std::optional<Constraint> as_constraint() const;

  /// Does what `Conditions::read` does with the label.
  bool read(const State& state, Conditions& conditions, Constraints& constraints) const {
    for (const Test& test : tests_) {
      if (static_cast<std::uint32_t>(state.value(test.cell)) - test.first > test.others) return false;
    }
    for (const Constraint& constraint : constraints_) constraints.push_back(constraint);
    for (const auto& [comparison, relation, plus, minus, cell] : variable_bounds_) {
      const Threshold threshold{plus, minus, conditions.bound_of(comparison, state.value(cell))};
      threshold.add_constraints(relation, constraints);
    }
    for (const ExprId conjunct : rest_) {
      if (!conditions.read(conjunct, constraints)) return false;
    }
    return true;
  }

 private:
  /// Holds if a cell has the value `first`, or one of the `others` that follow it. They may wrap round.
  struct Test {
    CellId cell;
    std::uint32_t first = 0;
    std::uint32_t others = 0;
  };

  /// A comparison of fixed clocks with a variable.
  struct VariableBound {
    ExprId comparison;
    BinaryOp relation{};
    Clock plus = 0;
    Clock minus = 0;
    CellId cell;
  };

  void add(const Network& network, Conditions& conditions, ExprId conjunct);
  /// Adds the test `left relation value`. False if that cannot be a Test.
  bool add_test(const Network& network, ExprId left, BinaryOp relation, std::int32_t value);
  /// Adds a ClockBound. False if it needs evaluation.
  bool add_comparison(const Network& network, Conditions& conditions, ExprId comparison);

  // Only the conjuncts before the first that needs evaluation are ready, since a later one must not hide its
  // error.
  std::vector<Test> tests_;
  Constraints constraints_;
  std::vector<VariableBound> variable_bounds_;
  std::vector<ExprId> rest_;
};

struct CompiledEdge {
  /// A constant that goes into a cell.
  struct Write {
    CellId cell;
    Content content;
  };

  CompiledEdge(const Network& network, Conditions& conditions, EdgeId edge);

  EdgeId id;
  CellId channel;  // none if it has no synchronisation, or its index must be computed
  const Place* computed_channel = nullptr;
  bool listens = false;
  /// True for a listener that need be looked at only when its channel has a sender. That channel is fixed,
  /// and its guard has no error to report.
  bool waits_for_sender = false;
  CompiledCondition guard;
  // The update is one of these.
  std::vector<Write> writes;
  ExprId update;
  Write arrival;  // sets the location
};

struct CompiledLocation {
  CompiledLocation(const Network& network, Conditions& conditions, const Location& location);

  const Location* source;
  Location::Kind kind;
  CompiledCondition invariant;
  bool affects_delay;                // by its kind, its invariant or its rates
  std::vector<CompiledEdge> owners;  // the edges that are internal or send
  std::vector<CompiledEdge> listeners;
  std::vector<EdgeId> urgent_edges;
};

struct CompiledProcess {
  CompiledProcess(const Network& network, Conditions& conditions, const Process& process);

  const CompiledLocation& location_in(const State& state) const { return locations[state.value(location)]; }

  CellId location;
  std::vector<CompiledLocation> locations;
};

}  // namespace taemu::symbolic
