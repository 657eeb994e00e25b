#pragma once

#include <vector>

#include "model/conformance/state_estimate.hpp"

// The values that a step of the conformance checker brings with it, for the web page.

namespace taemu::conformance {

/// The variables that a move may have written, as they are in the state after it.
void add_written_variables(const Alphabet& alphabet, const Node& after, const ComponentTransition& move,
                           std::vector<Written>& writes);

/// All clocks of the specifications and the observers. With `is_dated`, the state's time is `estimate.now`.
void add_written_clocks(Graph& graph, const StateEstimate& estimate, const SymbolicState& state,
                        bool is_dated, std::vector<Written>& writes);

}  // namespace taemu::conformance
