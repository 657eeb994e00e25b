#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "model/network/network.hpp"

namespace taemu {

/// When a stimulus writes a variable, in model time units.
struct WriteTimes {
  std::vector<std::int64_t> at;      // ascending, and not empty
  std::int64_t every = 0;            // if not 0, the one time in `at` repeats with this period
  std::optional<std::int64_t> last;  // none if it never ends

  bool has(std::int64_t time) const;
};

using StimulusWrites = std::map<std::pair<ProcessId, CellId>, WriteTimes>;

/// True if the two have a time in common.
bool coincide(const WriteTimes& a, const WriteTimes& b);

}  // namespace taemu
