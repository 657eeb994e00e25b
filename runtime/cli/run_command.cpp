#include "runtime/campaign/single_run.hpp"
#include "runtime/campaign/verifyta.hpp"
#include "runtime/cli/commands.hpp"
#include "runtime/cli/reporter.hpp"
#include "runtime/report/steps.hpp"

namespace taemu {
namespace {

RunReport run_with_steps(const Sources& sources, const Prepared& prepared, RunRequest request,
                         Output& steps) {
  StepFormatter formatter(prepared.network());
  request.on_step = [&](const Step& step) { steps.write(formatter.line(step)); };
  RunReport report = run_scenario(sources, prepared, request);
  steps.commit();
  return report;
}

}  // namespace

ExitStatus run_command(const Options& options, const Console& console) {
  const std::vector<BatchEntry> batch = collect_batch(options.files);
  if (batch.size() > 1 && !options.steps.empty())
    throw usage_error("--steps holds one run, and this batch has several", "run one scenario at a time");
  Reporter reporter(options, batch, console);

  const std::function<bool()> should_stop = stop_rule(options, console);
  RunRequest request{.every_cycle = options.every_cycle,
                     .strict = options.strict,
                     .should_stop = [&](Tick /*now*/) { return should_stop(); }};
  if (!options.no_trace) request.trace_folder = options.out;
  for (const BatchEntry& entry : batch) {
    request.name = entry.name;
    reporter.add(attempt(entry, [&](Sources& sources, ScenarioReport& report) {
      Prepared prepared = prepare(sources, entry.path, options.overrides);
      consult_verifyta(sources, prepared, should_stop);
      if (options.steps.empty()) {
        report.run = run_scenario(sources, prepared, request);
      } else {
        Output steps(options.steps, console.out);
        report.run = run_with_steps(sources, prepared, request, steps);
      }
      report.status = report.run->passed() ? ExitStatus::passed : ExitStatus::failed;
    }));
  }
  return reporter.finish();
}

}  // namespace taemu
