#pragma once

#include <cstdint>
#include <vector>

#include "model/tester/plan.hpp"

namespace taemu::engines {

/// One word of an offer's read and write sets. An offer conflicts with earlier offers if it writes a bit that
/// they read or write, or reads a bit that they write.
struct Claim {
  std::int32_t word = 0;
  std::uint64_t reads = 0;
  std::uint64_t writes = 0;
};

/// The conflict rules as bits, one for each run of cells over which two owners can conflict.
struct ClaimMasks {
  explicit ClaimMasks(const Plan& plan);

  std::int32_t words = 0;
  /// Each edge's claims. A broadcast's sender includes those of all its possible listeners, whose own claims
  /// are then ignored.
  Table<EdgeId, std::vector<Claim>> of_edge;
};

/// Joins the claims on the same word.
std::vector<Claim> merged(std::vector<Claim> claims);

}  // namespace taemu::engines
