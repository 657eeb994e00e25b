#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "model/network/time.hpp"

namespace taemu {

/// Turns the edges of the base clock into a VCD's time stamps.
class Timescale {
 public:
  /// The coarsest one in which half a cycle is a whole number of units, or else at least a thousand.
  /// Nothing if femtoseconds are too coarse.
  static std::optional<Timescale> of(std::int64_t frequency);

  /// Such as "10 ns".
  std::string text() const;
  /// The 1, 10 or 100 of the text. GTKWave multiplies every stamp by it.
  std::int64_t multiplier() const;
  /// The last cycle whose start fits in 64 bits, also after that multiplication.
  Cycle last_cycle() const;

  /// Each stamp is rounded on its own, so none drifts.
  std::int64_t rise(Cycle cycle) const { return stamp(2 * cycle.count); }
  std::int64_t fall(Cycle cycle) const { return stamp(2 * cycle.count + 1); }

 private:
  Timescale(int digits, std::int64_t units_per_second, std::int64_t edges_per_second);

  std::int64_t stamp(std::int64_t edge) const;

  int digits_;  // a unit is 10^-digits seconds
  std::int64_t edges_per_second_;
  std::int64_t whole_;  // half a cycle is whole_ + remainder_ / edges_per_second_ units
  std::int64_t remainder_;
};

}  // namespace taemu
