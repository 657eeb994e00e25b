#pragma once

#include "runtime/engines/native/jit.hpp"
#include "runtime/engines/native/kernel.hpp"

namespace taemu::engines {

/// Receives the ticks that the kernel runs. They come in batches. If the kernel deoptimises, the batch is
/// rolled back and run again up to that tick.
class BatchObserver {
 public:
  virtual ~BatchObserver() = default;

  /// The observer of single rounds and steps; null if none is needed.
  virtual StepObserver* step_observer() { return nullptr; }
  /// `mark` saves the observer's state before a batch, and `rewind` restores it.
  virtual void mark() = 0;
  virtual void rewind() = 0;
  /// Called after each tick. Returns the next tick to run. May throw Deoptimise.
  virtual Tick on_tick(Tick tick, const Kernel::Closed& closed) = 0;
  /// Called when a batch is committed; `last` was its last tick. Returns false to end the compiled run.
  virtual bool on_batch(const Kernel& kernel, Tick last) = 0;
  /// Called when the compiled run has ended, and the stepper holds the state again.
  virtual void on_end(const Kernel& /*kernel*/) {}
};

/// Moves a run from the interpreter to the kernel once the JIT has one. Backs off while the kernel keeps
/// deoptimising early.
class CompiledRunner {
 public:
  CompiledRunner(Jit& jit, Stepper& stepper, std::int64_t max_rounds)
      : jit_(jit), stepper_(stepper), max_rounds_(max_rounds) {}

  /// Runs ticks from `next` up to, but not including, `until` on the kernel, as far as it can. Returns the
  /// next tick for the interpreter. Call it after an interpreted tick, with no fault so far.
  Tick run_compiled(Tick next, Tick until, BatchObserver& batch_observer);

 private:
  /// Runs one batch of ticks. `next_` and `last_` track its progress, even if it throws.
  void run_batch(Kernel& kernel, BatchObserver& batch_observer, Tick until);

  Jit& jit_;
  Stepper& stepper_;
  std::int64_t max_rounds_;
  std::int64_t counted_ = 0;  // the stepper's work at the last call
  Tick next_;
  Tick last_;
  std::int64_t pause_ = 0;  // the back-off; doubles while the kernel keeps deoptimising early
  std::int64_t pause_left_ = 0;
};

}  // namespace taemu::engines
