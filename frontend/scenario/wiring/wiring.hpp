#pragma once

#include <optional>
#include <vector>

#include "frontend/scenario/scenario.hpp"
#include "frontend/scenario/wiring/roles.hpp"
#include "frontend/source/diagnostic.hpp"

// Turns a scenario's stimuli and devices into parts of its network, so that the engines, the model checker
// and the export need few rules for them. Each process that is added gets its policy. These throw BadInput.

namespace taemu {

/// When a stimulus happens, in model time units, and to what.
struct StimulusSpan {
  std::int64_t first = 0;
  std::optional<std::int64_t> last;  // none if it never ends
  Diagnostic unused;                 // the warning for a run that ends before `first`
  std::vector<CellId> targets;       // of each of its events
};

/// Adds a process for each stimulus, and returns the span of time that each covers.
std::vector<StimulusSpan> wire_stimuli(const Sources& sources, const Scenario& scenario, Network& network,
                                       Settings& settings);

/// Adds the ports, the roles, and the processes that stand in for the devices. With a recording, `recorded`
/// holds the queries: then no process is added, and the queries must not need the environment.
void wire_devices(const Sources& sources, const Scenario& scenario,
                  const std::optional<std::vector<Query>>& recorded, Network& network, Settings& settings);

/// Finds, for each process, why it would belong to the environment of the scenario's devices.
Table<ProcessId, NoObserver> find_roles(const Sources& sources, const Scenario& scenario, Network network,
                                        Settings settings);

}  // namespace taemu
