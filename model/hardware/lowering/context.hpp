#pragma once

#include "model/hardware/circuit/builder.hpp"
#include "model/hardware/lowering/lower.hpp"
#include "model/hardware/lowering/selections.hpp"
#include "model/tester/plan.hpp"

namespace taemu::hardware {

// Limits past which a model is refused. docs/hardware.md states them.
constexpr std::size_t max_nodes = 2'000'000;
constexpr std::int64_t max_candidates = 100'000;
constexpr std::int64_t max_open_loop_rounds = 4096;     // iterations that depend on the state
constexpr std::int64_t max_unrolled_steps = 5'000'000;  // iterations, calls and elements, in the whole model

/// The builder of a tester's circuit, with the context that all parts of the lowering share.
class LoweringContext : public Builder {
 public:
  explicit LoweringContext(const LoweringInput& wanted, Selections merged = {});

  const LoweringInput& lowering_input;
  const Plan& plan;
  const Network& network;
  UnitId timebase;
  UnitId globals;
  UnitId arbiter;
  UnitId monitors;
  Table<ProcessId, UnitId> processes;
  const Selections selections;
  /// What stands for the literals that differ within a selection. With none, the first edge's value does.
  std::map<ExprId, NodeId> selected;

  /// How many edges the hardware has as this one: 0 for all but the first of a selection.
  std::int32_t weight(EdgeId edge) const { return weights_[edge]; }
  /// Lets a selection's update be that of the edge at this index.
  void select(EdgeId first, NodeId index);
  /// The ticks at which a clock's counter stops; nothing if it has a stamp.
  std::optional<std::int64_t> saturation(CellId clock) const {
    return (counters_ ? *counters_ : plan.timers).saturation(clock);
  }

  /// These give the nodes from now on their cause.
  using Builder::charge;
  void charge(ProcessId process, const std::string& detail = {});
  void charge(EdgeId edge) { charge(network.edges[edge].process, "the edge " + describe(edge)); }

  /// Marks a node for comparison with the emulator, and returns it.
  NodeId tap(Tap::Kind kind, std::int32_t index, NodeId node, std::string meaning);
  NodeId tapped_register(Tap::Kind kind, std::int32_t index, Net net, Bounds within);
  NodeId tapped_wire(Tap::Kind kind, std::int32_t index, Net net, NodeId value);
  /// Adds a one-bit register that takes `value` while `when` is high, for later stages. A constant needs
  /// none.
  NodeId latch(Net net, NodeId when, NodeId value);
  /// Delays a value by a chain of `cycles` registers, each with the net's reset value.
  NodeId delayed(const Net& net, NodeId value, std::int64_t cycles);

  /// An edge's name for signals, such as "impact send" or "idle to armed"; with its process, if `qualified`.
  std::string name_of(EdgeId edge, bool qualified) const;
  /// Describes an edge, as in "P: idle -> armed (model.xml:12:5)".
  std::string describe(EdgeId edge) const;
  /// Formats a source position. The file's folder is left out, so the export is the same wherever it is made.
  std::string place_of(Origin origin) const;

  /// Counts steps of unrolling. This function and the next throw Refusal past a limit.
  void spend(std::int64_t steps, Origin origin);
  void count_candidate(EdgeId edge);

 private:
  void name_edges(const Process& process);

  Table<EdgeId, std::int32_t> weights_;
  std::optional<TimerPlan> counters_;
  Table<EdgeId, std::string> edge_names_;
  std::int64_t steps_ = 0;
  std::int64_t candidates_ = 0;
};

}  // namespace taemu::hardware
