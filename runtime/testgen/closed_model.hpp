#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "model/semantics/dependencies.hpp"
#include "model/symbolic/algorithms/checker.hpp"
#include "model/tester/settings.hpp"

namespace taemu::testgen {

/// What tests are made for: a model as it is drawn, and the same with its devices wired.
struct Subject {
  const Network& drawn;
  const Network& wired;  // it adds to the other, whose ids stay the same
  const Settings& settings;

  bool has_devices() const { return settings.wiring.devices.size() > 0; }
  bool specifies(ProcessId process) const {
    return has_devices() && settings.wiring.roles[process] == Role::specification;
  }
  /// True for an edge that receives from the environment on a pin.
  bool is_input(const Edge& edge) const;
  /// The output port that a specification's edge sends on or writes; none if the edge is hidden.
  PortId output_of(const Dependencies& dependencies, EdgeId edge) const;
};

/// An edge as it is written, such as "P: a -> b, go!", with no `select` values.
std::string edge_text(const Network& network, EdgeId edge);

/// True for an output variable that no edge writes, so that its device may change it at any time.
bool is_free(const Dependencies& dependencies, const Port& port);

/// True if the expression may read one of these cells, which are sorted.
bool reads(const Dependencies& dependencies, ExprId expression, const Footprint::Cells& cells);

/// The model as it is drawn, with predicates about its states for the checker to search for.
class ClosedModel {
 public:
  ClosedModel(const Subject& tested, symbolic::Limits limits);
  ClosedModel(const ClosedModel&) = delete;
  ClosedModel& operator=(const ClosedModel&) = delete;

  const Subject subject;
  /// The conditions on a device's free outputs count as true here, and so do a specification's invariants on
  /// its inputs, which cannot hold the environment back.
  Network network;
  const Dependencies dependencies;  // for footprints; the predicates come after its machine code

  /// Searches this network, or a variant with the same ids, for each predicate.
  std::vector<symbolic::Answer> search(const Network& variant, std::span<const ExprId> predicates) const;
  /// A variant in which these edges are never taken.
  Network without(std::span<const EdgeId> edges) const;
  /// True if the answer proves that no run of the model reaches its predicate.
  bool proves(const symbolic::Answer& answer) const {
    return is_exact_ && answer.verdict == Verdict::violated;
  }

  bool has_free_outputs() const { return !free_.empty(); }

  ExprId add(Expr::Node node) { return network.expressions.add({std::move(node)}); }
  /// In these, a missing expression is true.
  ExprId all(std::vector<ExprId> parts);
  ExprId any(std::vector<ExprId> parts);
  /// True for a predicate that is plainly false.
  bool is_never(ExprId predicate) const;
  ExprId negation(ExprId predicate);
  /// The same comparison with another relation, and with its bound moved.
  ExprId shifted(ExprId comparison, BinaryOp relation, std::int32_t by);

  ExprId at(ProcessId process, LocationId location);
  /// A variable that these edges set, and the others into their target clear.
  ExprId came_by(std::span<const EdgeId> edges);
  /// The edge's process is at its source, and its guard holds. The guard's conjunct with `but` is left out.
  ExprId requested(EdgeId edge, ExprId but = {});
  /// The edge would not lack a partner, nor be kept waiting by a committed location.
  ExprId has_partner(EdgeId edge);
  /// True in every state in which one of these edges can be taken, and perhaps in more.
  ExprId enabled(std::span<const EdgeId> edges);
  /// True only where the edge can be taken, or for a listening one, where it could take its input.
  ExprId surely_enabled(EdgeId edge);
  /// True wherever time runs out in this location.
  ExprId time_is_up(ProcessId process, LocationId location);
  /// True wherever the process may have to leave this location, and may have no edge for it but these.
  ExprId is_stuck(ProcessId process, LocationId location, std::span<const EdgeId> but);

  ClockBound bound_of(ExprId comparison) const {
    return std::get<ClockBound>(network.expressions[comparison].node);
  }
  /// The clock comparisons in an expression.
  std::vector<ExprId> comparisons_in(ExprId expression) const;
  /// The edges whose update may write one of these cells.
  std::vector<EdgeId> writers_of(const Footprint::Cells& cells) const;
  /// True if one edge may send what the other receives.
  bool may_meet(const Edge& one, const Edge& other) const;

 private:
  ExprId join(std::span<const ExprId> parts, BinaryOp op);
  /// True only where the process can leave a location by an edge of its own but these, and then wait.
  ExprId has_way_out(ProcessId process, LocationId location, std::span<const EdgeId> but);
  std::optional<std::vector<ExprId>> conditions_after(EdgeId edge) const;
  ExprId runs_out(ExprId invariant, ProcessId process);

  // What the pins change, in closed_pins.cpp.
  void add_pins();
  void relax(ExprId& condition, const Footprint::Cells& cells);
  /// A line's value if it has this one wherever the environment does not drive it.
  ExprId driven(const Line& line, ExprId value);
  /// True where the environment's drive has changed a line that this process describes.
  ExprId is_overruled(ProcessId process);

  symbolic::Limits limits_;
  Footprint::Cells free_;
  Footprint::Cells inputs_;
  std::map<EdgeId, ExprId> came_by_;
  bool is_exact_ = true;  // it has every run that the devices' free outputs allow
  ExprId none_committed_;
};

}  // namespace taemu::testgen
