#pragma once

#include <vector>

#include "model/network/network.hpp"
#include "model/network/query.hpp"

namespace taemu::symbolic {

/// The scalar sets whose members the network's transitions never tell apart, in ascending order. Its initial
/// state may.
std::vector<ScalarSetId> symmetric_sets(const Network& network);

/// Those of these sets whose members the query does not tell apart either.
std::vector<ScalarSetId> symmetric_sets(const Network& network, const Query& query,
                                        std::vector<ScalarSetId> sets);

}  // namespace taemu::symbolic
