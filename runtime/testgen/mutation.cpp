#include "runtime/testgen/mutation.hpp"

#include <set>

#include <fmt/format.h>

#include "model/network/text.hpp"
#include "model/tester/plan.hpp"

namespace taemu::testgen {
namespace {

/// Notes the locations that a run comes to. A mutant of any other location has the same run.
class Visits final : public Watcher {
 public:
  explicit Visits(const Network& network) : network_(network) {}

  void on_input(CellId /*channel*/, Interpreter& /*interpreter*/) override {}
  void on_wait(Interpreter& /*interpreter*/) override {}
  void on_settled(DeviceId /*device*/, Cycle /*cycle*/, bool /*is_idle*/) override {}
  void on_step(std::span<const EdgeId> edges, const State& /*state*/,
               std::span<const Overwritten> /*changes*/) override {
    for (const EdgeId id : edges) {
      if (network_.edges.ids().contains(id))
        visited_.emplace(network_.edges[id].process, network_.edges[id].target);
    }
  }

  bool reach(const Mutant& mutant) const {
    return visited_.contains({mutant.process, mutant.location}) ||
           mutant.location == network_.initial_location(network_.processes[mutant.process]) ||
           mutant.kind == Mutant::Kind::invariant;
  }

 private:
  const Network& network_;
  std::set<std::pair<ProcessId, LocationId>> visited_;
};

}  // namespace

Mutation::Mutation(const Subject& subject, const symbolic::Limits& limits)
    : model_(subject, limits), right_(subject.wired, subject.settings), mutants_(list_mutants(model_)) {
  for (const Mutant& mutant : mutants_)
    alive_.push_back(std::make_unique<SpecificationDevices>(mutant.apply(subject.wired), subject.settings,
                                                            mutant.quirks()));
}

void Mutation::add_run(const std::string& name, engines::Emulator& emulator, engines::RunOptions options,
                       std::span<const Requirement> requirements, std::optional<Fault::Kind> expected_fault) {
  const Settings& settings = emulator.plan().settings;
  const auto run = [&](const SpecificationDevices& devices, Timing timing, Watcher* watcher) {
    options.start_device = devices.starter(settings, options.divider, timing, watcher);
    return emulator.run(options);
  };
  ++score_.runs;
  std::int64_t transitions = 0;
  bool has_failed = false;
  bool has_killed = false;
  for (const Timing timing : timings_of(settings.wiring)) {
    Visits visits(model_.network);
    const RunResult result = run(right_, timing, &visits);
    transitions = std::max(transitions, result.transitions);
    const std::vector<Failure> failures = failures_of(result, requirements, expected_fault);
    if (!failures.empty() && score_.first_failure.empty())
      score_.first_failure =
          fmt::format("{}: {} at tick {}", name, failures.front().title, failures.front().tick.count);
    has_failed |= !failures.empty();
    if (std::ranges::any_of(failures, &Failure::is_fault) ||
        (expected_fault && !has_fault(result, *expected_fault)))
      continue;
    for (std::size_t i = 0; i < mutants_.size(); ++i) {
      if (!alive_[i] || !visits.reach(mutants_[i]) ||
          !fails_otherwise(run(*alive_[i], timing, nullptr), failures, requirements, expected_fault))
        continue;
      alive_[i].reset();
      has_killed = true;
    }
  }
  score_.transitions += transitions;
  score_.failing_runs += has_failed ? 1 : 0;
  if (has_killed) score_.transitions_to_kill = score_.transitions;
}

MutationScore Mutation::finish() {
  std::vector<ExprId> predicates;
  for (std::size_t i = 0; i < mutants_.size(); ++i) {
    if (alive_[i]) predicates.push_back(divergence(model_, mutants_[i]));
  }
  const std::vector<symbolic::Answer> answers = model_.search(model_.network, predicates);
  auto answer = answers.begin();
  for (std::size_t i = 0; i < mutants_.size(); ++i) {
    using Status = MutantResult::Status;
    const Status status = !alive_[i]                 ? Status::killed
                          : model_.proves(*answer++) ? Status::harmless
                                                     : Status::survived;
    score_.mutants.push_back({mutants_[i].text, text_of(model_.subject.wired, mutants_[i].origin), status});
  }
  return score_;
}

}  // namespace taemu::testgen
