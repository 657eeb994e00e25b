#pragma once

#include "runtime/driver/load/load.hpp"
#include "runtime/driver/run.hpp"

namespace taemu::driver {

/// Does all that comes before a run: it reads the files, builds the devices, and finds the reference
/// verdicts. A SystemC device is refused, unless the caller `hosts_systemc`. Throws BadInput, Refusal and
/// ToolFailure.
RunnableScenario load_runnable(Sources& sources, const RunRequest& request, bool hosts_systemc = false);

/// Refuses an option for one run in a campaign. Throws BadInput.
void check_single_run(const RunRequest& request, const Scenario& scenario);

}  // namespace taemu::driver
