#pragma once

#include <string>
#include <vector>

#include "runtime/testgen/trial.hpp"

namespace taemu::testgen {

/// A draft that works, and the goals that it must go on meeting.
struct Work {
  bool is_forced = true;  // the script must come to its end at every timing
  Draft draft;
  std::vector<std::size_t> aims;
  Trial trial;
};

/// Makes a draft longer by the checker's witnesses, and keeps only what works in a trial. A goal is known by
/// its position.
class Drafter {
 public:
  /// The arguments must outlive it. A forced test does not count on the `optional` edges.
  Drafter(const ClosedModel& model, std::span<const Goal> goals, std::span<const EdgeId> optional,
          TrialRunner& runner);

  /// The closed model, started where the work has come to.
  Network start_of(const Work& work) const;
  std::vector<symbolic::Answer> search(const Network& start, std::span<const std::size_t> goals) const;

  bool meets(const Trial& trial, std::size_t goal, bool is_forced) const;
  bool works(const Trial& trial, const Work& work) const;

  /// Adds a witness from that start, unless it does not work.
  bool extend(Work& work, const Network& start, const symbolic::TimedTrace& witness, std::size_t goal);
  /// Adds the nearest of these goals that works, and removes those that it has tried.
  bool extend_to_nearest(Work& work, std::vector<std::size_t>& goals, int& misses);
  /// The draft with the way to the nearest of these goals, untried.
  std::optional<Draft> towards_nearest(const Draft& draft, std::span<const std::size_t> goals) const;

  /// The first fault of a test for this goal; empty if none had one.
  const std::string& fault_of(std::size_t goal) const { return faults_[goal]; }

 private:
  std::vector<std::pair<std::size_t, symbolic::TimedTrace>> nearest_first(
      const Network& start, std::span<const std::size_t> goals) const;
  std::vector<Draft> variants_of(const Draft& draft, std::size_t first, const Goal& goal) const;
  std::vector<std::int64_t> shifts_for(const Goal& goal) const;

  const ClosedModel& model_;
  std::span<const Goal> goals_;
  std::span<const EdgeId> optional_;
  TrialRunner& runner_;
  Choices choices_;
  std::vector<std::string> faults_;
};

}  // namespace taemu::testgen
