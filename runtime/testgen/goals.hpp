#pragma once

#include <string>
#include <vector>

#include "runtime/results/run_result.hpp"
#include "runtime/testgen/specification_device.hpp"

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

  bool is_environment = false;  // the environment meets it, and no specification

  bool has_bit(std::int32_t value) const;
  /// For a goal of the environment.
  bool is_met_in(const RunResult& result, const Network& network) const;
};

/// The goals of the specifications. With no device, they are the edges of the whole model.
std::vector<Goal> list_goals(ClosedModel& model);

/// Notes the goals that a run meets, and when its devices are idle.
class GoalWatcher final : public Watcher {
 public:
  GoalWatcher(std::span<const Goal> goals, const Network& network, std::int64_t divider)
      : met(goals.size()), goals_(goals), network_(network), divider_(divider) {}

  void on_input(CellId channel, Interpreter& interpreter) override;
  void on_step(std::span<const EdgeId> edges, const State& state) override;
  void on_settled(DeviceId device, Cycle cycle, bool is_idle) override {
    settled_.push_back({device, cycle, is_idle});
  }

  /// The first cycle from this one on in which no device owes anything.
  std::optional<Cycle> idle_from(Cycle cycle) const;

  std::vector<bool> met;  // for each goal

 private:
  struct Settled {
    DeviceId device;
    Cycle cycle;
    bool is_idle = false;
  };

  std::span<const Goal> goals_;
  const Network& network_;
  std::int64_t divider_;
  std::vector<Settled> settled_;
  std::vector<bool> has_entered_ = met;  // for each goal, by its `entry`
};

}  // namespace taemu::testgen
