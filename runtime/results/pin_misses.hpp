#pragma once

#include <span>

#include "runtime/results/illustration.hpp"

namespace taemu {

/// The pins that are to blame for the faults among the marks. `violation` may be null, and `refusal` empty.
std::vector<PinMiss> pin_misses(const Table<PortId, Port>& ports, std::span<const Mark> marks,
                                const conformance::Violation* violation,
                                const conformance::PinRecord& refusal);

}  // namespace taemu
