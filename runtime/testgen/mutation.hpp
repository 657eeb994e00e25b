#pragma once

#include <memory>
#include <string>
#include <vector>

#include "runtime/engines/emulator.hpp"
#include "runtime/testgen/failure.hpp"
#include "runtime/testgen/mutants.hpp"

namespace taemu::testgen {

/// What became of a mutant.
struct MutantResult {
  enum class Status : std::uint8_t { killed, harmless, survived };

  std::string text;
  std::string place;
  Status status = Status::survived;
};

/// How good a suite is.
struct MutationScore {
  std::vector<MutantResult> mutants;
  std::int64_t runs = 0;
  std::int64_t failing_runs = 0;  // with the specification itself as the device
  std::string first_failure;
  std::int64_t transitions = 0;          // of all runs, each at the timing that gives the most
  std::int64_t transitions_to_kill = 0;  // the same, up to the last run that killed a mutant
};

/// Runs each mutant of a specification as the device in the runs of a suite, at each extreme timing.
class Mutation {
 public:
  /// The subject's parts must outlive it. Throws Refusal.
  Mutation(const Subject& subject, const symbolic::Limits& limits);

  /// Makes one run of a scenario with the subject's model and devices.
  void add_run(const std::string& name, engines::Emulator& emulator, engines::RunOptions options,
               std::span<const Requirement> requirements, std::optional<Fault::Kind> expected_fault);
  /// Has the checker sort the mutants that are left.
  MutationScore finish();

 private:
  ClosedModel model_;
  SpecificationDevices right_;
  std::vector<Mutant> mutants_;
  std::vector<std::unique_ptr<SpecificationDevices>> alive_;  // for each mutant; null once it is killed
  MutationScore score_;
};

}  // namespace taemu::testgen
