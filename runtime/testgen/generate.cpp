#include "runtime/testgen/generate.hpp"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "model/network/text.hpp"
#include "runtime/testgen/drafter.hpp"
#include "runtime/testgen/mutants.hpp"
#include "runtime/testgen/own_choices.hpp"

namespace taemu::testgen {
namespace {

/// A test takes up no further goal once it has this many lines, so that it stays readable.
constexpr std::size_t long_test = 40;

class Generator {
 public:
  Generator(const Subject& subject, std::span<const Requirement> requirements,
            const engines::RunOptions& options, const symbolic::Limits& limits)
      : model_(subject, limits),
        goals_(list_goals(model_)),
        own_(find_own_choices(model_, goals_)),
        requirements_(without_own_values(model_, goals_, own_, requirements)),
        runner_(model_, goals_, requirements_, options, longest_wait(subject, requirements)),
        drafter_(model_, goals_, own_.optional, runner_) {
    for (std::size_t i = 0; i < goals_.size(); ++i) {
      all_.push_back(i);
      if (goals_[i].kind != Goal::Kind::edge) continue;
      edges_.push_back(i);
      if (model_.network.edges[goals_[i].edges.front()].listens()) inputs_.push_back(i);
      if (subject.output_of(model_.dependencies, goals_[i].edges.front())) outputs_.push_back(i);
    }
    answers_ = drafter_.search(model_.network, all_);
    forced_answers_ = own_.optional.empty() ? answers_ : drafter_.search(drafter_.start_of({}), all_);
  }

  Suite generate() {
    add_tests(/*is_forced=*/true);
    if (model_.subject.has_devices()) {
      // A device with a choice might keep out of the timelock, and so fail such a test.
      if (own_.is_empty() && !model_.has_free_outputs()) add_timelocks();
      add_tests(/*is_forced=*/false);
    }
    drop_redundant_tests();
    for (const std::size_t goal : all_) add_twin(goal);
    if (model_.subject.has_devices()) {
      for (const std::size_t goal : edges_) add_target_checks(goal);
    }
    Suite suite;
    for (const std::size_t goal : all_) suite.goals.push_back(result_of(goal));
    suite.tests = std::move(tests_);
    return suite;
  }

 private:
  bool is_met(std::size_t goal, bool is_forced) const {
    return std::ranges::any_of(
        tests_, [&](const GeneratedTest& test) { return drafter_.meets(test.trial, goal, is_forced); });
  }

  const std::optional<symbolic::TimedTrace>& witness_of(std::size_t goal, bool is_forced) const {
    return (is_forced ? forced_answers_ : answers_)[goal].witness;
  }

  /// Starts the work with the way to a goal.
  bool start(Work& work, std::size_t goal) {
    const std::optional<symbolic::TimedTrace>& witness = witness_of(goal, work.is_forced);
    return witness && drafter_.extend(work, drafter_.start_of(work), *witness, goal);
  }

  std::vector<std::size_t> with_witnesses(std::vector<std::size_t> goals, bool is_forced) const {
    std::erase_if(goals, [&](std::size_t goal) {
      return !witness_of(goal, is_forced) || (is_forced && own_.goals[goal]);
    });
    return goals;
  }

  /// Those of the goals that have a witness. The farthest is first, since the way there meets others.
  std::vector<std::size_t> farthest_first(std::vector<std::size_t> goals, bool is_forced) const {
    goals = with_witnesses(goals, is_forced);
    std::ranges::stable_sort(goals, std::greater(),
                             [&](std::size_t goal) { return witness_of(goal, is_forced)->steps.size(); });
    return goals;
  }

  void add_tests(bool is_forced) {
    const std::vector<std::size_t> starts = farthest_first(all_, is_forced);
    std::vector<std::size_t> open = starts;
    std::ranges::sort(open);
    for (const std::size_t first : starts) {
      Work work{.is_forced = is_forced};
      if (is_met(first, is_forced) || !start(work, first)) continue;
      std::erase_if(open, [&](std::size_t goal) { return is_met(goal, is_forced); });
      std::vector<std::size_t> left = open;
      for (int misses = 0; work.draft.lines.size() < long_test;) {
        show_effect(work);
        std::erase_if(left, [&](std::size_t goal) { return drafter_.meets(work.trial, goal, is_forced); });
        if (!drafter_.extend_to_nearest(work, left, misses)) break;
      }
      show_effect(work);
      finish(work);
    }
  }

  /// Adds tests for the edges after which the model lets no time pass.
  void add_timelocks() {
    for (const std::size_t goal : farthest_first(edges_, /*is_forced=*/true)) {
      Work work{.draft = {.ends_in_timelock = true}};
      if (!is_met(goal, /*is_forced=*/true) && start(work, goal))
        tests_.push_back({work.trial, {goals_[goal].text + ", and the timelock that the model then has"}});
    }
  }

  /// After a bound or a bit, goes on to the nearest output, unless one has just come.
  void show_effect(Work& work) {
    const Goal& last = goals_[work.aims.back()];
    if ((!last.comparison && !last.input) || (!work.draft.lines.empty() && work.draft.lines.back().output))
      return;
    add_nearest(work, outputs_);
  }

  void add_nearest(Work& work, std::vector<std::size_t> goals) {
    int misses = 0;
    goals = with_witnesses(goals, work.is_forced);
    drafter_.extend_to_nearest(work, goals, misses);
  }

  /// Adds a test that misses this side of a bound by a tick, and goes on as if it had not. A device that has
  /// the bound in the wrong place then gives an output that it should not.
  void add_twin(std::size_t index) {
    const Goal& goal = goals_[index];
    const auto other_side = std::ranges::find_if(goals_, [&](const Goal& other) {
      return other.kind == Goal::Kind::bound && other.comparison == goal.comparison &&
             other.holds != goal.holds && other.direction == -goal.direction && other.edges == goal.edges;
    });
    if (goal.kind != Goal::Kind::bound || other_side == goals_.end()) return;
    const auto other = static_cast<std::size_t>(other_side - goals_.begin());
    Work work{.is_forced = false};
    if (!answers_[other].witness || !start(work, index)) return;
    const std::optional<std::size_t> step = work.draft.last_step(model_.network, 0);
    show_effect(work);
    if (!step) return;
    work.draft.lines[*step].wait -= other_side->direction;
    work.draft.drop_awaits(model_.network, *step + 1);
    work.aims = {other};
    if (work.draft.lines[*step].wait < 0) return;
    const Trial trial = runner_.run(work.draft, work.draft.rest + runner_.horizon());
    if (drafter_.works(trial, work))
      tests_.push_back({trial, {other_side->text + ", and then the steps that suit the other side"}});
  }

  /// Where an edge might lead by mistake: nowhere, back to the start, or a step too far.
  std::set<LocationId> wrong_targets(const Edge& edge) const {
    const Network& network = model_.network;
    std::set<LocationId> targets{edge.source, network.initial_location(network.processes[edge.process])};
    for (const EdgeId next : network.target_of(edge).edges) targets.insert(network.edges[next].target);
    targets.erase(edge.target);
    return targets;
  }

  /// Adds a test for each wrong target of an edge that the suite would miss. It takes the edge, and then the
  /// steps that bring an output from one of the two targets.
  void add_target_checks(std::size_t goal) {
    const Edge& edge = model_.network.edges[goals_[goal].edges.front()];
    const Process& process = model_.network.processes[edge.process];
    if (!is_met(goal, /*is_forced=*/true)) return;
    Work way;
    for (const LocationId target : wrong_targets(edge)) {
      const Mutant mutant{.kind = Mutant::Kind::target, .edges = goals_[goal].edges, .target = target};
      const SpecificationDevices wrong(mutant.apply(model_.subject.wired), model_.subject.settings,
                                       mutant.quirks());
      if (std::ranges::any_of(tests_, [&](const GeneratedTest& test) {
            return test.trial.ever[goal] && runner_.kills(test.trial, wrong);
          }))
        continue;
      if ((way.aims.empty() && !start(way, goal)) || way.draft.state.empty()) return;
      for (const LocationId from : {edge.target, target}) {
        Draft draft = way.draft;
        draft.state[process.location.index] = from.index;
        std::optional<Draft> longer =
            drafter_.towards_nearest(draft, with_witnesses(outputs_, /*is_forced=*/true));
        if (!longer) continue;
        if (from == target) longer->drop_awaits(model_.network, draft.lines.size());
        const Trial trial = runner_.run(*longer, longer->rest + runner_.horizon());
        if (!drafter_.works(trial, way) || !runner_.kills(trial, wrong)) continue;
        tests_.push_back(
            {trial,
             {fmt::format("{}, and then the steps that tell {} from {}", goals_[goal].text,
                          process.locations[edge.target].name, process.locations[target].name)}});
        break;
      }
    }
  }

  /// Ends a test with one more input, which shows where the last edge has led, and a pause for the answers.
  void finish(Work work) {
    GeneratedTest test{work.trial};
    for (const std::size_t aim : work.aims) test.aims.push_back(goals_[aim].text);
    if (model_.subject.has_devices()) {
      add_nearest(work, inputs_);
      // A device that may start something by itself need never be done.
      const std::int64_t most_waits = own_.optional.empty() ? 64 : 1;
      const std::int64_t horizon = runner_.horizon();
      const std::optional<std::int64_t> busy_for =
          runner_.run(work.draft, work.draft.rest + most_waits * horizon).busy_for;
      const Trial longer =
          runner_.run(work.draft, std::max(work.draft.rest, busy_for.value_or(horizon)) + horizon);
      test.trial = drafter_.works(longer, work) ? longer : work.trial;
    }
    tests_.push_back(std::move(test));
  }

  void drop_redundant_tests() {
    for (std::size_t i = tests_.size(); i-- > 0;) {
      const GeneratedTest test = std::move(tests_[i]);
      tests_.erase(tests_.begin() + static_cast<std::ptrdiff_t>(i));
      const auto is_lost = [&](std::size_t goal) {
        return (drafter_.meets(test.trial, goal, true) && !is_met(goal, true)) ||
               (drafter_.meets(test.trial, goal, false) && !is_met(goal, false));
      };
      if (std::ranges::any_of(all_, is_lost))
        tests_.insert(tests_.begin() + static_cast<std::ptrdiff_t>(i), test);
    }
  }

  GoalResult result_of(std::size_t index) const {
    using Status = GoalResult::Status;
    const Goal& goal = goals_[index];
    const symbolic::Answer& answer = answers_[index];
    const std::string& fault = drafter_.fault_of(index);
    GoalResult result{goal.kind, goal.text, text_of(model_.subject.wired, goal.origin)};
    result.is_offered = is_met(index, /*is_forced=*/false);
    if (model_.proves(answer)) {
      result.status = Status::unreachable;
    } else if (own_.goals[index]) {
      result.status = Status::own_choice;
    } else if (is_met(index, /*is_forced=*/goal.kind == Goal::Kind::edge)) {
      result.status = Status::met;
    } else if (result.is_offered && fault.empty()) {
      result.reason = "its test meets it only at some timings of the device";
    } else if (answer.witness) {
      result.reason = fault.empty() ? "the tester cannot follow the checker's witness" : fault;
      if (fault.empty() && model_.has_free_outputs())
        result.reason += ", which may need a change of a free output";
    } else {
      result.reason = answer.verdict ? "it may depend on a free output"
                                     : "the checker stopped, because " + answer.reason_unknown;
    }
    return result;
  }

  ClosedModel model_;
  std::vector<Goal> goals_;
  OwnChoices own_;
  std::vector<Requirement> requirements_;
  TrialRunner runner_;
  Drafter drafter_;
  // Goals by their positions: all, those of edges, and those of the edges that listen or give an output.
  std::vector<std::size_t> all_;
  std::vector<std::size_t> edges_;
  std::vector<std::size_t> inputs_;
  std::vector<std::size_t> outputs_;
  // From the initial state, for each goal.
  std::vector<symbolic::Answer> answers_;
  std::vector<symbolic::Answer> forced_answers_;
  std::vector<GeneratedTest> tests_;
};

}  // namespace

Suite generate(const Subject& subject, std::span<const Requirement> requirements,
               const engines::RunOptions& options, const symbolic::Limits& limits) {
  return Generator(subject, requirements, options, limits).generate();
}

}  // namespace taemu::testgen
