#pragma once

#include <optional>
#include <string>
#include <vector>

#include "runtime/engines/emulator.hpp"
#include "runtime/testgen/draft.hpp"
#include "runtime/testgen/failure.hpp"
#include "runtime/testgen/specification_device.hpp"

namespace taemu::testgen {

/// What a script does with the specifications as its devices, at each extreme timing.
struct Trial {
  TestScript script;
  std::int64_t ticks = 0;   // the limit of its runs
  std::string fault;        // why a right device would fail it; empty if none does
  bool is_stopped = false;  // by the user, or the time limit
  std::string cut_by;       // the failure before which it ends, although a device still owes something
  std::optional<Fault::Kind> expected_fault;
  bool always_ends = true;   // the script comes to its end at every timing
  std::vector<bool> always;  // the goals that are met at every timing
  std::vector<bool> ever;
  std::int64_t transitions = 0;  // the most in one run
  std::int64_t min_divider = 0;
  std::optional<std::int64_t> busy_for =
      0;  // the ticks from the start of the pause until no device owes anything
};

/// The time units for which a run must go on after an input, for the specifications, the observers and the
/// requirements to judge what comes of it.
std::int64_t longest_wait(const Subject& subject, std::span<const Requirement> requirements);

/// Runs drafts.
class TrialRunner {
 public:
  /// The model, the goals and the requirements must outlive it. `options` has the divider and the rule for
  /// stopping.
  TrialRunner(const ClosedModel& model, std::span<const Goal> goals,
              std::span<const Requirement> requirements, engines::RunOptions options,
              std::int64_t longest_wait);

  /// The longest wait in ticks, with the latency.
  std::int64_t horizon() const { return horizon_; }
  /// The ticks by which an input may come sooner or later than in the closed model.
  std::int64_t skew() const { return skew_; }

  /// Runs the draft with this pause at its end, or with a shorter one if the model's environment would fail
  /// in it.
  Trial run(const Draft& draft, std::int64_t pause);
  /// True if these devices fail a test that has passed its trial.
  bool kills(const Trial& trial, const SpecificationDevices& devices);

 private:
  /// A failure, and the ticks of the pause that came before it, if it came there.
  struct Setback {
    Failure failure;
    std::string message;
    std::optional<std::int64_t> room;
  };

  RunResult run_with(const Trial& trial, const SpecificationDevices& devices, Timing timing,
                     Watcher* watcher);
  /// Runs at one timing, and gives its failures.
  std::vector<Setback> add_run(Trial& trial, Timing timing);

  const Subject& subject_;
  std::span<const Goal> goals_;
  std::span<const Requirement> requirements_;
  engines::RunOptions options_;
  engines::Emulator emulator_;
  SpecificationDevices devices_;
  std::int64_t skew_ = 0;
  std::int64_t horizon_ = 0;
};

}  // namespace taemu::testgen
