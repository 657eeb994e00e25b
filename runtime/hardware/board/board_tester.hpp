#pragma once

#include "model/hardware/lowering/lower.hpp"
#include "runtime/hardware/board/pinout.hpp"

namespace taemu::hardware {

/// A scenario's tester as a board holds it, as far as a host must know it.
struct BoardTester {
  /// The plan and the queries must outlive it. Throws Refusal.
  BoardTester(const LoweringInput& input, std::span<const DeviceSpec> devices);

  LoweringInput lowering_input;
  std::vector<TopPort> ports;
  /// With devices it has the conformance checker only if that must say when an input can be sent.
  Circuit circuit;
  std::vector<ProcessId> generators;
  /// Stands for all that decides what the board does at its pins, but for the seed and the length of the run.
  std::uint64_t identity = 0;

  /// What the generators hold at the start of a run.
  std::vector<std::uint64_t> first_draws(std::uint64_t seed) const;
  /// The circuit with the conformance checker. Throws Refusal if the pins do not fix the specifications'
  /// state.
  Circuit with_checker() const;
};

}  // namespace taemu::hardware
