#pragma once

#include <span>

#include "model/hardware/circuit/circuit.hpp"
#include "model/network/query.hpp"

namespace taemu {
struct Plan;
}  // namespace taemu

namespace taemu::hardware {

/// The inputs from which the exported tester is built.
struct LoweringInput {
  const Plan& plan;  // with a checker, no device in it may have a latency
  std::span<const Query> queries;
  std::int64_t divider = 50;  // cycles in a tick; enough for two rounds
  std::uint64_t seed = 1;
  bool readback = true;
  /// The tester of a board keeps only what its ports show, and has counters for wide timers. The top around
  /// it holds the generators: it gives `draw_N` for process N, and takes the next on `steps_N`. `seen_N` is
  /// the output of a device on port N, at the end of its synchroniser. `met_N` rises once deadline N has had
  /// a response.
  bool for_board = false;
  bool has_checker = true;  // without one, a host must judge the devices, and no input may be binary
};

/// Builds and optimises the circuit of the tester in docs/tester.md. Throws Refusal, with its place, for a
/// loop that has no bound, for a model that is past a limit, and for a specification whose state the pins do
/// not determine.
Circuit build_circuit(const LoweringInput& lowering_input);

/// A checksum of the taps that are constant. The export leaves those out, so its heading has this instead.
std::string checksum_of_constants(const Circuit& circuit);

}  // namespace taemu::hardware
