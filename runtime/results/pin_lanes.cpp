#include "runtime/results/pin_lanes.hpp"

#include <algorithm>
#include <utility>

namespace taemu {
namespace {

Cycle end_of(const conformance::Window& window) { return window.to.value_or(Cycle::never()); }

/// Sorts the windows, and joins those of one value that touch. Every record cuts the open windows in two.
void join_windows(std::vector<conformance::Window>& windows) {
  std::ranges::stable_sort(windows, {}, &conformance::Window::from);
  std::vector<conformance::Window> whole;
  for (const conformance::Window& next : windows) {
    if (whole.empty() || whole.back().value != next.value || end_of(whole.back()) + 1 < next.from) {
      whole.push_back(next);
    } else if (end_of(whole.back()) < end_of(next)) {
      whole.back().to = next.to;
    }
  }
  windows = std::move(whole);
}

/// The window of one port that is open at a record, followed back through the records that cut it.
struct OpenWindow {
  Cycle as_of{-1};
  bool has_known_start = true;  // false if it began before the first record
  std::optional<Cycle> first;   // none if an event opened it, and not the passing of time
  std::optional<Cycle> last;

  void follow(const conformance::Window& window, const conformance::PinRecord& record, bool is_first_record) {
    if (window.from > record.since) {
      *this = {.first = window.from};
    } else if (as_of != record.since) {
      *this = {.has_known_start = !is_first_record || record.since == Cycle{}};
    }
    as_of = record.cycle;
    last = window.to;
  }
};

}  // namespace

std::vector<PinLane> pin_lanes(const Table<PortId, Port>& ports, const ReplayedState& start,
                               std::span<const conformance::PinRecord> records,
                               const conformance::Violation* violation) {
  std::vector<PinLane> lanes;
  for (const PortId port : ports.ids()) lanes.push_back({start.pin(port)});
  Table<PortId, OpenWindow> open(ports.size());
  for (const conformance::PinRecord& record : records) {
    for (const conformance::Window& window : record.allowed) {
      if (window.from > record.cycle) continue;
      lanes[window.port.index].windows.push_back(
          {window.port, window.value, window.from, std::min(end_of(window), record.cycle)});
      if (record.cycle <= end_of(window)) open[window.port].follow(window, record, &record == records.data());
    }
    const bool is_allowed = violation == nullptr || record.cycle < violation->cycle;
    for (const auto& [cycle, port, value] : record.changes) {
      PinLane& lane = lanes[port.index];
      lane.changes.push_back({cycle, value});
      if (!is_allowed || !ports[port].from_device) continue;
      if (const OpenWindow own = std::exchange(open[port], {}); own.as_of != record.cycle) {
        // It answers an input of its own cycle, or the specification leaves the pin free.
        lane.windows.push_back({port, std::nullopt, cycle, cycle});
      } else if (own.has_known_start) {
        lane.changes.back().first_allowed = own.first;
        lane.changes.back().last_allowed = own.last;
      }
    }
  }
  if (violation != nullptr) {
    for (const conformance::Window& window : violation->allowed)
      lanes[window.port.index].windows.push_back(window);
  }
  for (PinLane& lane : lanes) join_windows(lane.windows);
  return lanes;
}

}  // namespace taemu
