#include "runtime/campaign/window.hpp"

#include <algorithm>

namespace taemu {
namespace {

std::int64_t length_of(const TraceSpec& spec) {
  return spec.to ? spec.to->value - spec.from : default_trace_ticks;
}

void keep_earlier(std::optional<Moment>& first, Moment moment) {
  if (!first || moment.cycle < first->cycle) first = moment;
}

}  // namespace

Window requested_window(const TraceSpec& spec, std::int64_t ticks) {
  if (spec.from >= ticks) return window_around(Tick{ticks - 1}, spec, ticks);
  return {Tick{spec.from}, Tick{std::min(spec.from + length_of(spec), ticks)}};
}

Window window_around(Tick focus, const TraceSpec& spec, std::int64_t ticks) {
  const std::int64_t length = length_of(spec);
  const std::int64_t to = std::min(std::max(focus.count + 1 + length / 4, length), ticks);
  return {Tick{std::max<std::int64_t>(to - length, 0)}, Tick{to}};
}

std::optional<Moment> first_failure(const RunReport& run) {
  std::optional<Moment> first;
  for (const QueryReport& query : run.queries) {
    const std::optional<Witness>& witness = query.observation.witness;
    if (witness && !query.judgement.passed) keep_earlier(first, {witness->tick, witness->cycle});
  }
  for (const FaultReport& raised : run.faults) {
    if (!raised.expected) keep_earlier(first, {raised.fault.tick, raised.fault.cycle});
  }
  if (run.first_slip && std::count(run.failures.begin(), run.failures.end(), RunFailure::slips) > 0)
    keep_earlier(first, {*run.first_slip, Cycle{run.first_slip->count * run.setup.divider}});
  if (!run.refusal.empty())
    keep_earlier(first, {Tick{run.ticks - 1}, Cycle{run.ticks * run.setup.divider - 1}});
  return first;
}

std::optional<Moment> first_witness(const RunReport& run, Window window) {
  std::optional<Moment> first;
  for (const QueryReport& query : run.queries) {
    const std::optional<Witness>& witness = query.observation.witness;
    if (witness && window.contains(witness->tick)) keep_earlier(first, {witness->tick, witness->cycle});
  }
  for (const FaultReport& raised : run.faults) {
    if (window.contains(raised.fault.tick)) keep_earlier(first, {raised.fault.tick, raised.fault.cycle});
  }
  return first;
}

}  // namespace taemu
