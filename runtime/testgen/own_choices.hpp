#pragma once

#include "runtime/results/verdicts.hpp"
#include "runtime/testgen/goals.hpp"

namespace taemu::testgen {

/// What a right device can always avoid, as the checker proves.
struct OwnChoices {
  std::vector<bool> goals;       // for each goal
  std::vector<EdgeId> optional;  // the edges among those for which the device may wait for ever

  bool is_empty() const { return std::ranges::count(goals, true) == 0; }
};

OwnChoices find_own_choices(ClosedModel& model, std::span<const Goal> goals);

/// The requirements, or their conjuncts, that a specification run as the device can be held to. The others
/// are about the values that a device chooses, so they ask more of it than its specification does.
std::vector<Requirement> without_own_values(const ClosedModel& model, std::span<const Goal> goals,
                                            const OwnChoices& own, std::span<const Requirement> requirements);

}  // namespace taemu::testgen
