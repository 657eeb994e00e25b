#include "model/hardware/lowering/checker/snapshot.hpp"

namespace taemu::hardware::checker {
namespace {

constexpr std::array all_flags{&QueryFlags::witnessed,     &QueryFlags::failed, &QueryFlags::open,
                               &QueryFlags::triggered,     &QueryFlags::met,    &QueryFlags::heard_trigger,
                               &QueryFlags::heard_response};

void add_term(Builder& b, ClockValue& clock, Term term, NodeId when) {
  if (when == Builder::zero) return;
  if (b.is_constant(term.cycles)) term = {Builder::zero, term.halves + per_cycle * b.bounds(term.cycles).low};
  NodeId& bit = clock.try_emplace(term, Builder::zero).first->second;
  bit = b.either(bit, when);
}

NodeId bit_of(const ClockValue& clock, Term term) {
  const auto found = clock.find(term);
  return found == clock.end() ? Builder::zero : found->second;
}

ClockValue choose_clock(Builder& b, NodeId when, const ClockValue& then, const ClockValue& otherwise) {
  if (then == otherwise) return then;
  ClockValue result;
  for (const auto& [term, bit] : then)
    add_term(b, result, term, b.choose(when, bit, bit_of(otherwise, term)));
  for (const auto& [term, bit] : otherwise) {
    if (!then.contains(term)) add_term(b, result, term, b.unless(bit, when));
  }
  return result;
}

NodeId compare_term(Builder& b, Term term, BinaryOp relation, NodeId bound) {
  const bool is_between = term.halves % per_cycle != 0;
  bound = b.plus(bound, -(term.halves - (is_between ? 1 : 0)) / per_cycle);
  if (!is_between) return compare(b, relation, term.cycles, bound);
  if (relation == BinaryOp::equal) return Builder::zero;
  if (relation == BinaryOp::not_equal) return Builder::one;
  const NodeId is_below = b.apply(Op::less, term.cycles, bound);
  return is_upper_bound(relation) ? is_below : b.invert(is_below);
}

}  // namespace

Snapshot choose(Builder& builder, NodeId when, const Snapshot& then, const Snapshot& otherwise) {
  Snapshot result = otherwise;
  const auto take = [&](NodeId& kept, NodeId value) {
    if (kept != value) kept = builder.choose(when, value, kept);
  };
  for (const Slot slot : result.values.ids()) take(result.values[slot], then.values[slot]);
  for (std::size_t i = 0; i < result.clocks.size(); ++i)
    result.clocks[i] = choose_clock(builder, when, then.clocks[i], otherwise.clocks[i]);
  for (std::size_t i = 0; i < result.queries.size(); ++i) {
    for (const auto flag : all_flags) take(result.queries[i].*flag, then.queries[i].*flag);
  }
  for (std::size_t i = 0; i < result.pending.size(); ++i) take(result.pending[i], then.pending[i]);
  result.broken = builder.either(then.broken, otherwise.broken);
  return result;
}

Attempt first_of(Builder& builder, std::vector<Attempt> attempts, const Snapshot& none) {
  NodeId broken = none.broken;
  for (const Attempt& attempt : attempts) broken = builder.either(broken, attempt.after.broken);
  std::erase_if(attempts, [](const Attempt& attempt) { return attempt.possible == Builder::zero; });
  if (attempts.empty()) attempts.push_back({Builder::zero, none});
  for (std::size_t step = 1; step < attempts.size(); step *= 2) {
    for (std::size_t i = 0; i + step < attempts.size(); i += 2 * step) {
      const Attempt& next = attempts[i + step];
      attempts[i] = {builder.either(attempts[i].possible, next.possible),
                     choose(builder, attempts[i].possible, attempts[i].after, next.after)};
    }
  }
  attempts.front().after.broken = broken;
  return std::move(attempts.front());
}

NodeId differ(Builder& builder, const Snapshot& one, const Snapshot& other) {
  std::vector<NodeId> ways;
  const auto add = [&](NodeId a, NodeId b) {
    ways.push_back(builder.invert(builder.apply(Op::equal, a, b)));
  };
  for (const Slot slot : one.values.ids()) add(one.values[slot], other.values[slot]);
  for (std::size_t i = 0; i < one.clocks.size(); ++i) {
    for (const auto& [term, bit] : one.clocks[i])
      ways.push_back(builder.unless(bit, bit_of(other.clocks[i], term)));
  }
  for (std::size_t i = 0; i < one.queries.size(); ++i) {
    for (const auto flag : all_flags) add(one.queries[i].*flag, other.queries[i].*flag);
  }
  return builder.any(std::move(ways));
}

void reset_clock(Builder& builder, ClockValue& clock, Write reset, std::int64_t halves) {
  if (reset.when == Builder::zero) return;
  ClockValue result;
  add_term(builder, result, {reset.value, halves}, reset.when);
  for (const auto& [term, bit] : clock) add_term(builder, result, term, builder.unless(bit, reset.when));
  clock = std::move(result);
}

ClockValue shifted(Builder& builder, const ClockValue& clock, std::int64_t halves, NodeId stopped) {
  ClockValue result;
  for (const auto& [term, bit] : clock) {
    add_term(builder, result, term, builder.both(bit, stopped));
    add_term(builder, result, {term.cycles, term.halves + halves}, builder.unless(bit, stopped));
  }
  return result;
}

NodeId compare_clocks(Builder& builder, const ClockValue& clock, const ClockValue& minus, BinaryOp relation,
                      NodeId bound) {
  std::vector<NodeId> ways;
  for (const auto& [term, bit] : clock) {
    for (const auto& [other, other_bit] : minus) {
      const Term difference{builder.apply(Op::subtract, term.cycles, other.cycles),
                            term.halves - other.halves};
      ways.push_back(builder.all({bit, other_bit, compare_term(builder, difference, relation, bound)}));
    }
  }
  return builder.any(std::move(ways));
}

NodeId saturated(Builder& builder, const ClockValue& clock, std::int64_t top) {
  std::vector<Arm> arms;
  for (const auto& [term, bit] : clock) {
    const std::int64_t more = term.halves / per_cycle;
    const NodeId sum = builder.narrow(builder.plus(term.cycles, more), {0, top});
    arms.push_back({bit, builder.choose(builder.less(term.cycles, top - more), sum, builder.constant(top))});
  }
  return builder.choose(std::span(arms).first(arms.size() - 1), arms.back().value);
}

}  // namespace taemu::hardware::checker
