#pragma once

#include <string>

#include "model/hardware/circuit/circuit.hpp"

namespace taemu::hardware {

/// Says which part of a circuit takes the most logic, and what in that part does. The shares are estimates
/// from the widths of the operations.
std::string costliest_part(const Circuit& circuit);

}  // namespace taemu::hardware
