#include "runtime/driver/tests/test_file.hpp"

#include <fmt/format.h>

#include "frontend/scenario/timing.hpp"
#include "frontend/scenario/wiring/script.hpp"
#include "model/support/strings.hpp"
#include "runtime/driver/load/reference.hpp"
#include "runtime/os/ownership.hpp"

namespace taemu::driver {
namespace {

std::string flow_map(const std::vector<std::string>& entries) { return "{" + joined(entries) + "}"; }

std::string run_section(const TestFile& test, const LoadedScenario& loaded) {
  std::vector<std::string> entries{fmt::format("ticks: {}", test.ticks)};
  if (test.seed) entries.push_back(fmt::format("seed: {}", *test.seed));
  if (test.expected_fault)
    entries.push_back(fmt::format("expect_fault: {}", enum_name(*test.expected_fault)));
  std::vector<std::string> eager;
  for (const ProcessId id : test.policies.ids()) {
    if (test.policies[id] == Policy::eager && loaded.settings.wiring.is_environment(id))
      eager.push_back(json_string(loaded.network().processes[id].name) + ": eager");
  }
  if (!eager.empty()) entries.push_back("policy: " + flow_map(eager));
  return flow_map(entries);
}

}  // namespace

std::string test_text(const std::filesystem::path& path, const TestFile& test, const Sources& sources,
                      const LoadedScenario& loaded, const Request& request) {
  const Scenario& scenario = loaded.scenario;
  const auto relative = [&](const std::filesystem::path& file) {
    return json_string(path_from(path.parent_path(), file));
  };
  std::string text;
  for (const std::string& comment : test.comments) text += "# " + one_line(comment) + "\n";
  text += fmt::format("{}: {}\n", is_scenario_file(request.entry.path) ? "extends" : "model",
                      relative(request.entry.path));

  std::vector<std::string> constants;
  for (const ConstantOverride& constant : scenario.constants) {
    if (!constant.origin.file)
      constants.push_back(fmt::format("{}: {}", json_string(constant.name), constant.value));
  }
  if (!constants.empty()) text += "constants: " + flow_map(constants) + "\n";
  if (fixed_divider(sources, scenario.clock, 0) != test.divider || request.overrides_option("divider") ||
      request.overrides_option("resolution") || request.overrides_option("timers")) {
    text += fmt::format("clock: {{divider: {}, resolution: {}, timers: {}}}\n", test.divider,
                        scenario.clock.resolution, enum_name(scenario.clock.timers));
  }
  if (scenario.query_option) text += "queries: " + relative(scenario.query_option->value) + "\n";
  std::vector<std::string> allowed{"untested"};
  for (const auto& [option, value] : request.overrides) {
    if (option == "allow" && value != allowed.front()) allowed.push_back(json_string(value));
  }
  text += fmt::format("allow: [{}]\nrun: {}\n", joined(allowed), run_section(test, loaded));
  return os::sealed(path, text + script_text(test.script, loaded.network(), loaded.settings));
}

UnwiredScenario load_for_tests(Sources& sources, const Request& request, std::string_view command) {
  UnwiredScenario loaded = load_without_references(sources, request);
  if (const std::optional<LocatedPath> recording = recording_of(loaded.scenario)) {
    throw BadInput(
        diagnose(sources, recording->origin, Code::cannot_run,
                 fmt::format("{} chooses a device's inputs, and those of a recording are fixed", command),
                 "give it a scenario with the device itself"));
  }
  return loaded;
}

symbolic::Limits limits_for_tests(const CheckRequest& request, std::string_view stage) {
  symbolic::Limits limits = start_search(request);
  // An explicit limit on the states takes the place of the one on the work.
  if (!request.max_states) limits.work = 4 * default_work;
  limits.should_stop = [should_stop = request.stop_rule()](std::int64_t /*states*/) { return should_stop(); };
  request.announce(stage);
  return limits;
}

}  // namespace taemu::driver
