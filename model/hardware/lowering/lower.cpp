#include "model/hardware/lowering/lower.hpp"

#include <map>
#include <string_view>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "model/hardware/circuit/passes.hpp"
#include "model/hardware/lowering/checker/checker.hpp"
#include "model/hardware/lowering/monitors.hpp"
#include "model/hardware/lowering/output_queue.hpp"
#include "model/network/errors.hpp"
#include "model/tester/register_map.hpp"

namespace taemu::hardware {
namespace {

constexpr int address_width = 32;
constexpr int data_width = 64;

void add_readback(LoweringContext& context, Storage& storage, const std::vector<NodeId>& monitors) {
  const NodeId address = context.input({Circuit::top, "addr", "selects a register of registers.json"},
                                       Bounds::of_bits(address_width));
  std::vector<Arm> arms;
  for (const MappedRegister& mapped :
       map_registers(context.network, context.plan.settings.wiring, context.lowering_input.queries)) {
    const NodeId selected = context.equal(address, std::ssize(arms));
    arms.push_back({selected, mapped.cell ? storage.value(mapped.cell) : monitors[mapped.query]});
  }
  context.circuit().outputs.push_back({"rdata", data_width, {context.choose(arms, Builder::zero)}});
}

std::string_view heading_name(Policy policy) {
  switch (policy) {
    case Policy::eager: return "eager";
    case Policy::lazy: return "lazy";
    case Policy::random: return "random";
    case Policy::driven: break;
  }
  return "that of a device or a stimulus";
}

std::string policies_of(const Plan& plan) {
  std::map<Policy, std::vector<std::string>> processes;
  for (const ProcessId process : plan.network.processes.ids())
    processes[plan.settings.policies[process]].push_back(plan.network.processes[process].name);
  std::string text;
  for (const auto& [policy, members] : processes) {
    text += fmt::format(" The policy is {}", heading_name(policy));
    text += processes.size() == 1 ? "." : fmt::format(" for {}.", fmt::join(members, ", "));
  }
  return text;
}

std::vector<std::string> heading_of(const LoweringContext& context) {
  const Settings& settings = context.plan.settings;
  std::string facts = fmt::format("A tick is {} cycles, and a time unit {} {}. The timers are {}.",
                                  context.lowering_input.divider, settings.resolution,
                                  settings.resolution == 1 ? "tick" : "ticks",
                                  settings.timers == Timers::wide ? "wide" : "narrow");
  facts += policies_of(context.plan);
  if (context.plan.random && !context.lowering_input.for_board)
    facts += fmt::format(" The seed is {}.", context.lowering_input.seed);
  return {"A tester for a network of timed automata, written by taemu.", facts,
          "The reset is synchronous. Cycle 0 starts at the last rising edge of clk at which rst is high."};
}

/// The selections whose edges are all enabled together, whatever their values do to the invariants.
Selections mergeable_selections(const LoweringInput& lowering_input) {
  Selections selections = find_selections(lowering_input.plan.network);
  if (selections.empty()) return selections;
  LoweringContext context(lowering_input, selections);
  std::map<NodeId, EdgeId> values;
  Circuit& trial = context.circuit();
  try {
    const Timebase timebase(context);
    Storage storage(context, timebase);
    Processes processes(context, timebase, storage);
    Generators generators(context);
    for (const auto& [first, selection] : selections) {
      const NodeId value = context.input({Circuit::top}, {0, selection.count - 1});
      context.select(first, value);
      values[value] = first;
    }
    const CandidateSet found = find_candidates(context, storage, processes, generators);
    IdSet<NodeId> deciding(trial.nodes.size());
    for (const std::vector<Candidate>& candidates : found.by_owner_edge) {
      for (const Candidate& candidate : candidates) deciding.insert(candidate.enabled);
    }
    for (NodeId id(trial.nodes.next().index - 1); id.index > 0; id = NodeId(id.index - 1)) {
      if (!deciding.contains(id)) continue;
      for (const NodeId operand : trial.nodes[id].operands) {
        if (operand) deciding.insert(operand);
      }
      if (values.contains(id)) selections.erase(values.at(id));
    }
  } catch (const Refusal&) {
    // A loop may end for each value, and still have no bound for a value that is not known.
    selections.clear();
  }
  return selections;
}

/// Lets cosim see which edge of each selection is granted.
void tap_selections(LoweringContext& context, const std::map<EdgeId, NodeId>& values, const Grants& grants) {
  for (const auto& [first, selection] : context.selections) {
    const NodeId value = values.contains(first) ? values.at(first) : Builder::zero;
    context.tapped_wire(Tap::Kind::selection, first.index,
                        {context.arbiter, context.name_of(first, true) + " granted value",
                         "which value is granted, from 0, in " + context.describe(first)},
                        context.choose(grants.acks[first], value, Builder::zero));
    context.circuit().taps.back().count = selection.count;
  }
}

Circuit lower(const LoweringInput& lowering_input) {
  LoweringContext context(lowering_input, mergeable_selections(lowering_input));
  context.charge("the timebase");
  Timebase timebase(context);
  Storage storage(context, timebase);
  Processes processes(context, timebase, storage);
  Generators generators(context);
  const std::map<EdgeId, NodeId> values = draw_selections(context, processes, generators);
  const CandidateSet candidate_set = find_candidates(context, storage, processes, generators);
  OfferSet offer_set = make_offers(context, storage, processes, candidate_set, generators);
  context.charge("the ports");
  Ports ports(context);
  OutputQueue queue(context, ports);
  context.charge("the arbiter");
  DeviceRules rules(context, storage, processes);
  rules.admit(offer_set.owners);
  const Grants grants = grant_offers(context, timebase, storage, processes, candidate_set, offer_set,
                                     generators, rules, queue.overflows);
  tap_selections(context, values, grants);
  const bool has_devices = lowering_input.plan.environment.has_value();
  Verdicts verdicts{grants.faulted};
  context.charge("the monitors of the queries");
  if (!has_devices) verdicts.monitors = add_monitors(context, timebase, storage, processes, grants);

  context.charge("the timebase");
  timebase.connect(grants.granting, grants.halted);
  processes.connect(grants.acks);
  generators.connect(timebase, grants.commits, grants.acks);
  context.charge("the ports");
  rules.connect(grants.commits, grants.granting, grants.acks);
  ports.add_output_ports(storage, processes, grants.acks);
  if (has_devices) {
    const NodeId starts_round = context.either(timebase.tick_ends, grants.granting);
    context.charge("the queue of outputs");
    queue.connect(timebase, storage, starts_round, grants.refuses);
    context.charge("the conformance checker");
    if (lowering_input.has_checker)
      verdicts = add_checker(
          {context, storage, processes, candidate_set, offer_set, grants, ports, starts_round, queue.age});
  }
  storage.connect();
  std::vector<NodeId>& monitors = verdicts.monitors;

  Circuit& circuit = context.circuit();
  if (lowering_input.readback) add_readback(context, storage, monitors);
  circuit.outputs.push_back({"fault", 0, {verdicts.fault}});
  std::erase(monitors, NodeId());
  if (!monitors.empty()) circuit.outputs.push_back({"monitors", static_cast<int>(monitors.size()), monitors});
  circuit.heading = heading_of(context);
  if (lowering_input.for_board) circuit.taps.clear();
  return std::move(circuit);
}

}  // namespace

Circuit build_circuit(const LoweringInput& lowering_input) {
  Circuit circuit = remove_dead_code(share_subexpressions(propagate_constants(lower(lowering_input))));
  if (lowering_input.for_board) return circuit;
  circuit.heading.push_back(fmt::format("Signals that never change are left out. Their checksum is {}.",
                                        checksum_of_constants(circuit)));
  return circuit;
}

std::string checksum_of_constants(const Circuit& circuit) {
  std::uint64_t sum = 0;
  for (const Tap& tap : circuit.taps) {
    if (!circuit.is_constant(tap.node)) continue;
    for (const std::int64_t part :
         {static_cast<std::int64_t>(tap.kind), std::int64_t{tap.index}, circuit.nodes[tap.node].value}) {
      sum = mix(sum + static_cast<std::uint64_t>(part));
    }
  }
  return fmt::format("{:016x}", sum);
}

}  // namespace taemu::hardware
