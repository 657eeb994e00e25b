#pragma once

#include <cstdint>
#include <vector>

#include "model/semantics/dependencies.hpp"

// The hardware behind the random policy. docs/tester.md describes it, and golden vectors pin it.

namespace taemu {

/// SplitMix64's step: neighbouring inputs give unrelated outputs.
constexpr std::uint64_t mix(std::uint64_t x) {
  x += 0x9E3779B97F4A7C15U;
  x = (x ^ (x >> 30U)) * 0xBF58476D1CE4E5B9U;
  x = (x ^ (x >> 27U)) * 0x94D049BB133111EBU;
  return x ^ (x >> 31U);
}

/// One step of a process's generator, which is also the 64 bits that it draws: xorshift with 13, 7 and 17.
struct Draw {
  std::uint64_t bits = 0;

  /// The state of a process's generator after reset. It is never 0.
  static Draw first(std::uint64_t seed, ProcessId process);
  Draw next() const;

  /// An urged process is at the end of a time window, and so acts more readily.
  bool acts(bool urged) const { return mode() < (urged ? 6 : 3); }
  /// The ticks that a process which is not urged and does not act will wait; with 0 it passes one round.
  std::int64_t nap(std::int64_t patience) const;

  /// Each of these picks one of `count` things, from bits of its own.
  std::size_t edge(std::size_t count) const { return pick(3, count); }
  std::size_t listener(std::size_t count) const { return pick(23, count); }
  std::size_t listening_edge(std::size_t count) const { return pick(43, count); }

  bool operator==(const Draw&) const = default;

 private:
  std::uint64_t mode() const { return bits & 7U; }
  std::size_t pick(unsigned shift, std::size_t count) const {
    return ((bits >> shift) & 0xFFFFFU) * count >> 20U;
  }
};

/// What the random policy needs to know of a network.
class RandomPlan {
 public:
  RandomPlan(const Dependencies& dependencies, std::int64_t resolution);

  /// The longest nap in a location, in ticks: a power of two that outlasts the clock bounds around it.
  std::int64_t patience(ProcessId process, LocationId location) const { return patience_[process][location]; }
  /// The edge's target invariant, if the update leaves alone what it reads, so that it can end the window.
  ExprId closing_invariant(EdgeId edge) const { return closing_invariants_[edge]; }

 private:
  Table<ProcessId, Table<LocationId, std::int64_t>> patience_;
  Table<EdgeId, ExprId> closing_invariants_;
};

}  // namespace taemu
