#pragma once

#include "runtime/campaign/prepare.hpp"
#include "runtime/report/report.hpp"

namespace taemu {

RunSetup setup_of(const Scenario& scenario, const RunOptions& options, bool strict);

/// Judges a run, and puts it into words that need no network.
RunReport assess(const Prepared& prepared, const RunOptions& options, RunResult result, bool strict);

}  // namespace taemu
