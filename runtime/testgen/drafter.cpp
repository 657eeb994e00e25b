#include "runtime/testgen/drafter.hpp"

#include <algorithm>

namespace taemu::testgen {

Drafter::Drafter(const ClosedModel& model, std::span<const Goal> goals, std::span<const EdgeId> optional,
                 TrialRunner& runner)
    : model_(model),
      goals_(goals),
      optional_(optional),
      runner_(runner),
      choices_(model.subject.wired, model.subject.settings),
      faults_(goals.size()) {}

Network Drafter::start_of(const Work& work) const {
  return work.draft.started(model_.without(work.is_forced ? optional_ : optional_.first(0)));
}

std::vector<symbolic::Answer> Drafter::search(const Network& start,
                                              std::span<const std::size_t> goals) const {
  std::vector<ExprId> predicates;
  for (const std::size_t goal : goals) predicates.push_back(goals_[goal].predicate);
  return model_.search(start, predicates);
}

bool Drafter::meets(const Trial& trial, std::size_t goal, bool is_forced) const {
  if (trial.ever.empty()) return false;
  // The tick nearest to a bound differs with the latency, so one timing is enough for that.
  return is_forced && !goals_[goal].comparison ? trial.always[goal] : trial.ever[goal];
}

bool Drafter::works(const Trial& trial, const Work& work) const {
  return trial.fault.empty() && (trial.always_ends || !work.is_forced) &&
         std::ranges::all_of(work.aims, [&](std::size_t aim) { return meets(trial, aim, work.is_forced); });
}

std::vector<std::pair<std::size_t, symbolic::TimedTrace>> Drafter::nearest_first(
    const Network& start, std::span<const std::size_t> goals) const {
  std::vector<symbolic::Answer> answers = search(start, goals);
  std::vector<std::pair<std::size_t, symbolic::TimedTrace>> found;
  for (std::size_t i = 0; i < goals.size(); ++i) {
    if (answers[i].witness) found.emplace_back(goals[i], std::move(*answers[i].witness));
  }
  std::ranges::stable_sort(found, {}, [](const auto& one) { return one.second.steps.size(); });
  return found;
}

bool Drafter::extend_to_nearest(Work& work, std::vector<std::size_t>& goals, int& misses) {
  constexpr int max_misses = 8;
  if (work.draft.state.empty()) return false;
  const Network start = start_of(work);
  for (const auto& [goal, witness] : nearest_first(start, goals)) {
    std::erase(goals, goal);
    if (extend(work, start, witness, goal)) return true;
    if (++misses >= max_misses) break;
  }
  return false;
}

std::optional<Draft> Drafter::towards_nearest(const Draft& draft, std::span<const std::size_t> goals) const {
  if (draft.state.empty()) return std::nullopt;
  const Network start = start_of({.draft = draft});
  const auto found = nearest_first(start, goals);
  if (found.empty()) return std::nullopt;
  const std::optional<Draft> longer =
      extended(draft, model_, start, choices_, found.front().second, goals_[found.front().first]);
  return longer ? std::optional(longer->patient()) : std::nullopt;
}

bool Drafter::extend(Work& work, const Network& start, const symbolic::TimedTrace& witness,
                     std::size_t goal) {
  const std::optional<Draft> draft = extended(work.draft, model_, start, choices_, witness, goals_[goal]);
  if (!draft) return false;
  Work next{work.is_forced, {}, work.aims};
  next.aims.push_back(goal);
  const std::size_t first = work.draft.lines.size();
  std::vector<Draft> variants = variants_of(*draft, first, goals_[goal]);
  // A witness may put a step at the very end of its window, where the device's timing pushes it out.
  if (const std::optional<std::size_t> step = draft->last_step(model_.network, first);
      step && model_.subject.has_devices()) {
    Draft hasty = *draft;
    hasty.hasten(model_.network, first, goals_[goal].comparison ? *step : hasty.lines.size());
    if (!goals_[goal].comparison) variants.push_back(hasty);
    if (goals_[goal].comparison)
      std::ranges::move(variants_of(hasty, first, goals_[goal]), std::back_inserter(variants));
  }
  // Where the device's own choice decides, a few ticks more or less do not help.
  if (!work.is_forced && !optional_.empty() && !goals_[goal].comparison) variants.resize(1);
  if (work.is_forced && !draft->too_soon.empty()) {
    const std::vector<Draft> patient = variants_of(draft->patient(), first, goals_[goal]);
    variants.insert(variants.begin(), patient.begin(), patient.end());
  }
  for (Draft& variant : variants) {
    next.trial = runner_.run(variant, variant.rest + runner_.horizon());
    if (faults_[goal].empty() && !next.trial.expected_fault) faults_[goal] = next.trial.fault;
    if (next.trial.is_stopped) break;
    if (!works(next.trial, next)) continue;
    next.draft = std::move(variant);
    work = std::move(next);
    return true;
  }
  return false;
}

/// The draft with other times for its last step, since pins and ticks shift what the closed model has.
std::vector<Draft> Drafter::variants_of(const Draft& draft, std::size_t first, const Goal& goal) const {
  const std::optional<std::size_t> step = draft.last_step(model_.network, first);
  if (!step || !model_.subject.has_devices()) return {draft};
  std::vector<Draft> variants;
  for (const bool skips_outputs : {false, true}) {
    if (skips_outputs && (*step == 0 || !draft.lines[*step - 1].output)) break;
    for (const std::int64_t shift : shifts_for(goal)) {
      if (draft.lines[*step].wait + shift < 0) continue;
      Draft& variant = variants.emplace_back(draft);
      variant.lines[*step].wait += shift;
      if (skips_outputs) variant.move_before_outputs(*step);
    }
  }
  return variants;
}

/// The ticks by which to move a step, the likeliest first: a few, or about the latency.
std::vector<std::int64_t> Drafter::shifts_for(const Goal& goal) const {
  // Of the ticks between two time units, the witness has the first.
  const std::int64_t to_last =
      goal.direction > 0 ? std::max<std::int64_t>(0, model_.subject.settings.resolution - 2) : 0;
  std::vector<std::int64_t> shifts;
  for (const std::int64_t latency : {std::int64_t{0}, -runner_.skew(), runner_.skew()}) {
    for (const std::int64_t middle : {latency, latency + to_last}) {
      for (const int step : {0, -1, 1, -2, 2, -3, 3, -4, 4}) {
        if (std::ranges::count(shifts, middle + step) == 0) shifts.push_back(middle + step);
      }
    }
  }
  return shifts;
}

}  // namespace taemu::testgen
