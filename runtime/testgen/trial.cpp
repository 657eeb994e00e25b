#include "runtime/testgen/trial.hpp"

#include <algorithm>

#include "model/network/estimate.hpp"
#include "model/network/walk.hpp"
#include "runtime/testgen/goal_watcher.hpp"
#include "runtime/testgen/mutants.hpp"

namespace taemu::testgen {

std::int64_t longest_wait(const Subject& subject, std::span<const Requirement> requirements) {
  constexpr std::int64_t longest_variable = 100'000;
  const Network& network = subject.wired;
  std::int64_t longest = 0;
  const auto add = [&](ExprId condition) {
    walk_all<ClockBound>(network, condition, [&](const ClockBound& comparison, ExprId /*id*/) {
      const Range range = estimate(network, comparison.bound).range;
      longest = std::max(
          longest, range.size() == 1 ? range.high : std::min<std::int64_t>(range.high, longest_variable));
    });
  };
  const auto add_invariants = [&](Role role) {
    for (const ProcessId id : subject.settings.wiring.roles.ids()) {
      if (subject.settings.wiring.roles[id] != role) continue;
      for (const Location& location : network.processes[id].locations) add(location.invariant);
    }
  };
  const auto add_guards = [&](Role role) {
    for (const Edge& edge : network.edges) {
      if (subject.settings.wiring.roles[edge.process] == role) add(edge.guard);
    }
  };
  if (!subject.has_devices()) return 0;
  add_invariants(Role::specification);
  if (longest == 0) add_guards(Role::specification);
  add_invariants(Role::observer);
  add_guards(Role::observer);
  for (const Requirement& requirement : requirements) {
    std::ranges::for_each(expressions_of(requirement.query), add);
    if (const auto* deadline = std::get_if<Deadline>(&requirement.query.form))
      longest = std::max(longest, deadline->within);
  }
  return longest;
}

TrialRunner::TrialRunner(const ClosedModel& model, std::span<const Goal> goals,
                         std::span<const Requirement> requirements, engines::RunOptions options,
                         std::int64_t longest_wait)
    : subject_(model.subject),
      goals_(goals),
      // With no device, a test that breaks a query has found a fault of the model.
      requirements_(subject_.has_devices() ? requirements : requirements.first(0)),
      options_(std::move(options)),
      emulator_(subject_.wired, subject_.settings, queries_of(requirements_), Engine::native),
      devices_(subject_.wired, subject_.settings) {
  if (!subject_.has_devices()) return;
  std::int64_t cycles = subject_.settings.flight_time();
  for (const Specification& device : subject_.settings.wiring.devices) cycles += device.latency;
  skew_ = cycles / options_.divider + 2;
  horizon_ = longest_wait * subject_.settings.resolution + skew_;
}

Trial TrialRunner::run(const Draft& draft, std::int64_t pause) {
  Trial trial{.script = draft.script(pause),
              .ticks = draft.slack + pause + 1,
              .expected_fault = draft.ends_in_timelock ? std::optional(Fault::Kind::timelock) : std::nullopt,
              .always = std::vector(goals_.size(), true),
              .ever = std::vector(goals_.size(), false)};
  // Each output may come as late as the specification allows, and each step a little after its time.
  for (const TestScript::Line& line : draft.lines)
    trial.ticks += line.wait + (line.output ? horizon_ : skew_ + 1);
  // A query that holds at some timing is a further demand on the device. One that holds at none is the test's
  // fault.
  std::optional<std::vector<Setback>> everywhere;
  for (const Timing timing : timings_of(subject_.settings.wiring)) {
    const std::vector<Setback> found = add_run(trial, timing);
    const auto fault = std::ranges::find_if(found, [](const Setback& one) { return one.failure.is_fault; });
    if (fault != found.end() || trial.is_stopped) {
      everywhere.emplace(fault, found.end());
      break;
    }
    if (!everywhere) everywhere = found;
    std::erase_if(*everywhere, [&](const Setback& one) {
      return std::ranges::none_of(found,
                                  [&](const Setback& other) { return other.failure.is_like(one.failure); });
    });
  }
  if (everywhere->empty()) return trial;
  const Setback& first = everywhere->front();
  if (first.room && *first.room < pause) {
    Trial shorter = run(draft, *first.room);
    if (!shorter.busy_for || *shorter.busy_for > *first.room) shorter.cut_by = first.message;
    return shorter;
  }
  trial.fault = "its test fails with a right device: " + first.message;
  return trial;
}

bool TrialRunner::kills(const Trial& trial, const SpecificationDevices& devices) {
  return std::ranges::any_of(timings_of(subject_.settings.wiring), [&](Timing timing) {
    return fails_otherwise(run_with(trial, devices, timing, nullptr), {}, {}, trial.expected_fault);
  });
}

RunResult TrialRunner::run_with(const Trial& trial, const SpecificationDevices& devices, Timing timing,
                                Watcher* watcher) {
  engines::RunOptions options = options_;
  options.ticks = trial.ticks;
  options.test = std::make_shared<TestScript>(trial.script);
  options.start_device = devices.starter(subject_.settings, options.divider, timing, watcher);
  return emulator_.run(options);
}

std::vector<TrialRunner::Setback> TrialRunner::add_run(Trial& trial, Timing timing) {
  GoalWatcher watcher(goals_, subject_.drawn, options_.divider);
  const RunResult result = run_with(trial, devices_, timing, &watcher);
  const std::optional<Tick> start = result.last_line_start;

  for (std::size_t i = 0; i < goals_.size(); ++i) {
    const bool is_met =
        goals_[i].is_environment ? goals_[i].is_met_in(result, subject_.wired) : watcher.met[i];
    trial.always[i] = trial.always[i] && is_met;
    trial.ever[i] = trial.ever[i] || is_met;
  }
  trial.always_ends &= start.has_value();
  trial.transitions = std::max(trial.transitions, result.transitions);
  trial.min_divider = std::max(trial.min_divider, result.min_divider);
  if (start && trial.busy_for) {
    const std::optional<Cycle> idle = watcher.idle_from(Cycle{(start->count + skew_) * options_.divider});
    trial.busy_for =
        idle ? std::optional(std::max(*trial.busy_for, idle->count / options_.divider - start->count))
             : std::nullopt;
  }
  trial.is_stopped |= !result.finished;
  std::vector<Setback> setbacks;
  if (trial.expected_fault && !has_fault(result, *trial.expected_fault))
    setbacks.push_back({{.is_fault = true}, "the timelock does not come"});
  for (const Failure& failure : failures_of(result, requirements_, trial.expected_fault)) {
    const Fault* fault = failure.is_fault ? &result.faults.front().fault : nullptr;
    // With no device, such a fault is the model's, and the test is right to show it.
    if (fault != nullptr && !subject_.has_devices() && start &&
        (fault->kind == Fault::Kind::timelock || fault->kind == Fault::Kind::evaluation))
      continue;
    // Where the specification fails as its own device, a shorter pause would only hide a real device's fault.
    const bool is_own = fault != nullptr && fault->kind == Fault::Kind::conformance && result.violation;
    setbacks.push_back({failure, fault != nullptr ? fault->message : failure.title,
                        start && failure.tick > *start && !is_own ? std::optional(failure.tick - *start - 1)
                                                                  : std::nullopt});
  }
  return setbacks;
}

}  // namespace taemu::testgen
