#pragma once

#include "frontend/scenario/scenario.hpp"

namespace taemu {

/// The policy of each process. An option outranks the file, and then the name that covers fewer processes
/// wins. Throws BadInput for a name that covers none.
Table<ProcessId, Policy> assign_policies(const Sources& sources, const RunSpec& run, const Network& network);

}  // namespace taemu
