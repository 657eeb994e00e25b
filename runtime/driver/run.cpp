#include "runtime/driver/run.hpp"

#include <algorithm>

#include "runtime/driver/load/runnable.hpp"
#include "runtime/driver/load/tuning.hpp"
#include "runtime/driver/run/run_loaded.hpp"

namespace taemu::driver {

std::string_view RunRequest::single_run_option() const {
  if (!replay.empty()) return "--replay";
  if (!steps.empty()) return "--steps";
  return xtr.empty() ? "" : "--xtr";
}

ScenarioReport run(RunRequest request) {
  ScenarioReport outcome = attempt("run", request.entry, [&](Sources& sources, ScenarioReport& report) {
    RunnableScenario loaded = load_runnable(sources, request);
    // Steps are written as the run goes, and all shards must agree, so these are tuned first. Any other run
    // is tuned only after a fault.
    const bool tunes_first = request.shard || !request.single_run_option().empty();
    if (!tunes_first) {
      run_loaded(sources, loaded, request, report);
      const auto needs_tuning = [](const FaultReport& raised) {
        return is_overrun_or_zeno(raised.fault.kind);
      };
      if (std::ranges::none_of(report.run->faults, needs_tuning)) return;
    }
    const Tuning tuning = request.replay.empty()
                              ? find_tuning(sources, loaded, request, /*has_failed=*/!tunes_first)
                              : Tuning{};
    if (!tunes_first && tuning.options.empty()) return;
    request.overrides.insert(request.overrides.end(), tuning.options.begin(), tuning.options.end());
    run_loaded(sources, with_tuning(std::move(loaded), tuning), request, report);
  });
  outcome.shard = request.shard;
  return outcome;
}

}  // namespace taemu::driver
