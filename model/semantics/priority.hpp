#pragma once

#include <algorithm>
#include <limits>
#include <optional>
#include <span>
#include <utility>

#include "model/network/network.hpp"
#include "model/semantics/transition.hpp"

// UPPAAL's rules by which transitions block others: committed locations and priorities.

namespace taemu {

/// True if committed locations allow these edges to be taken together. While any process is in such a
/// location, one of the edges must leave one.
inline bool committed_allows(const Network& network, bool any_committed, std::span<const EdgeId> edges) {
  if (!any_committed) return true;
  for (const EdgeId edge : edges) {
    if (network.source_of(network.edges[edge]).kind == Location::Kind::committed) return true;
  }
  return false;
}

inline bool leaves_committed(const Network& network, const Transition& transition) {
  return committed_allows(network, /*any_committed=*/true, transition.edges);
}

/// A transition's priority: its channel's, then the highest of its processes'.
using Priority = std::pair<std::int32_t, std::int32_t>;

inline Priority priority_of(const Network& network, CellId channel, std::span<const EdgeId> edges) {
  Priority priority{channel ? network.cells[channel].priority : 0, std::numeric_limits<std::int32_t>::min()};
  for (const EdgeId edge : edges)
    priority.second = std::max(priority.second, network.processes[network.edges[edge].process].priority);
  return priority;
}

inline Priority priority_of(const Network& network, const Transition& transition) {
  return priority_of(network, transition.channel, transition.edges);
}

/// True if an enabled transition of the first priority blocks one of the second.
inline bool outranks(Priority enabled, Priority other) { return enabled > other; }

/// The highest priority among the enabled transitions of a concrete state. It blocks all lower ones.
class TopPriority {
 public:
  void clear() { top_.reset(); }
  /// True if a transition of this priority would be the new top, so that it is worth finding out whether it
  /// is enabled.
  bool is_below(Priority other) const { return !top_ || outranks(other, *top_); }
  /// Records an enabled transition for which `is_below` holds.
  void raise_to(Priority enabled) { top_ = enabled; }
  bool blocks(Priority other) const { return top_ && outranks(*top_, other); }

 private:
  std::optional<Priority> top_;
};

}  // namespace taemu
