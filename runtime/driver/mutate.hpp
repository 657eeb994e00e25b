#pragma once

#include <optional>
#include <span>

#include "runtime/driver/request.hpp"
#include "runtime/testgen/mutation.hpp"

namespace taemu::driver {

struct MutateResult {
  ScenarioReport report;  // it has an error if there is no score, and fails if a mutant survives
  std::optional<testgen::MutationScore> score;
};

/// Scores a suite of scenarios that share their model and their devices. The request's entry is ignored.
MutateResult mutate(CheckRequest request, std::span<const BatchEntry> suite);

}  // namespace taemu::driver
