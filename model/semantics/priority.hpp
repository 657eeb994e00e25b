#pragma once

#include <algorithm>
#include <limits>
#include <utility>

#include "model/network/network.hpp"
#include "model/semantics/transition.hpp"

// Which transitions shut out which others.

namespace taemu {

/// Of the channel, then of the highest process. A transition blocks those of a lower priority.
using Priority = std::pair<std::int32_t, std::int32_t>;

inline Priority priority_of(const Network& network, const Transition& transition) {
  Priority priority{transition.channel ? network.cells[transition.channel].priority : 0,
                    std::numeric_limits<std::int32_t>::min()};
  for (const EdgeId edge : transition.edges)
    priority.second = std::max(priority.second, network.processes[network.edges[edge].process].priority);
  return priority;
}

/// While any process is in a committed location, only these transitions are allowed.
inline bool leaves_committed(const Network& network, const Transition& transition) {
  return std::any_of(transition.edges.begin(), transition.edges.end(), [&](EdgeId edge) {
    return network.source_of(network.edges[edge]).kind == Location::Kind::committed;
  });
}

}  // namespace taemu
