#pragma once

#include <bitset>
#include <cstdint>
#include <vector>

#include "model/symbolic/dbm/budget.hpp"

namespace taemu::symbolic {

/// A set of clocks. One with a higher number is in no set, and so bounds no cycle.
using ClockSet = std::bitset<64>;

/// A transition between two numbered vertices, with what it says of time.
struct Arc {
  std::uint32_t source = 0;
  std::uint32_t target = 0;
  ClockSet bounds;          // the clocks that have an upper bound in the source, run there, and are not set
  bool takes_time = false;  // a time unit passes between any two times that it is taken
};

/// Finds the disjoint sets of vertices in one of which every endless path must at last stay.
///
/// They are the strongly connected components, less what timing forbids: while one clock bounds every arc of
/// a component, time is finite there, so the arcs that take time cannot recur.
std::vector<std::vector<std::uint32_t>> cyclic_components(std::size_t vertices, std::vector<Arc> arcs,
                                                          Budget& budget);

}  // namespace taemu::symbolic
