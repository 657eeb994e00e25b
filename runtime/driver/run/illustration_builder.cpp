#include "runtime/driver/run/illustration_builder.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "model/network/errors.hpp"
#include "runtime/driver/load/manifest.hpp"
#include "runtime/driver/run/witness.hpp"
#include "runtime/results/marks.hpp"

namespace taemu::driver {
namespace {

constexpr std::size_t max_timelines = 8;

Illustration automata_of(const Sources& sources, const Network& network) {
  Illustration illustration{.drawings = read_drawings(sources, network)};
  for (const Process& process : network.processes) illustration.processes.push_back(process.name);
  return illustration;
}

void add_witness(Illustration& illustration, const WitnessReport& witness, std::size_t row, bool fails) {
  if (!witness.timeline) return;
  Mark& mark = illustration.timelines.emplace_back(*witness.timeline).marks.front();
  mark.row = row;
  mark.fails = fails;
}

void put_failures_first(std::vector<Timeline>& timelines) {
  std::stable_partition(timelines.begin(), timelines.end(), [](const Timeline& timeline) {
    return std::ranges::any_of(timeline.marks, &Mark::fails);
  });
}

void note_omission(Illustration& illustration, const std::string& title, const std::string& reason) {
  illustration.notes.push_back(fmt::format("There is no timeline for {}: {}.", title, reason));
}

/// True if one more timeline fits. If not, it notes the omission.
bool has_room(Illustration& illustration, const std::string& title) {
  if (illustration.timelines.size() < max_timelines) return true;
  note_omission(illustration, title, fmt::format("a page has at most {}", max_timelines));
  return false;
}

}  // namespace

Illustration illustrate(const Sources& sources, const Network& network, const VerifyReport& report) {
  Illustration illustration = automata_of(sources, network);
  if (report.abort) add_witness(illustration, report.abort->witness, report.queries.size(), true);
  for (std::size_t i = 0; i < report.queries.size(); ++i) {
    if (const VerifiedQuery& query = report.queries[i]; query.witness)
      add_witness(illustration, *query.witness, i, !query.passed());
  }
  put_failures_first(illustration.timelines);
  return illustration;
}

IllustrationBuilder::IllustrationBuilder(const PreparedRun& prepared, bool is_wanted)
    : prepared_(prepared), is_wanted_(is_wanted) {
  // The kernel is far faster with no listener, and then runs again for each timeline.
  if (!is_wanted || prepared.loaded.scenario.run.runs > 1 || prepared.emulator.has_kernel()) return;
  for (const Cycle focus : {Cycle{0}, Cycle::never()})
    recorders_.emplace_back(prepared.emulator.plan(), setup_of(prepared.loaded, prepared.options, false),
                            focus);
}

StepHook IllustrationBuilder::step_hook(StepHook others) {
  if (recorders_.empty()) return others;
  return [this, others = std::move(others)](const Step& step) {
    for (TimelineRecorder& recorder : recorders_) recorder.add(step);
    if (others) others(step);
  };
}

conformance::PinHook IllustrationBuilder::pin_hook() {
  if (recorders_.empty()) return {};
  return [this](const conformance::PinRecord& record) {
    for (TimelineRecorder& recorder : recorders_) recorder.add(record);
  };
}

std::optional<Timeline> IllustrationBuilder::timeline_of(const RunReport& run, std::span<const Mark> marks,
                                                         const Mark& focus, bool can_replay) const {
  const std::vector<Requirement>& queries = prepared_.loaded.requirements;
  for (const TimelineRecorder& recorder : recorders_) {
    if (recorder.shows(focus, run.ticks)) return recorder.finish(run.ticks, marks, queries);
  }
  engines::RunOptions options = prepared_.options;
  const auto is_stopped = [&](Tick now) {
    return prepared_.options.should_stop && prepared_.options.should_stop(now);
  };
  if (!can_replay || is_stopped({})) return {};
  RunSetup setup = run.setup;
  options.seed = setup.seed = focus.seed;
  TimelineRecorder recorder(prepared_.emulator.plan(), setup, focus.cycle);
  options.every_cycle = false;
  options.on_step = [&](const Step& step) { recorder.add(step); };
  options.on_pins = [&](const conformance::PinRecord& record) { recorder.add(record); };
  // Only the whole wait after a missed bound tells a late device from a dead one. It is at most as long as
  // the run before it, and the conformance checker lags by a few cycles.
  const auto is_waiting = [&](Tick now) {
    const std::int64_t lag = prepared_.emulator.plan().settings.checker_lag();
    return !setup.ports.empty() && std::ranges::any_of(marks, [&](const Mark& mark) {
      return !mark.query && recorder.shows(mark, now.count) && now.count <= 2 * (mark.tick.count + 1) + lag;
    });
  };
  options.should_stop = [&](Tick now) { return (recorder.is_full() && !is_waiting(now)) || is_stopped(now); };
  const RunResult result = prepared_.emulator.run(options);
  if (!result.finished && !recorder.is_full()) return {};
  return recorder.finish(result.ticks, marks, queries);
}

void IllustrationBuilder::add_runs(Illustration& illustration, const RunReport& run, bool can_replay) const {
  const std::vector<Mark> marks = marks_of(run);
  std::vector<Mark> wanted;
  std::ranges::copy_if(marks, std::back_inserter(wanted), &Mark::fails);
  // A fault explains more than the queries that it breaks.
  std::stable_partition(wanted.begin(), wanted.end(), [](const Mark& mark) { return !mark.query; });
  if (wanted.empty() && run.ticks > 0)
    wanted.push_back({.title = "the start", .seed = run.setup.seed_of(run.first_run())});
  for (const Mark& focus : wanted) {
    const auto has_focus = [&](const Timeline& made) {
      return std::ranges::any_of(
          made.marks, [&](const Mark& mark) { return mark.row == focus.row && mark.title == focus.title; });
    };
    if (std::ranges::any_of(illustration.timelines, has_focus) || !has_room(illustration, focus.title))
      continue;
    if (std::optional<Timeline> timeline = timeline_of(run, marks, focus, can_replay)) {
      illustration.timelines.push_back(std::move(*timeline));
    } else {
      note_omission(illustration, focus.title, "the run could not be made again");
    }
  }
}

/// Adds the checker's witnesses of the failures that no run shows.
void IllustrationBuilder::add_witnesses(Illustration& illustration, const RunReport& run) const {
  const LoadedScenario& loaded = prepared_.loaded;
  CheckRequest request;
  request.illustrate = true;
  const auto add = [&](const symbolic::TimedTrace& way, const Requirement* shown, const Transition* failing,
                       std::size_t row) {
    const std::string title = shown != nullptr ? witness_title(*shown) : "evaluation error";
    if (!has_room(illustration, title)) return;
    try {
      const WitnessReport witness = show_witness(prepared_.sources, loaded, request, "", way, shown, failing);
      if (!witness.timeline) note_omission(illustration, title, "the checker's witness is too long");
      add_witness(illustration, witness, row,
                  shown == nullptr || verdict_of_witness(shown->query) != shown->expect);
    } catch (const Refusal& refusal) {
      note_omission(illustration, title, refusal.what());
    }
  };
  const auto error = std::ranges::find(run.failures, RunFailure::reachable_error);
  if (loaded.abort && error != run.failures.end()) {
    add(loaded.abort->trace, nullptr, &loaded.abort->failing,
        run.queries.size() + run.faults.size() + (error - run.failures.begin()));
  }
  for (const auto& [row, way] : loaded.witnesses) {
    const QueryReport& query = run.queries.at(row);
    if (!query.judgement.passed && !query.observation.witness) add(way, &query.requirement, nullptr, row);
  }
}

void IllustrationBuilder::finish(ScenarioReport& report, bool can_replay) const {
  if (!is_wanted_) return;
  Illustration illustration = automata_of(prepared_.sources, prepared_.loaded.network());
  add_runs(illustration, report.run.value(), can_replay);
  // The tester that takes a witness needs a simulation of its own.
  if (can_replay) add_witnesses(illustration, *report.run);
  put_failures_first(illustration.timelines);
  report.illustration = std::make_shared<Illustration>(std::move(illustration));
}

}  // namespace taemu::driver
