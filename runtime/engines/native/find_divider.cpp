#include <algorithm>

#include <fmt/format.h>

#include "model/tester/lookahead.hpp"
#include "runtime/engines/native/compiled_runner.hpp"

namespace taemu::engines {
namespace {

/// A tick with this many rounds is checked for an endless loop. Shorter ticks skip that cost.
constexpr std::int64_t suspicious_rounds = 256;

void refuse_endless_tick(const Plan& plan, Stepper& stepper, Tick tick) {
  const Lookahead ahead = look_ahead(plan, stepper.interpreter(), stepper.arbiter());
  if (ahead.end == Lookahead::End::closes) return;
  const std::string cause =
      ahead.end == Lookahead::End::repeats
          ? "would never close, because this loop repeats for ever:"
          : fmt::format("takes more than {} rounds, and keeps firing", suspicious_rounds + ahead.rounds);
  throw Refusal(
      fmt::format("no divider fits this run: tick {} {} {}", tick.count, cause, describe_loop(plan, ahead)),
      plan.network.edges[ahead.loop.front()].origin);
}

struct RoundCounter final : BatchObserver {
  explicit RoundCounter(const RunOptions& chosen) : options(chosen) {}

  // There is nothing to save: a tick that is run again has the same number of rounds.
  void mark() override {}
  void rewind() override {}
  Tick on_tick(Tick /*tick*/, const Kernel::Closed& closed) override {
    if (closed.slips) throw Deoptimise();
    max_rounds = std::max(max_rounds, closed.rounds);
    return closed.due;
  }
  bool on_batch(const Kernel& /*kernel*/, Tick last) override { return goes_on(last); }

  bool goes_on(Tick tick) {
    stopped |= options.should_stop && options.should_stop(tick);
    return !stopped;
  }

  const RunOptions& options;
  std::int64_t max_rounds = 2;
  bool stopped = false;
};

}  // namespace

std::int64_t find_divider(const Plan& plan, const RunOptions& options, Jit& jit) {
  Stepper stepper(plan, options.seed);
  CompiledRunner runner(jit, stepper, suspicious_rounds);
  RoundCounter counter(options);
  for (Tick tick{0}; tick.count < options.ticks && !counter.stopped;) {
    stepper.go_to(tick);
    std::int64_t rounds = 0;
    do {
      if (rounds++ == suspicious_rounds) refuse_endless_tick(plan, stepper, tick);
      stepper.decide(true);
      stepper.clock();
    } while (stepper.arbiter().decision().outcome == Outcome::fires);
    const FaultFlags faults = stepper.arbiter().flags();
    counter.max_rounds =
        std::max(counter.max_rounds, rounds + (stepper.arbiter().decision().needs_room() ? 1 : 0));
    if (faults.evaluation || (faults.any() && options.stop_on_fault) || !counter.goes_on(tick)) break;
    tick = faults.any() ? stepper.due() : runner.run_compiled(stepper.due(), Tick{options.ticks}, counter);
  }
  return counter.max_rounds * plan.timers.round_length();
}

}  // namespace taemu::engines
