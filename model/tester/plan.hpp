#pragma once

#include <optional>

#include "model/network/id_set.hpp"
#include "model/semantics/dependencies.hpp"
#include "model/tester/conflicts.hpp"
#include "model/tester/random.hpp"
#include "model/tester/settings.hpp"
#include "model/tester/timers.hpp"

namespace taemu {

/// All that is fixed about a network's tester before it runs. Every engine works from it.
struct Plan {
  Plan(const Network& whole, Settings chosen);
  Plan(const Plan&) = delete;
  Plan& operator=(const Plan&) = delete;

  const Network& network;
  Settings settings;
  Dependencies dependencies;
  TimerPlan timers;
  ConflictPlan conflicts;
  Table<ProcessId, Footprint::Cells> request_reads;  // what its comparators and requests depend on
  Readers<ProcessId> request_readers;                // the same, by cell
  std::optional<RandomPlan> random;                  // if any process has that policy
  IdSet<EdgeId> fallible;                            // its update, or an invariant afterwards, may fail
  bool all_eager = true;
};

}  // namespace taemu
