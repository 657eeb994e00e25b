#pragma once

#include <map>
#include <optional>
#include <vector>

#include "model/semantics/dependencies.hpp"
#include "model/tester/settings.hpp"

namespace taemu::testgen {

/// One device's specification as a network of its own, with a process that stands for its pins.
struct OpenSpecification {
  OpenSpecification(const Network& whole, Settings settings, DeviceId id);

  DeviceId device;
  std::vector<ProcessId> processes;
  std::vector<PortId> ports;
  Network network;
  ProcessId pins;
  CellId pulsed;  // the input port on which `pins` is to send
  /// The conjuncts of invariants that read a pin. They block no edge, so the network lacks them.
  std::map<std::pair<ProcessId, LocationId>, std::vector<ExprId>> pin_invariants;
  std::optional<Dependencies> dependencies;

 private:
  bool is_heard(CellId channel) const;
  void defer_invariants(const Footprint::Cells& levels);
};

}  // namespace taemu::testgen
