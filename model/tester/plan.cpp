#include "model/tester/plan.hpp"

namespace taemu {

Plan::Plan(const Network& whole, Settings chosen)
    : network(whole),
      settings(std::move(chosen)),
      dependencies(whole),
      timers(whole, settings),
      conflicts(dependencies),
      request_readers(whole) {
  for (const ProcessId id : network.processes.ids()) {
    Footprint footprint = dependencies.invariants[id];
    footprint.reads.push_back(only(network.processes[id].location));
    for (const EdgeId edge_id : network.processes[id].edges) {
      const Edge& edge = network.edges[edge_id];
      dependencies.footprints.add(footprint, edge.guard);
      if (edge.sync) dependencies.footprints.add(footprint, edge.sync->channel);
    }
    footprint.tidy();
    request_readers.add(id, footprint.reads);
    request_reads.add(std::move(footprint.reads));

    all_eager &= settings.policies[id] == Policy::eager;
    if (settings.policies[id] == Policy::random && !random) random.emplace(dependencies, settings.resolution);
  }
}

}  // namespace taemu
