#include "model/tester/monitor.hpp"

#include <algorithm>

#include "model/network/walk.hpp"
#include "model/tester/signals.hpp"

namespace taemu {
namespace {

bool includes(const Deadline::Condition& condition, CellId channel) {
  const auto* channels = std::get_if<IdRange<CellId>>(&condition);
  return channels != nullptr && channels->contains(channel);
}

bool holds(const Deadline::Condition& condition, Gauge& gauge, std::span<const CellId> granted) {
  if (const auto* predicate = std::get_if<ExprId>(&condition)) return gauge.holds(*predicate);
  return std::any_of(granted.begin(), granted.end(),
                     [&](CellId channel) { return includes(condition, channel); });
}

void add_parts(const Network& network, QueryPart whole, std::vector<QueryPart>& parts) {
  const Expr::Node& node = network.expressions[whole.expression].node;
  if (const auto* unary = std::get_if<Unary>(&node); unary != nullptr && unary->op == UnaryOp::logical_not)
    return add_parts(network, {unary->operand, !whole.harmless}, parts);
  const auto* binary = std::get_if<Binary>(&node);
  if (binary == nullptr || binary->op != (whole.harmless ? BinaryOp::logical_and : BinaryOp::logical_or))
    return parts.push_back(whole);
  add_parts(network, {binary->left, whole.harmless}, parts);
  add_parts(network, {binary->right, whole.harmless}, parts);
}

}  // namespace

Monitor::Monitor(const Query& query, std::int64_t resolution) : query_(&query) {
  if (const auto* deadline = std::get_if<Deadline>(&query.form))
    within_ = deadline->within * resolution * instants_per_tick;
}

bool Monitor::sample(Gauge& gauge, std::span<const CellId> granted) {
  if (const auto* deadline = std::get_if<Deadline>(&query_->form)) return sample(*deadline, gauge, granted);
  const auto& form = std::get<Reachability>(query_->form);
  return gauge.holds(form.predicate) != form.universal;
}

bool Monitor::sample(const Deadline& deadline, Gauge& gauge, std::span<const CellId> granted) {
  const bool trigger = holds(deadline.trigger, gauge, granted);
  const bool response = holds(deadline.response, gauge, granted);
  const Instant now = gauge.now();
  Obligations& all = obligations_;
  const bool late = all.open > 0 && now - all.oldest > within_;

  // Every grant is a rise, but a predicate must have been false.
  if (trigger && !triggered_) {
    if (all.open++ == 0) all.oldest = now;
    all.newest = now;
  }
  triggered_ = trigger && std::holds_alternative<ExprId>(deadline.trigger);
  all.latency.reset();
  if (response && all.open > 0) {
    all.latency = now - all.oldest;
    all.min_latency = std::min(all.min_latency.value_or(now - all.newest), now - all.newest);
    all.max_latency = std::max(all.max_latency.value_or(0), now - all.oldest);
    if (!late) all.met += all.open;
    all.open = 0;
  }
  return late;
}

Instant Monitor::expiry(Instant now) const {
  const Instant end = obligations_.oldest + within_ + 1;
  return obligations_.open > 0 && end > now ? end : Instant::never();
}

bool Monitor::hears(CellId channel) const {
  const auto* deadline = std::get_if<Deadline>(&query_->form);
  return deadline != nullptr &&
         (includes(deadline->trigger, channel) || includes(deadline->response, channel));
}

std::vector<ExprId> expressions_of(const Query& query) {
  std::vector<ExprId> expressions;
  const auto add = [&](const auto& part) {
    if (const auto* expression = std::get_if<ExprId>(&part)) expressions.push_back(*expression);
  };
  if (const auto* form = std::get_if<Reachability>(&query.form)) expressions.push_back(form->predicate);
  if (const auto* form = std::get_if<Deadline>(&query.form)) {
    add(form->trigger);
    add(form->response);
  }
  if (const auto* form = std::get_if<Extremum>(&query.form)) {
    expressions.push_back(form->filter);
    std::for_each(form->measures.begin(), form->measures.end(), add);
  }
  return expressions;
}

Footprint footprint_of(const Dependencies& dependencies, const Query& query) {
  Footprint footprint;
  for (const ExprId expression : expressions_of(query)) dependencies.footprints.add(footprint, expression);
  if (const auto* form = std::get_if<Extremum>(&query.form)) {
    for (const Extremum::Measure& measure : form->measures) {
      const auto* term = std::get_if<ClockTerm>(&measure);
      if (term == nullptr) continue;
      dependencies.footprints.add(footprint, term->clock);
      if (term->minus.symbol) dependencies.footprints.add(footprint, term->minus);
    }
  }
  footprint.tidy();
  return footprint;
}

std::vector<QueryPart> parts_of(const Network& network, const Query& query) {
  std::vector<QueryPart> parts;
  const auto* form = std::get_if<Reachability>(&query.form);
  if (form != nullptr && !mentions_deadlock(network, query))
    add_parts(network, {form->predicate, form->universal}, parts);
  return parts;
}

bool mentions_deadlock(const Network& network, const Query& query) {
  bool found = false;
  for (const ExprId expression : expressions_of(query)) {
    walk_all<Deadlock>(network, expression, [&](const Deadlock&, ExprId) { found = true; });
  }
  return found;
}

bool has_monitor(const Network& network, const Query& query) {
  const bool has_witness =
      std::holds_alternative<Reachability>(query.form) || std::holds_alternative<Deadline>(query.form);
  return has_witness && !mentions_deadlock(network, query);
}

}  // namespace taemu
