#include "runtime/campaign/campaign.hpp"
#include "runtime/campaign/verifyta.hpp"
#include "runtime/cli/commands.hpp"
#include "runtime/cli/progress_bar.hpp"
#include "runtime/cli/reporter.hpp"
#include "runtime/report/steps.hpp"
#include "runtime/report/text.hpp"

namespace taemu {
namespace {

void run_with_steps(const Sources& sources, const Prepared& prepared, RunRequest request, Output& steps,
                    ScenarioReport& report) {
  StepFormatter formatter(prepared.network());
  request.on_step = [&](const Step& step) { steps.write(formatter.line(step)); };
  run_scenario(sources, prepared, request, report);
  steps.commit();
}

void run_with_progress(const Sources& sources, const Prepared& prepared, RunRequest request,
                       const Console& console, ScenarioReport& report) {
  ProgressBar bar(console.err);
  if (console.redraws) request.crew.on_progress = [&](auto... progress) { bar.show(progress...); };
  request.on_aside = [&](const std::string& text) {
    bar.clear();
    console.err << printable("note: " + text) << '\n';
  };
  run_scenario(sources, prepared, request, report);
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
                     .should_stop = [&](Tick /*now*/) { return should_stop(); },
                     .overrides = options.overrides,
                     .shard = options.shard,
                     .crew = {options.jobs}};
  if (!options.no_trace) request.trace_folder = options.out;
  for (const BatchEntry& entry : batch) {
    request.name = entry.name;
    request.file = entry.path.string();
    reporter.add(attempt(entry, [&](Sources& sources, ScenarioReport& report) {
      Prepared prepared = prepare(sources, entry.path, options.overrides);
      if (!options.steps.empty() && (prepared.scenario.run.runs > 1 || options.shard))
        throw usage_error("--steps holds one run, and this is a campaign",
                          "add it to a replay command, or give --runs 1");
      consult_verifyta(sources, prepared, should_stop);
      if (options.steps.empty()) return run_with_progress(sources, prepared, request, console, report);
      Output steps(options.steps, console.out);
      run_with_steps(sources, prepared, request, steps, report);
    }));
  }
  return reporter.finish();
}

}  // namespace taemu
