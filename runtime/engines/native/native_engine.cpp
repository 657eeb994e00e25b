#include <algorithm>
#include <optional>

#include "runtime/engines/native/round_tracer.hpp"
#include "runtime/engines/native/run_observer.hpp"

namespace taemu::engines {
namespace {

/// One run on the native engine. It interprets the first tick, the traced ticks and those in which the kernel
/// deoptimises, and passes the others to the compiled runner.
class NativeRun {
 public:
  NativeRun(const Plan& plan, std::span<const Query> queries, const RunOptions& options, Jit& jit)
      : plan_(plan),
        options_(options),
        max_rounds_(options.divider / plan.timers.round_length()),
        stepper_(plan, options.seed),
        view_(stepper_.interpreter()),
        recorder_(plan, stepper_.interpreter(), queries, options),
        monitors_(plan, queries),
        batch_observer_(plan, options, recorder_, monitors_),
        runner_(jit, stepper_, max_rounds_) {
    if (options.probe != nullptr) tracer_.emplace(plan, stepper_, monitors_, options);
  }

  RunResult run() {
    for (Tick tick{0}; tick < end();) {
      interpret(tick);
      if (options_.every_cycle) {
        tick = tick + 1;
        continue;
      }
      const Tick traced = tracer_ ? tracer_->due(tick + 1) : Tick::never();
      tick = std::min(stepper_.due(), recorder_.legal() ? monitors_.due() : Tick::never());
      if (recorder_.legal()) tick = runner_.run_compiled(tick, std::min(traced, end()), batch_observer_);
      tick = std::min(tick, traced);
    }
    for (const MonitorBits::Bit& bit : monitors_.bits()) {
      if (bit.high_from) recorder_.on_monitor(bit.query, *bit.high_from);
    }
    return recorder_.finish();
  }

 private:
  /// The first tick of which no cycle runs.
  Tick end() const { return {(recorder_.end().count + options_.divider - 1) / options_.divider}; }

  void interpret(Tick tick) {
    stepper_.go_to(tick);
    const std::int64_t length = plan_.timers.round_length();
    Round round{.tick = tick, .fire = {tick.count * options_.divider + length - 1}};
    for (; round.fire < recorder_.end() && interpret(round); round.fire = round.fire + length) ++round.index;
  }

  /// Interprets one round. Returns false if that round closes the tick.
  bool interpret(const Round& round) {
    const bool traced = tracer_ && tracer_->due(round.tick) == round.tick;
    const Decision& decision = stepper_.decide(round.index + 1 < max_rounds_);
    recorder_.on_round(round, stepper_.arbiter());
    if (traced) tracer_->before_clock(round);
    if (!stepper_.arbiter().flags().any())
      monitors_.sample(view_, round.fire, recorder_.legal() ? &recorder_.judge() : nullptr);
    stepper_.clock([&](const Transition& transition, std::span<const Overwritten> changes) {
      recorder_.on_grant(transition, changes);
      for (const Overwritten& change : changes) monitors_.after_write(only(change.cell));
      monitors_.after_step(transition.channel);
      if (traced) tracer_->on_grant(changes);
    });
    if (traced) tracer_->after_clock(round, recorder_.end());
    return decision.outcome == Outcome::fires;
  }

  const Plan& plan_;
  const RunOptions& options_;
  std::int64_t max_rounds_;
  Stepper stepper_;
  InterpreterStateView view_;
  Recorder recorder_;
  MonitorBits monitors_;
  RunObserver batch_observer_;
  CompiledRunner runner_;
  std::optional<RoundTracer> tracer_;
};

}  // namespace

RunResult run_native(const Plan& plan, std::span<const Query> queries, const RunOptions& options, Jit& jit) {
  return NativeRun(plan, queries, options, jit).run();
}

}  // namespace taemu::engines
