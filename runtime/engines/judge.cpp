#include "runtime/engines/judge.hpp"

#include <algorithm>

#include "model/tester/diagnosis.hpp"

namespace taemu::engines {
namespace {

bool is_harmless(StateView& view, const QueryPart& part) {
  try {
    return part.expression && view.holds(part.expression) == part.harmless;
  } catch (const EvaluationError&) {
    return false;
  }
}

bool awaits_response(const Judge::Case& item) {
  return item.open && !item.observation.witness && item.monitor.obligations().open > 0;
}

}  // namespace

Judge::Judge(const Plan& plan, std::span<const Query> queries, Locate locate)
    : plan_(plan), locate_(std::move(locate)), readers_(plan.network) {
  for (const Query& query : queries) {
    const std::vector<QueryPart> parts = parts_of(plan.network, query);
    for (const QueryPart& part : parts) {
      Footprint footprint;
      plan.dependencies.footprints.add(footprint, part.expression);
      footprint.tidy();
      readers_.add({cases_.size(), part}, footprint.reads);
    }
    if (parts.empty()) readers_.add({cases_.size()}, footprint_of(plan.dependencies, query).reads);
    const bool judged =
        !std::holds_alternative<Liveness>(query.form) && !std::holds_alternative<Unsupported>(query.form);
    cases_.push_back(
        {&query, Monitor(query, plan.settings.resolution), mentions_deadlock(plan.network, query), judged});
  }
}

void Judge::after_write(StateView& view, IdRange<CellId> cells) {
  const Instant now = view.now();
  readers_.for_each(cells, [&](const Reader& reader) {
    Case& item = cases_[reader.query];
    if (!item.open || item.due == now) return;
    view.stable_until() = item.due;
    item.due = is_harmless(view, reader.part) ? view.stable_until() : now;
  });
}

void Judge::after_delay(StateView& view) {
  const Instant now = view.now();
  for (Case& item : cases_) {
    // A clock's value is extreme at the end of an interval in which the filter holds.
    const bool measures = std::holds_alternative<Extremum>(item.query->form);
    while (item.open && item.due <= now) {
      const Instant due = item.due;
      if (measures && due.count > 0) judge_at(view, item, due - 1);
      judge_at(view, item, due);
    }
    if (measures) judge(view, item, {});
  }
}

void Judge::after_step(StateView& view, CellId channel, bool more_follow) {
  const Instant now = view.now();
  for (Case& item : cases_) {
    if (item.due == now || item.mentions_deadlock || item.monitor.hears(channel))
      judge(view, item, {&channel, 1}, more_follow);
  }
}

void Judge::reconsider_deadlock(StateView& view) {
  for (Case& item : cases_) {
    if (item.mentions_deadlock) judge(view, item, {});
  }
}

Tick Judge::due() const {
  Instant first = Instant::never();
  for (const Case& item : cases_) {
    if (item.open)
      first = std::min(first, std::holds_alternative<Extremum>(item.query->form) ? Instant{0} : item.due);
  }
  return tick_from(first);
}

bool Judge::has_obligations() const { return std::any_of(cases_.begin(), cases_.end(), awaits_response); }

void Judge::on_timelock(Instant now) {
  for (Case& item : cases_) {
    if (!awaits_response(item)) continue;
    item.observation.witness = locate_(now);
    ++findings_;
  }
}

void Judge::judge_at(StateView& view, Case& item, Instant instant) {
  const Instant home = view.now();
  view.set_now(instant);
  judge(view, item, {});
  view.set_now(home);
}

void Judge::judge(StateView& view, Case& item, std::span<const CellId> granted, bool can_act) {
  if (!item.open) return;
  const Instant now = view.now();
  view.stable_until() = Instant::never();
  if (item.mentions_deadlock) view.settle_deadlock(can_act);
  try {
    if (const auto* extremum = std::get_if<Extremum>(&item.query->form)) {
      measure(view, *extremum, item.observation.values);
    } else if (item.monitor.sample(view, granted) && !item.observation.witness) {
      item.observation.witness = locate_(now);
      ++findings_;
      // A broken deadline is still followed, for the latency of the late response.
      item.open = std::holds_alternative<Deadline>(item.query->form);
      if (item.open) item.observation.witness->seen = Witness::Seen::in_round;
    }
    if (const std::optional<std::int64_t> latency = item.monitor.obligations().latency) {
      const std::int64_t deadline = std::get<Deadline>(item.query->form).within * plan_.settings.resolution;
      item.observation.deadline.add_latency(tick_from({*latency}).count, deadline);
    }
  } catch (const EvaluationError& error) {
    item.observation.error = text_of(plan_.network, error);
    item.open = false;
  }
  item.due = std::min(view.stable_until(), item.monitor.expiry(now));
}

void Judge::measure(StateView& view, const Extremum& form, std::vector<double>& extremes) const {
  if (!view.holds(form.filter)) return;
  const Overloaded value_of{
      [&](ExprId integer) { return static_cast<double>(view.value(integer)); },
      [&](const ClockTerm& term) {
        // Between two ticks a clock comes as close to either as one likes.
        const std::int64_t halves = view.measure(term);
        const std::int64_t outwards = halves % instants_per_tick == 0 ? 0 : (form.supremum ? 1 : -1);
        return static_cast<double>(halves + outwards) /
               static_cast<double>(instants_per_tick * plan_.settings.resolution);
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

}  // namespace taemu::engines
