#pragma once

#include "runtime/driver/load/load.hpp"
#include "runtime/driver/run.hpp"

namespace taemu::driver {

/// Makes the runs or the replay that the request asks for, writes their files, and fills in the report.
void run_loaded(const Sources& sources, const RunnableScenario& loaded, const RunRequest& request,
                ScenarioReport& report);

}  // namespace taemu::driver
