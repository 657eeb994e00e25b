#pragma once

#include <deque>
#include <span>

#include "runtime/results/replayed_state.hpp"

namespace taemu {

/// Keeps the steps and the pin changes around one cycle of a run, in bounded memory.
class TimelineRecorder {
 public:
  /// The plan must outlive the recorder. `setup` has the seed of the run.
  TimelineRecorder(const Plan& plan, RunSetup setup, Cycle focus);
  TimelineRecorder(const TimelineRecorder&) = delete;
  TimelineRecorder& operator=(const TimelineRecorder&) = delete;

  void add(const Step& step);
  void add(const conformance::PinRecord& record);
  bool is_full() const { return until_ != Cycle::never(); }
  /// True if it has what came on both sides of the mark, in a run that has lasted `ticks` ticks.
  bool shows(const Mark& mark, std::int64_t ticks) const;
  /// Gives the timeline, with those of the marks that it shows, and the terms of the queries.
  Timeline finish(std::int64_t ticks, std::span<const Mark> marks,
                  std::span<const Requirement> queries) const;

 private:
  const Plan& plan_;
  RunSetup setup_;
  Cycle focus_;
  Dependencies dependencies_;
  ReplayedState start_;  // after all that was dropped
  std::deque<Step> steps_;
  std::deque<conformance::PinRecord> records_;
  std::optional<conformance::Violation> violation_;
  conformance::PinRecord refusal_;  // the first with refused outputs, since only that can be a run's fault
  std::size_t moves_ = 0;
  std::int64_t dropped_steps_ = 0;
  // The checker reports the pins ahead of the steps, so each of the two has its own bounds.
  Cycle last_dropped_step_{-1};
  Cycle last_dropped_record_{-1};
  Cycle until_ = Cycle::never();  // the earliest cycle of which something was refused
  bool refuses_steps_ = false;
};

}  // namespace taemu
