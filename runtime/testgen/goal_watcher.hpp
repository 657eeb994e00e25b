#pragma once

#include <optional>
#include <vector>

#include "runtime/testgen/goals.hpp"
#include "runtime/testgen/specification_device.hpp"

namespace taemu::testgen {

/// Notes the goals that a run meets, and when its devices are idle.
class GoalWatcher final : public Watcher {
 public:
  GoalWatcher(std::span<const Goal> goals, const Network& network, std::int64_t divider)
      : met(goals.size()), goals_(goals), network_(network), divider_(divider) {}

  void on_input(CellId channel, Interpreter& interpreter) override;
  void on_step(std::span<const EdgeId> edges, const State& state,
               std::span<const Overwritten> changes) override;
  void on_wait(Interpreter& interpreter) override;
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
