#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "model/network/time.hpp"

// What the commands for directed tests report.

namespace taemu {

/// The suite that `generate` wrote.
struct GenerateReport {
  struct Test {
    std::string file;
    std::int64_t transitions = 0;
    std::vector<std::string> aims;  // the goals that it was made for
  };
  struct Goal {
    std::string_view kind;
    std::string text;
    std::string place;
    std::string_view status;
    bool is_offered = false;  // a test meets it at some timing of the device
    std::string reason;       // why it is unknown
  };

  std::string folder;
  std::vector<Test> tests;
  std::vector<Goal> goals;
};

/// The score that `mutate` gave a suite.
struct MutateReport {
  struct Mutant {
    std::string text;
    std::string place;
    std::string_view status;
  };

  std::vector<std::string> files;
  std::vector<Mutant> mutants;
  std::int64_t killed = 0;
  std::int64_t harmless = 0;
  std::int64_t survived = 0;
  std::int64_t runs = 0;
  std::int64_t failing_runs = 0;  // with no fault in the device
  std::string first_failure;
  std::int64_t transitions = 0;
  std::int64_t transitions_to_kill = 0;
};

/// A short test that was written for a run that fails.
struct ShrinkReport {
  std::string file;
  std::string failure;
  std::uint64_t seed = 0;
  std::int64_t steps_before = 0;
  Tick tick_before;
  std::int64_t steps = 0;
  Tick tick;
  std::int64_t trials = 0;
  bool is_minimal = false;
};

}  // namespace taemu
