#pragma once

#include <string>
#include <vector>

#include "runtime/results/run_result.hpp"
#include "runtime/testgen/closed_model.hpp"

namespace taemu::testgen {

/// Something that a test should make happen.
struct Goal {
  enum class Kind : std::uint8_t {
    edge,   // one of `edges` is taken
    bound,  // the input of that edge comes in the tick nearest to a bound of its guard
    extra,  // one that the report leaves out, such as that input just before the device may leave
    bit,    // one of `edges` reads a bit of a data input, or the environment writes a bit of its data
  };

  Kind kind{};
  std::vector<EdgeId> edges;
  std::string text;
  Origin origin;
  ExprId predicate;    // true in the state of the closed model in which it is about to happen
  bool holds = false;  // the value of the comparison, or of the bit
  ExprId comparison;
  int direction = 0;          // a tick later (1) or earlier (-1), the comparison has the other value
  std::vector<EdgeId> entry;  // if there are any, the process must have come by one of these
  std::vector<EdgeId> gates;  // a bit also counts when the input of one of these comes, and is ignored
  CellId input;
  int bit = 0;
  bool is_past = false;  // the predicate is true after the edge, since its sender may write the data
  // For a bit that an invariant reads, the process must be here, and past `deadline` if there is one.
  ProcessId process;
  LocationId location;
  ExprId deadline;

  bool is_environment = false;  // the environment meets it, and no specification

  bool has_bit(std::int32_t value) const;
  /// For a goal of the environment.
  bool is_met_in(const RunResult& result, const Network& network) const;
};

/// The goals of the specifications. With no device, they are the edges of the whole model.
std::vector<Goal> list_goals(ClosedModel& model);
/// Adds those among them that are about variable inputs.
void add_data_goals(ClosedModel& model, std::vector<Goal>& goals);

}  // namespace taemu::testgen
