#include "model/semantics/successors.hpp"

#include <algorithm>

namespace taemu {

Successors::Successors(Interpreter& interpreter)
    : interpreter_(interpreter), table_(interpreter.network()), candidates_(interpreter, table_) {}

std::vector<Transition> Successors::actions(std::size_t most) {
  table_.set_all(interpreter_);
  candidates_.refresh();
  return candidates_.list(most);
}

bool Successors::allows_delay(std::int64_t instants) {
  for (const ProcessId process : interpreter_.network().processes.ids()) {
    if (interpreter_.forbids_delay(process, instants)) return false;
  }
  if (!interpreter_.dependencies().has_urgent_channels) return true;
  table_.set_all(interpreter_);
  std::vector<EdgeId> urgent;
  table_.add_urgent(urgent);
  return urgent.empty();
}

bool Successors::deadlocked() {
  Instant& stable_until = interpreter_.evaluator().stable_until;
  const Instant outer = stable_until;
  const TimeShift shift(interpreter_, interpreter_.state().now);
  // Jump from one change of a guard or a target invariant to the next, for as long as time may pass.
  while (true) {
    stable_until = Instant::never();
    const bool can_act = !actions(1).empty();
    const Instant change = stable_until;
    const bool stuck =
        !can_act && (change == Instant::never() || !allows_delay(change - interpreter_.state().now));
    if (can_act || stuck) {
      stable_until = can_act ? std::min(outer, change) : outer;
      return stuck;
    }
    interpreter_.set_now(change);
  }
}

}  // namespace taemu
