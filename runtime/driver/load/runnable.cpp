#include "runtime/driver/load/runnable.hpp"

#include <fmt/format.h>

#include "runtime/driver/load/capture.hpp"
#include "runtime/driver/load/devices.hpp"
#include "runtime/driver/load/reference.hpp"

namespace taemu::driver {
namespace {

void check_recording(const RunRequest& request, bool hosts_systemc) {
  if (hosts_systemc)
    throw usage_error("a tester module drives a device, and this is a recording", "judge it with taemu run");
  const std::string_view advice = "leave it out; the file holds one whole run";
  if (!request.replay.empty())
    throw usage_error("--replay has no meaning for a recording", std::string(advice));
  if (request.shard) throw usage_error("--shard has no meaning for a recording", std::string(advice));
  for (const std::string_view option : {"ticks", "runs"}) {
    if (request.overrides_option(option))
      throw usage_error(fmt::format("--{} has no meaning for a recording", option), std::string(advice));
  }
}

/// Makes one run of a replay or a recording, whatever the scenario's `runs` says, unless an option gives
/// them.
UnwiredScenario limit_runs(UnwiredScenario loaded, const RunRequest& request) {
  if ((!request.replay.empty() || recording_of(loaded.scenario)) && !request.overrides_option("runs"))
    loaded.scenario.run.runs = 1;
  return loaded;
}

BuiltScenario attach_and_build(Sources& sources, UnwiredScenario unwired, const RunRequest& request,
                               bool hosts_systemc) {
  if (recording_of(unwired.scenario)) {
    check_recording(request, hosts_systemc);
    return attach_recording(sources, std::move(unwired), request.stop_rule());
  }
  WiredScenario wired = attach_devices(sources, std::move(unwired));
  request.announce("building the devices");
  return build_devices(sources, std::move(wired), request.stop_rule(), hosts_systemc);
}

}  // namespace

void check_single_run(const RunRequest& request, const Scenario& scenario) {
  const std::string_view option = request.single_run_option();
  const bool replays = !request.replay.empty();
  if (!option.empty() && (scenario.run.runs > 1 || request.shard))
    throw usage_error(
        fmt::format("{} holds one run, and this is a campaign", option),
        replays ? "leave out --runs and --shard" : "add it to a replay command, or give --runs 1");
  if (replays && scenario.engine == Engine::native)
    throw usage_error("--replay runs on the SystemC engine", "leave out --engine native");
}

RunnableScenario load_runnable(Sources& sources, const RunRequest& request, bool hosts_systemc) {
  UnwiredScenario unwired = limit_runs(load_model(sources, request), request);
  check_single_run(request, unwired.scenario);
  return add_references(sources, attach_and_build(sources, std::move(unwired), request, hosts_systemc),
                        request);
}

}  // namespace taemu::driver
