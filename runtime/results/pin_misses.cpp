#include "runtime/results/pin_misses.hpp"

#include <algorithm>
#include <set>

namespace taemu {
namespace {

PinMiss miss_at(PinMiss::Kind kind, PortId port, Cycle cycle) { return {kind, port, cycle, cycle, cycle}; }

/// The miss of the nearest window that the output fits; none if no other time would have been right.
std::optional<PinMiss> timing_miss(const PinChange& came, std::span<const conformance::Window> allowed) {
  std::vector<PinMiss> misses;
  for (const conformance::Window& window : allowed) {
    if (window.port != came.port || window.value.value_or(came.value) != came.value) continue;
    if (came.cycle < window.from) {
      misses.push_back({PinMiss::Kind::early, came.port, came.cycle, window.from, came.cycle});
    } else if (window.to && *window.to < came.cycle) {
      misses.push_back({PinMiss::Kind::late, came.port, *window.to, came.cycle, came.cycle});
    } else {
      // In its window, it was refused for the rest of its cycle.
      return std::nullopt;
    }
  }
  if (misses.empty()) return std::nullopt;
  return std::ranges::min(misses, {}, [](const PinMiss& miss) { return miss.to - miss.from; });
}

std::vector<PinMiss> silent_misses(const conformance::Violation& violation) {
  std::vector<PinMiss> misses;
  std::set<PortId> owed;
  for (const conformance::Window& window : violation.allowed) {
    if (!owed.insert(window.port).second) continue;
    misses.push_back({PinMiss::Kind::silent, window.port, violation.cycle - 1,
                      std::max(violation.watched_until, violation.cycle)});
  }
  return misses;
}

std::vector<PinMiss> input_misses(const Table<PortId, Port>& ports, const conformance::Violation& violation) {
  for (const PortId port : ports.ids()) {
    const bool carries_it = violation.channel ? ports[port].cell == violation.channel
                                              : violation.came && violation.came->port == port;
    if (carries_it && ports[port].device == violation.device)
      return {miss_at(PinMiss::Kind::not_taken, port, violation.cycle)};
  }
  return {};
}

std::vector<PinMiss> misses_of(const Table<PortId, Port>& ports, const conformance::Violation& violation) {
  using Cause = conformance::Violation::Cause;
  using enum PinMiss::Kind;
  if (violation.cause == Cause::input) return input_misses(ports, violation);
  if (!violation.came)
    return violation.cause == Cause::silence ? silent_misses(violation) : std::vector<PinMiss>{};
  const PinChange& came = *violation.came;
  // This is the input that would have let time pass.
  if (violation.cause == Cause::timelock)
    return {{late, came.port, violation.cycle - 1, came.cycle, came.cycle}};
  if (violation.cause == Cause::unknown) return {miss_at(unknown, came.port, came.cycle)};
  const PinMiss::Kind otherwise = violation.cause == Cause::pin_value ? invariant : not_allowed;
  return {timing_miss(came, violation.allowed).value_or(miss_at(otherwise, came.port, came.cycle))};
}

PinMiss::Kind miss_kind_of(conformance::RefusedOutput::Cause cause) {
  using enum conformance::RefusedOutput::Cause;
  switch (cause) {
    case unheard: return PinMiss::Kind::unheard;
    case invariant: return PinMiss::Kind::refused;
    case fight: break;
  }
  return PinMiss::Kind::fight;
}

}  // namespace

std::vector<PinMiss> pin_misses(const Table<PortId, Port>& ports, std::span<const Mark> marks,
                                const conformance::Violation* violation,
                                const conformance::PinRecord& refusal) {
  std::vector<PinMiss> misses;
  // An earlier fault may have taken the place of either, and then its pins are not to blame.
  const auto add = [&](PinMiss miss, Cycle fault, Cycle since) {
    const auto mark =
        std::ranges::find_if(marks, [&](const Mark& it) { return !it.query && it.cycle == fault; });
    if (mark == marks.end()) return;
    miss.mark = mark - marks.begin();
    miss.since = std::min(since, miss.from);
    misses.push_back(miss);
  };
  if (violation != nullptr) {
    for (const PinMiss& miss : misses_of(ports, *violation)) add(miss, violation->cycle, violation->since);
  }
  if (!misses.empty()) return misses;
  for (const auto& [cause, port] : refusal.refused)
    add(miss_at(miss_kind_of(cause), port, refusal.cycle), refusal.cycle, refusal.cycle);
  return misses;
}

}  // namespace taemu
