#include "runtime/driver/run/run_loaded.hpp"

#include "frontend/scenario/timing.hpp"
#include "runtime/driver/run/campaign.hpp"
#include "runtime/driver/run/replay_run.hpp"
#include "runtime/driver/run/step_files.hpp"

namespace taemu::driver {
namespace {

/// Reports progress if the listener shows it: a campaign counts its runs, and a single run its ticks.
RunHooks hooks_for(const Sources& sources, const Scenario& scenario, const RunRequest& request) {
  RunHooks hooks{.should_stop = request.run_stop_rule(),
                 .pool = {.jobs = request.jobs, .is_serial = !request.board_options.empty()}};
  Listener& listener = *request.listener;
  if (!listener.shows_progress()) return hooks;
  hooks.pool.on_progress = [&listener](std::string_view title, std::int64_t done, std::int64_t total) {
    listener.on_stage(title, total, "runs");
    listener.on_progress(done);
  };
  if (scenario.run.runs > 1) {
    request.announce("running");
    return hooks;
  }
  listener.on_stage(scenario.clock.auto_divider ? "finding the divider, then running" : "running",
                    request.replay.empty() && !recording_of(scenario) ? run_ticks(sources, scenario) : 0,
                    "ticks");
  hooks.should_stop = [&listener, should_stop = request.stop_rule()](Tick now) {
    listener.on_progress(now.count);
    return should_stop();
  };
  return hooks;
}

}  // namespace

void run_loaded(const Sources& sources, const RunnableScenario& loaded, const RunRequest& request,
                ScenarioReport& report) {
  RunHooks hooks = hooks_for(sources, loaded.scenario, request);
  StepFiles files(request, loaded);
  if (files.any()) hooks.on_step = [&](const Step& step) { files.add(step); };
  (request.replay.empty() ? run_scenario : replay_scenario)(sources, loaded, request, hooks, report);
  report.status = report.run.value().status();
  files.commit();
}

}  // namespace taemu::driver
