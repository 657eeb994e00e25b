#include "runtime/engines/judge.hpp"

#include <algorithm>

#include "model/tester/diagnosis.hpp"

namespace taemu {
namespace {

std::int64_t round_up_to_three_digits(std::int64_t count) {
  std::int64_t unit = 1;
  while (count / unit >= 1000) unit *= 10;
  return (count + unit - 1) / unit * unit;
}

}  // namespace

Judge::Judge(Interpreter& interpreter, std::span<const Query> queries, std::int64_t resolution, Locate locate)
    : interpreter_(interpreter),
      resolution_(resolution),
      locate_(std::move(locate)),
      readers_(interpreter.network()) {
  for (const Query& query : queries) {
    const auto* form = std::get_if<Reachability>(&query.form);
    if (form != nullptr && !mentions_deadlock(interpreter.network(), query)) {
      add_parts(form->predicate, form->universal);
    } else {
      readers_.add({cases_.size()}, footprint_of(interpreter.dependencies(), query).reads);
    }
    const bool judged =
        !std::holds_alternative<Liveness>(query.form) && !std::holds_alternative<Unsupported>(query.form);
    cases_.push_back(
        {query, Monitor(query, resolution), mentions_deadlock(interpreter.network(), query), judged});
    if (cases_.back().mentions_deadlock && !successors_) successors_.emplace(interpreter);
  }
}

void Judge::add_parts(ExprId expression, bool harmless) {
  const Expr::Node& node = interpreter_.network().expressions[expression].node;
  if (const auto* unary = std::get_if<Unary>(&node); unary != nullptr && unary->op == UnaryOp::logical_not) {
    return add_parts(unary->operand, !harmless);
  }
  const auto* binary = std::get_if<Binary>(&node);
  if (binary != nullptr && binary->op == (harmless ? BinaryOp::logical_and : BinaryOp::logical_or)) {
    add_parts(binary->left, harmless);
    return add_parts(binary->right, harmless);
  }
  Footprint footprint;
  interpreter_.dependencies().footprints.add(footprint, expression);
  footprint.tidy();
  readers_.add({cases_.size(), expression, harmless ? Truth::yes : Truth::no}, footprint.reads);
}

void Judge::check(const Part& part) {
  Case& item = cases_[part.query];
  const Instant now = interpreter_.state().now;
  if (!item.open || item.due == now) return;
  Instant& stable_until = interpreter_.evaluator().stable_until;
  stable_until = item.due;
  item.due = part.expression && interpreter_.test(part.expression) == part.harmless ? stable_until : now;
}

void Judge::after_delay() {
  const Instant now = interpreter_.state().now;
  for (Case& item : cases_) {
    // A clock's value is extreme at the end of a stretch in which the filter holds.
    const bool measures = std::holds_alternative<Extremum>(item.query.form);
    while (item.open && item.due <= now) {
      const Instant due = item.due;
      if (measures && due.count > 0) judge_at(item, due - 1);
      judge_at(item, due);
    }
    if (measures) judge_at(item, now);
  }
}

void Judge::after_step(const Transition& transition, std::span<const Overwritten> changes, bool more_follow) {
  const Instant now = interpreter_.state().now;
  for (const Overwritten& change : changes)
    readers_.for_each(only(change.cell), [&](const Part& part) { check(part); });
  for (Case& item : cases_) {
    if (item.due == now || item.mentions_deadlock || item.monitor.hears(transition.channel))
      judge(item, {&transition.channel, 1}, more_follow);
  }
}

void Judge::judge_at(Case& item, Instant instant) {
  const TimeShift shift(interpreter_, instant);
  judge(item, {});
}

void Judge::judge(Case& item, std::span<const CellId> granted, bool can_act) {
  if (!item.open) return;
  const Instant now = interpreter_.state().now;
  Evaluator& evaluator = interpreter_.evaluator();
  evaluator.stable_until = Instant::never();
  const bool deadlocked = item.mentions_deadlock && !can_act && successors_->deadlocked();
  const Oracle oracle(evaluator, [this, deadlocked](ExprId id) {
    const bool asked = std::holds_alternative<Deadlock>(interpreter_.network().expressions[id].node);
    return asked ? std::optional(deadlocked) : std::nullopt;
  });
  try {
    if (const auto* extremum = std::get_if<Extremum>(&item.query.form)) {
      measure(*extremum, item.observation.values);
    } else if (item.monitor.sample(interpreter_, granted) && !item.observation.witness) {
      item.observation.witness = locate_(now);
      // A broken deadline is still followed, for the latency of the late response.
      item.open = std::holds_alternative<Deadline>(item.query.form);
      if (item.open) item.observation.witness->seen = Witness::Seen::in_round;
    }
    if (const std::optional<std::int64_t> latency = item.monitor.obligations().latency)
      ++item.observation.deadline.latencies[round_up_to_three_digits(tick_from({*latency}).count)];
  } catch (const EvaluationError& error) {
    item.observation.error = text_of(interpreter_.network(), error);
    item.open = false;
  }
  item.due = std::min(evaluator.stable_until, item.monitor.expiry(now));
}

void Judge::measure(const Extremum& form, std::vector<double>& extremes) {
  Evaluator& evaluator = interpreter_.evaluator();
  if (!evaluator.holds(form.filter)) return;
  const Overloaded value_of{
      [&](ExprId integer) { return static_cast<double>(evaluator.value(integer)); },
      [&](const ClockTerm& term) {
        // Between two ticks a clock comes as close to either as one likes.
        const std::int64_t halves = evaluator.measure(term);
        const std::int64_t outwards = halves % instants_per_tick == 0 ? 0 : (form.supremum ? 1 : -1);
        return static_cast<double>(halves + outwards) / static_cast<double>(instants_per_tick * resolution_);
      },
  };
  for (std::size_t i = 0; i < form.measures.size(); ++i) {
    const double value = std::visit(value_of, form.measures[i]);
    if (i == extremes.size()) extremes.push_back(value);
    extremes[i] = form.supremum ? std::max(extremes[i], value) : std::min(extremes[i], value);
  }
}

Observation Judge::observation(std::size_t query) const {
  Observation observation = cases_[query].observation;
  const Obligations& obligations = cases_[query].monitor.obligations();
  observation.deadline.met = obligations.met;
  observation.deadline.pending = obligations.open;
  if (obligations.min_latency && obligations.max_latency) {
    observation.deadline.min_latency = tick_from({*obligations.min_latency}).count;
    observation.deadline.max_latency = tick_from({*obligations.max_latency}).count;
  }
  return observation;
}

}  // namespace taemu
