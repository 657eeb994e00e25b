#include "model/tester/stepper.hpp"

namespace taemu {

Stepper::Stepper(const Plan& plan, std::uint64_t seed)
    : plan_(plan),
      interpreter_(plan.dependencies, plan.settings.resolution),
      arbiter_(plan, interpreter_, seed) {}

Stepper::Stepper(const Plan& plan, const Interpreter& interpreter, const Arbiter& arbiter)
    : plan_(plan), interpreter_(interpreter), arbiter_(arbiter, interpreter_) {}

const Decision& Stepper::decide(bool has_room) {
  const State& state = interpreter_.state();
  for (const ProcessId process : stale_) {
    const LocationId location = state.location(plan_.network.processes[process]);
    agenda_.set(process.index, raise_requests(plan_, interpreter_, process, location, {}, requests_));
    arbiter_.set_requests(process, requests_);
  }
  stale_.clear();
  return arbiter_.decide(tick_from(state.now), has_room);
}

void Stepper::clock(const std::function<void(const Overwritten&)>& on_change) {
  arbiter_.clock();
  if (arbiter_.decision().outcome != Outcome::fires) return;
  for (const Bid* grant : arbiter_.decision().grants) {
    for (const Overwritten& change : interpreter_.fire(grant->transition)) {
      plan_.request_readers.for_each(only(change.cell), [&](ProcessId reader) { stale_.insert(reader); });
      if (on_change) on_change(change);
    }
  }
}

void Stepper::go_to(Tick tick) {
  interpreter_.set_now(instant_of(tick));
  while (agenda_.next() <= tick) stale_.insert(ProcessId(static_cast<std::int64_t>(agenda_.pop())));
}

}  // namespace taemu
