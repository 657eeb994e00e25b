#include "runtime/driver/mutate.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "runtime/driver/load/devices.hpp"
#include "runtime/driver/tests/test_file.hpp"

namespace taemu::driver {
namespace {

/// True if a mutant of one scenario is a device for the other.
bool have_same_subject(const LoadedScenario& one, const LoadedScenario& other) {
  const auto is_same_constant = [](const ConstantOverride& a, const ConstantOverride& b) {
    return a.name == b.name && a.value == b.value;
  };
  const auto is_same_port = [](const Port& a, const Port& b) {
    return a.cell == b.cell && a.from_device == b.from_device && a.device == b.device;
  };
  return equivalent(one.scenario.model.value, other.scenario.model.value) &&
         std::ranges::equal(one.scenario.constants, other.scenario.constants, is_same_constant) &&
         std::ranges::equal(one.settings.ports, other.settings.ports, is_same_port) &&
         std::ranges::equal(one.settings.wiring.devices, other.settings.wiring.devices, {},
                            &Specification::processes, &Specification::processes);
}

void add_runs(testgen::Mutation& mutation, const Sources& sources, const LoadedScenario& loaded,
              const Request& request) {
  engines::Emulator emulator = loaded.emulator(Engine::native);
  engines::RunOptions options = resolve_run_options(sources, loaded, emulator, request.run_stop_rule());
  const std::int64_t runs = loaded.scenario.run.runs;
  for (std::int64_t run = 0; run < runs; ++run, ++options.seed) {
    const std::string& name = request.entry.name;
    mutation.add_run(runs == 1 ? name : fmt::format("{}, seed {}", name, options.seed), emulator, options,
                     loaded.requirements, loaded.scenario.run.expect_fault);
    if (request.stop_rule()()) throw usage_error("the work was stopped, so there is no score", "");
  }
}

std::string_view mutant_status_name(testgen::MutantResult::Status status) {
  using enum testgen::MutantResult::Status;
  switch (status) {
    case killed: return "killed";
    case harmless: return "harmless";
    case survived: return "survived";
  }
  return {};
}

MutateReport score_report(const testgen::MutationScore& score, std::span<const BatchEntry> suite) {
  using testgen::MutantResult;
  const auto count = [&](MutantResult::Status status) {
    return std::ranges::count(score.mutants, status, &MutantResult::status);
  };
  MutateReport report{.killed = count(MutantResult::Status::killed),
                      .harmless = count(MutantResult::Status::harmless),
                      .survived = count(MutantResult::Status::survived),
                      .runs = score.runs,
                      .failing_runs = score.failing_runs,
                      .first_failure = score.first_failure,
                      .transitions = score.transitions,
                      .transitions_to_kill = score.transitions_to_kill};
  for (const BatchEntry& entry : suite) report.files.push_back(entry.path.string());
  for (const MutantResult& mutant : score.mutants)
    report.mutants.push_back({mutant.text, mutant.place, mutant_status_name(mutant.status)});
  return report;
}

}  // namespace

MutateResult mutate(CheckRequest request, std::span<const BatchEntry> suite) {
  MutateResult result;
  request.entry = suite.front();
  std::optional<ScenarioReport> error;
  result.report = attempt("mutate", suite.front(), [&](Sources& first_sources, ScenarioReport& report) {
    UnwiredScenario unwired = load_for_tests(first_sources, request, "mutate");
    if (unwired.scenario.devices.empty())
      throw usage_error(request.entry.path.string() + " has no device, so it has no specification to mutate",
                        "name one under 'devices'");
    const Network drawn = unwired.network();
    const WiredScenario first = attach_devices(first_sources, std::move(unwired));
    testgen::Mutation mutation({drawn, first.network(), first.settings},
                               limits_for_tests(request, "running the mutants"));
    add_runs(mutation, first_sources, first, request);
    for (const BatchEntry& entry : suite.subspan(1)) {
      request.entry = entry;
      const ScenarioReport done = attempt("mutate", entry, [&](Sources& sources, ScenarioReport& /*own*/) {
        const WiredScenario loaded = attach_devices(sources, load_for_tests(sources, request, "mutate"));
        if (!have_same_subject(first, loaded)) {
          throw usage_error(fmt::format("{} has another model, other constants or other ports than {}",
                                        entry.path.string(), suite.front().path.string()),
                            "give mutate one suite at a time");
        }
        add_runs(mutation, sources, loaded, request);
      });
      if (!done.passed()) error = done;
      if (error) return;
    }
    result.score = mutation.finish();
    report.mutate = score_report(*result.score, suite);
    if (report.mutate->survived > 0) report.status = ExitStatus::failed;
  });
  if (error) result.report = *error;
  return result;
}

}  // namespace taemu::driver
