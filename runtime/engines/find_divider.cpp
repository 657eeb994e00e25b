#include <algorithm>

#include <fmt/format.h>

#include "model/tester/lookahead.hpp"
#include "model/tester/stepper.hpp"
#include "runtime/engines/run.hpp"

namespace taemu {
namespace {

/// A tick with this many rounds is looked at for a loop. Shorter ones are spared the cost.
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

}  // namespace

std::int64_t find_divider(const Plan& plan, const RunOptions& options) {
  Stepper stepper(plan, options.seed);
  std::int64_t most_rounds = 2;
  for (Tick tick{0}; tick.count < options.ticks; tick = stepper.due()) {
    stepper.go_to(tick);
    std::int64_t rounds = 0;
    do {
      if (rounds++ == suspicious_rounds) refuse_endless_tick(plan, stepper, tick);
      stepper.decide(true);
      stepper.clock();
    } while (stepper.arbiter().decision().outcome == Outcome::fires);
    const FaultFlags faults = stepper.arbiter().flags();
    most_rounds = std::max(most_rounds, rounds + (stepper.arbiter().decision().needs_room() ? 1 : 0));
    if (faults.evaluation || (faults.any() && options.stop_on_fault)) break;
    if (options.should_stop && options.should_stop(tick)) break;
  }
  return most_rounds * plan.timers.round_length();
}

}  // namespace taemu
