#pragma once

#include <functional>
#include <string>
#include <vector>

namespace taemu::testing {

struct RandomNetwork {
  std::string xta;
  std::vector<std::string> queries;     // `E<>` and `A[]`
  std::vector<std::string> conditions;  // for deadlines
};

/// A small network that mixes the language's features. `pick(n)` gives a number below n; 0 is the plainest
/// choice.
RandomNetwork random_network(const std::function<int(int)>& pick);

/// Like `random_network`, but it mostly keeps running: its updates seldom fail, and it has no stopwatches.
RandomNetwork random_lively_network(const std::function<int(int)>& pick);

/// A smaller one in which whole ticks reach all that dense time does: no clock comparison is strict or
/// negated, no clock stops, and nothing fails.
RandomNetwork random_closed_network(const std::function<int(int)>& pick);

/// Broadcasts whose listeners choose among edges that invariants block, and whose updates may break.
RandomNetwork random_broadcasts(const std::function<int(int)>& pick);

/// Processes over two scalar sets. Most of these networks are symmetric, and most of their queries.
RandomNetwork random_symmetric_network(const std::function<int(int)>& pick);

/// One process that computes on every tick: all operators on all kinds of ranges, and functions with loops.
RandomNetwork random_program(const std::function<int(int)>& pick);

}  // namespace taemu::testing
