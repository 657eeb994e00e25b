#include "runtime/engines/native/compiled_runner.hpp"

#include <algorithm>
#include <utility>

namespace taemu::engines {
namespace {

/// A compiled run with less work than this was not worth the switch from the interpreter.
constexpr std::int64_t worthwhile_work = 64;
constexpr std::int64_t longest_pause = 4096;

}  // namespace

Tick CompiledRunner::run_compiled(Tick next, Tick until, BatchObserver& batch_observer) {
  const std::int64_t work = stepper_.work() - std::exchange(counted_, stepper_.work());
  if (next >= until || pause_left_-- > 0) return next;
  Kernel* kernel = jit_.kernel_after(work);
  if (kernel == nullptr) return next;

  kernel->load(stepper_);
  next_ = next;
  std::int64_t done = 0;
  while (next_ < until) {
    const Tick first = next_;
    kernel->mark(batch_observer.step_observer());
    batch_observer.mark();
    try {
      run_batch(*kernel, batch_observer, until);
    } catch (const Deoptimise&) {
      until = std::exchange(next_, first);
      kernel->rewind();
      batch_observer.rewind();
      continue;
    }
    done += kernel->work();
    if (!batch_observer.on_batch(*kernel, last_)) break;
  }
  pause_ = done < worthwhile_work ? std::min(2 * pause_ + 1, longest_pause) : 0;
  pause_left_ = pause_ / 4;
  if (done == 0) return next;
  kernel->store(stepper_);
  batch_observer.on_end(*kernel);
  return next_;
}

void CompiledRunner::run_batch(Kernel& kernel, BatchObserver& batch_observer, Tick until) {
  while (next_ < until && kernel.work() < kernel.batch_work()) {
    last_ = next_;
    next_ = batch_observer.on_tick(last_, kernel.run_tick(last_, max_rounds_));
  }
}

}  // namespace taemu::engines
