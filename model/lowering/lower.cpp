#include "model/lowering/lower.hpp"

#include <fmt/format.h>

#include "model/circuit/passes.hpp"
#include "model/lowering/monitors.hpp"
#include "model/tester/register_map.hpp"

namespace taemu {
namespace hw {
namespace {

constexpr int address_width = 32;
constexpr int data_width = 64;

void add_readback(Draft& draft, Storage& storage, const std::vector<NodeId>& monitors) {
  const NodeId address = draft.input({Circuit::top, "addr", "selects a register of registers.json"},
                                     Bounds::of_bits(address_width));
  std::vector<Arm> arms;
  for (const MappedRegister& mapped : map_registers(draft.network, draft.blueprint.queries)) {
    const NodeId selected = draft.equal(address, std::ssize(arms));
    arms.push_back({selected, mapped.cell ? storage.value(mapped.cell) : monitors[mapped.query]});
  }
  draft.circuit().outputs.push_back({"rdata", data_width, {draft.choose(arms, Builder::zero)}});
}

std::vector<std::string> heading_of(const Draft& draft) {
  const Settings& settings = draft.plan.settings;
  std::string facts =
      fmt::format("A tick is {} cycles, and a time unit {} {}. The timers are {}.", draft.blueprint.divider,
                  settings.resolution, settings.resolution == 1 ? "tick" : "ticks",
                  settings.timers == Timers::wide ? "wide" : "narrow");
  if (draft.plan.random) facts += fmt::format(" The seed is {}.", draft.blueprint.seed);
  return {"A tester for a network of timed automata, written by taemu.", facts,
          "The reset is synchronous. Cycle 0 starts at the last rising edge of clk at which rst is high."};
}

Circuit lower(const Blueprint& blueprint) {
  Draft draft(blueprint);
  Timebase timebase(draft);
  Storage storage(draft, timebase);
  Processes processes(draft, timebase, storage);
  Generators generators(draft);
  const Candidacy candidacy = find_candidates(draft, storage, processes, generators);
  const Offering offering = make_offers(draft, storage, processes, candidacy, generators);
  const Grants grants = grant_offers(draft, timebase, storage, processes, candidacy, offering, generators);
  std::vector<NodeId> monitors = add_monitors(draft, timebase, storage, processes, grants);

  timebase.connect(grants.granting, grants.halted);
  processes.connect(grants.acks);
  generators.connect(timebase, grants.commits, grants.acks);
  storage.connect();

  Circuit& circuit = draft.circuit();
  if (blueprint.readback) add_readback(draft, storage, monitors);
  circuit.outputs.push_back({"fault", 0, {grants.faulted}});
  std::erase(monitors, NodeId());
  if (!monitors.empty()) circuit.outputs.push_back({"monitors", static_cast<int>(monitors.size()), monitors});
  circuit.heading = heading_of(draft);
  return std::move(circuit);
}

}  // namespace
}  // namespace hw

hw::Circuit build_circuit(const Blueprint& blueprint) {
  return remove_dead_code(share_subexpressions(propagate_constants(hw::lower(blueprint))));
}

}  // namespace taemu
