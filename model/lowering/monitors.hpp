#pragma once

#include "model/lowering/grants.hpp"

namespace taemu::hw {

/// Gives the sticky bit of each query, or none if it has no monitor.
std::vector<NodeId> add_monitors(Draft& draft, const Timebase& timebase, Storage& storage,
                                 const Processes& processes, const Grants& grants);

}  // namespace taemu::hw
