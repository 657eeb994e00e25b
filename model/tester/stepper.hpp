#pragma once

#include <functional>

#include "model/tester/agenda.hpp"
#include "model/tester/arbiter.hpp"

namespace taemu {

/// The tester round by round, with no cycles and no signals, for asking what more rounds would bring.
class Stepper {
 public:
  /// Starts from reset.
  Stepper(const Plan& plan, std::uint64_t seed);
  /// Starts on a copy of a tester, before the round that its arbiter has not yet clocked.
  Stepper(const Plan& plan, const Interpreter& interpreter, const Arbiter& arbiter);

  /// Runs COMPARE and REQUEST, and the arbiter's part of FIRE.
  const Decision& decide(bool has_room);
  /// Ends the round. `on_change` hears of each cell just after it changes.
  void clock(const std::function<void(const Overwritten&)>& on_change = {});

  /// After a closing round, the next tick in which anything can happen.
  Tick due() const { return std::min(agenda_.next(), arbiter_.decision().due); }
  void go_to(Tick tick);

  Interpreter& interpreter() { return interpreter_; }
  Arbiter& arbiter() { return arbiter_; }

 private:
  const Plan& plan_;
  Interpreter interpreter_;
  Arbiter arbiter_;
  Agenda agenda_{plan_.network.processes.size()};
  IdSet<ProcessId> stale_ = IdSet<ProcessId>::of_all(plan_.network.processes.ids());
  Requests requests_;
};

}  // namespace taemu
