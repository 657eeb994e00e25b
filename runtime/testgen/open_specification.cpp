#include "runtime/testgen/open_specification.hpp"

#include <algorithm>

#include "frontend/scenario/wiring/network_editor.hpp"
#include "model/network/operands.hpp"

namespace taemu::testgen {

OpenSpecification::OpenSpecification(const Network& whole, Settings settings, DeviceId id)
    : device(id), processes(settings.wiring.devices[id].processes) {
  network = with_only(whole, [&](ProcessId process) { return std::ranges::count(processes, process) > 0; });
  const Sources no_files;
  NetworkEditor editor(no_files, network, settings);
  pins = editor.add_process("Pins", "wired");
  pulsed = editor.add_variable(pins, "pulsed", {-1, settings.ports.next().index}, -1);
  std::vector<Edge> edges;
  Footprint::Cells levels;
  for (const PortId port : settings.ports.ids()) {
    const Port& pin = settings.ports[port];
    if (pin.device != id || pin.is_drive) continue;
    ports.push_back(port);
    if (!pin.is_event) levels.push_back(only(pin.cell));
    if (!pin.is_event || (pin.from_device && is_heard(pin.cell))) continue;
    edges.push_back({.source = LocationId(0),
                     .target = LocationId(0),
                     .guard = pin.from_device
                                  ? ExprId{}
                                  : editor.compare(editor.load(pulsed), BinaryOp::equal, port.index),
                     .sync = Sync{network.place_of(pin.cell), !pin.from_device}});
  }
  network.complete(pins, LocationId(0), std::move(edges));
  std::ranges::sort(levels);
  defer_invariants(levels);
  dependencies.emplace(network);
}

bool OpenSpecification::is_heard(CellId channel) const {
  return std::ranges::any_of(network.edges, [&](const Edge& edge) {
    return edge.listens() && edge.sync->channel.symbol == network.cells[channel].symbol;
  });
}

void OpenSpecification::defer_invariants(const Footprint::Cells& levels) {
  const Footprints footprints(network);
  for (const ProcessId process : processes) {
    for (const LocationId location : network.processes[process].locations.ids()) {
      ExprId& invariant = network.processes[process].locations[location].invariant;
      for (const ExprId conjunct :
           operands_of(network, std::exchange(invariant, {}), BinaryOp::logical_and)) {
        Footprint footprint;
        footprints.add(footprint, conjunct);
        footprint.tidy();
        if (overlap(footprint.reads, levels)) {
          pin_invariants[{process, location}].push_back(conjunct);
        } else {
          invariant = invariant
                          ? network.expressions.add({Binary{BinaryOp::logical_and, invariant, conjunct}})
                          : conjunct;
        }
      }
    }
  }
}

}  // namespace taemu::testgen
