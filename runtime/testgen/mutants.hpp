#pragma once

#include <string>
#include <vector>

#include "runtime/testgen/failure.hpp"
#include "runtime/testgen/specification_device.hpp"

namespace taemu::testgen {

/// A small fault in a specification.
struct Mutant {
  enum class Kind : std::uint8_t { guard, invariant, reset, target, lost_output, doubled_output };

  Kind kind{};
  ProcessId process;
  LocationId location;        // of the invariant, or the source of the edges
  std::vector<EdgeId> edges;  // all that one written edge stands for
  /// The comparisons whose bound moves, or the resets that are dropped: one for each edge.
  std::vector<ExprId> expressions;
  std::int32_t by = 0;
  LocationId target;
  std::string text;
  Origin origin;

  /// The network with this fault in it, unless the fault is in `quirks`.
  Network apply(Network network) const;
  Quirks quirks() const;
};

/// Every bound one more and one less, every reset dropped, every edge with another target, and every output
/// lost and doubled.
std::vector<Mutant> list_mutants(const ClosedModel& model);

bool has_fault(const RunResult& result, Fault::Kind kind);

/// True if a mutant's run lacks the expected fault, or has a failure that is like none of the `known` ones.
bool fails_otherwise(const RunResult& result, std::span<const Failure> known,
                     std::span<const Requirement> requirements, std::optional<Fault::Kind> expected_fault);

/// A predicate that is true in every state of the closed model in which the mutant may first do what its
/// specification does not allow.
ExprId divergence(ClosedModel& model, const Mutant& mutant);

}  // namespace taemu::testgen
