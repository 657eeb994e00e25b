#include "runtime/results/timeline.hpp"

#include <algorithm>

#include "runtime/results/pin_lanes.hpp"
#include "runtime/results/pin_misses.hpp"
#include "runtime/results/timeline_stops.hpp"

namespace taemu {
namespace {

constexpr std::size_t max_steps = 2000;
constexpr std::size_t max_moves = 60'000;  // since a broadcast may move every process
constexpr std::size_t max_records = 4000;

/// How much of a limit may come before the focus. The last quarter is for what follows it.
constexpr std::size_t before_focus(std::size_t limit) { return limit / 4 * 3; }

}  // namespace

TimelineRecorder::TimelineRecorder(const Plan& plan, RunSetup setup, Cycle focus)
    : plan_(plan),
      setup_(std::move(setup)),
      focus_(focus),
      dependencies_(plan.model),
      start_(plan, dependencies_, setup_) {}

void TimelineRecorder::add(const Step& step) {
  const bool is_after = step.cycle >= focus_;
  refuses_steps_ = refuses_steps_ || (is_after && (steps_.size() >= max_steps || moves_ >= max_moves));
  if (refuses_steps_) {
    until_ = std::min(until_, step.cycle);
    return;
  }
  steps_.push_back(step);
  moves_ += step.transition.edges.size();
  while (!is_after && steps_.size() > 1 &&
         (steps_.size() > before_focus(max_steps) || moves_ > before_focus(max_moves))) {
    const Step& oldest = steps_.front();
    start_.take(oldest);
    moves_ -= oldest.transition.edges.size();
    last_dropped_step_ = oldest.cycle;
    ++dropped_steps_;
    steps_.pop_front();
  }
}

void TimelineRecorder::add(const conformance::PinRecord& record) {
  if (record.violation != nullptr) violation_ = *record.violation;
  if (!record.refused.empty() && refusal_.refused.empty()) refusal_ = record;
  if (record.changes.empty() && record.allowed.empty()) return;
  const bool is_after = record.cycle >= focus_;
  if (is_after && records_.size() >= max_records) {
    until_ = std::min(until_, record.cycle);
    return;
  }
  records_.push_back({record.cycle, record.changes, record.allowed, record.since});
  if (is_after || records_.size() <= before_focus(max_records)) return;
  for (const PinChange& change : records_.front().changes) start_.take(change);
  last_dropped_record_ = records_.front().cycle;
  records_.pop_front();
}

bool TimelineRecorder::shows(const Mark& mark, std::int64_t ticks) const {
  const Cycle first = std::max(dropped_steps_ == 0 ? Cycle{-1} : steps_.front().cycle, last_dropped_record_);
  return mark.seed == setup_.seed && first < mark.cycle &&
         (is_full() ? mark.cycle <= until_ : mark.tick < Tick{ticks});
}

Timeline TimelineRecorder::finish(std::int64_t ticks, std::span<const Mark> marks,
                                  std::span<const Requirement> queries) const {
  Timeline timeline{.setup = setup_, .steps_before = dropped_steps_, .goes_on = is_full()};
  std::ranges::copy_if(marks, std::back_inserter(timeline.marks),
                       [&](const Mark& mark) { return shows(mark, ticks); });

  // Only the cycles of which it has both the steps and the pins are shown.
  RunExcerpt excerpt{.start = start_, .end = is_full() ? until_ : Cycle{ticks * setup_.divider - 1}};
  for (const Step& step : steps_) {
    if (step.cycle <= last_dropped_record_) {
      excerpt.start.take(step);
      ++timeline.steps_before;
    } else if (step.cycle <= until_) {
      excerpt.steps.push_back(step);
    }
  }
  for (const conformance::PinRecord& record : records_) {
    if (record.cycle <= last_dropped_step_) {
      for (const PinChange& change : record.changes) excerpt.start.take(change);
    } else if (record.cycle <= until_) {
      excerpt.records.push_back(record);
    }
  }
  const Cycle from = std::max(last_dropped_record_, Cycle{});
  excerpt.start.advance(instant_of(Tick{from.count / setup_.divider}), from);

  const conformance::Violation* violation =
      violation_ && violation_->cycle <= until_ ? &*violation_ : nullptr;
  timeline.pins = pin_lanes(plan_.settings.ports, excerpt.start, excerpt.records, violation);
  timeline.misses = pin_misses(plan_.settings.ports, timeline.marks, violation, refusal_);
  add_stops(timeline, excerpt, queries);
  return timeline;
}

}  // namespace taemu
