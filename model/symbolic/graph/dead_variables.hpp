#pragma once

#include <vector>

#include "model/semantics/evaluator.hpp"
#include "model/symbolic/dbm/budget.hpp"
#include "model/symbolic/graph/data_flow.hpp"

namespace taemu::symbolic {

/// A variable is dead in a state if its value there can make no difference: it lies outside the cone of
/// influence, or every process will set it before reading it. States that differ only in dead variables have
/// the same transitions, delays and errors, so a search need keep only the one with their initial values.
class DeadVariables {
 public:
  /// The `observed` cells are never dead.
  DeadVariables(const DataFlow& flow, const Footprint::Cells& observed, Budget& budget);

  /// Call it after a transition, whose writes the evaluator still holds. It adds the writes that give each
  /// dead variable its initial value.
  void reset(Evaluator& evaluator, const State& state) const;

 private:
  /// The locations from which one process may read a variable before it sets it.
  struct Reader {
    CellId location;
    IdSet<LocationId> live;
  };

  struct Facts {
    bool may_die = false;
    std::vector<Reader> readers;                   // of a variable that may die
    Table<LocationId, std::vector<CellId>> dying;  // of a process's location: what may die as it leaves each
  };

  void add_reader(CellId cell, const Process& process, IdSet<LocationId> live);

  const Network& network_;
  Table<CellId, Facts> facts_;  // empty if no variable may die
};

}  // namespace taemu::symbolic
