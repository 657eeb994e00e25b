#pragma once

#include <filesystem>
#include <optional>

#include "runtime/driver/request.hpp"
#include "runtime/testgen/generate.hpp"

namespace taemu::driver {

struct GenerateResult {
  ScenarioReport report;  // it has an error if there is no suite
  std::optional<testgen::Suite> suite;
  std::filesystem::path folder;
};

/// Writes directed tests for a scenario into the folder NAME-tests in `out`, in the place of earlier ones.
GenerateResult generate(const CheckRequest& request, const std::filesystem::path& out);

}  // namespace taemu::driver
