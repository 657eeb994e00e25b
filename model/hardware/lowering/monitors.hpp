#pragma once

#include "model/hardware/lowering/grants.hpp"

namespace taemu::hardware {

/// Adds the tapped register of monitor `number`, for the query at `position`.
NodeId add_monitor_bit(LoweringContext& context, std::size_t position, int number);

/// Builds the monitors. Returns the sticky bit of each query, or none if it has no monitor.
std::vector<NodeId> add_monitors(LoweringContext& context, const Timebase& timebase, Storage& storage,
                                 const Processes& processes, const Grants& grants);

/// On a board, gives a deadline the port that says whether it has been put to the test.
void show_if_met(LoweringContext& context, std::size_t position, NodeId met);

}  // namespace taemu::hardware
