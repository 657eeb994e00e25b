#include "model/tester/gauge.hpp"

namespace taemu {

std::int32_t InterpreterGauge::value(ExprId expression) {
  const Oracle oracle(interpreter_.evaluator(), [this](ExprId id) {
    const bool asked = std::holds_alternative<Deadlock>(interpreter_.network().expressions[id].node);
    return asked ? std::optional(deadlocked_) : std::nullopt;
  });
  return interpreter_.evaluator().value(expression);
}

void InterpreterGauge::settle_deadlock(bool can_act) {
  if (!successors_) successors_.emplace(interpreter_);
  deadlocked_ = !can_act && successors_->deadlocked();
}

}  // namespace taemu
