#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "model/symbolic/dbm/budget.hpp"
#include "model/tester/test_script.hpp"
#include "runtime/driver/load/load.hpp"

namespace taemu::driver {

/// What a directed test has of its own. The rest comes from the scenario that it was made for.
struct TestFile {
  std::vector<std::string> comments;
  const TestScript& script;
  const Table<ProcessId, Policy>& policies;
  std::int64_t ticks = 0;
  std::int64_t divider = 0;
  std::optional<std::uint64_t> seed;
  std::optional<Fault::Kind> expected_fault;
};

/// The test as a scenario that is to lie at `path`, with a checksum. The request's options become its keys.
std::string test_text(const std::filesystem::path& path, const TestFile& test, const Sources& sources,
                      const LoadedScenario& loaded, const Request& request);

/// Reads a scenario whose environment a script can move, without its reference verdicts. Throws BadInput for
/// a recording.
UnwiredScenario load_for_tests(Sources& sources, const Request& request, std::string_view command);

/// Announces a stage, and gives the limits of each of its many searches.
symbolic::Limits limits_for_tests(const CheckRequest& request, std::string_view stage);

}  // namespace taemu::driver
