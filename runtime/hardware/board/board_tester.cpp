#include "runtime/hardware/board/board_tester.hpp"

#include <fmt/format.h>

#include "model/network/errors.hpp"

namespace taemu::hardware {
namespace {

/// Leaves out the names and places, so that a comment in the model needs no new bitstream.
std::uint64_t identity_of(const Circuit& circuit, std::span<const TopPort> ports) {
  std::uint64_t sum = 0;
  const auto add = [&](std::int64_t value) { sum = mix(sum + static_cast<std::uint64_t>(value)); };
  const auto add_text = [&](const std::string& text) {
    for (const char letter : text + '\0') add(static_cast<unsigned char>(letter));
  };
  for (const Node& node : circuit.nodes) {
    for (const NodeId operand : node.operands) add(operand.index);
    for (const std::int64_t part : {static_cast<std::int64_t>(node.op), node.bounds.low, node.bounds.high})
      add(part);
    add(node.has_net() ? circuit.nets[node.net()].reset : node.value);
    if (node.op == Op::stored) add(circuit.nets[node.net()].next.index);
    if (node.op == Op::input) add_text(circuit.nets[node.net()].name);
  }
  for (const Output& output : circuit.outputs) {
    add_text(output.name);
    for (const NodeId part : output.parts) add(part.index);
  }
  for (const TopPort& port : ports) {
    add_text(port.name);
    add(port.pulls_up ? 1 : 0);
    for (const Snippet& pin : port.header) add_text(pin.text);
  }
  return sum;
}

}  // namespace

BoardTester::BoardTester(const LoweringInput& input, std::span<const DeviceSpec> devices)
    : lowering_input{input.plan,           input.queries,      input.divider,
                     input.seed,           /*readback=*/false, /*for_board=*/true,
                     /*has_checker=*/false},
      ports(top_ports(input.plan, devices)),
      circuit(build_circuit(lowering_input)) {
  if (!input.plan.settings.wiring.proxies.empty()) {
    try {
      circuit = with_checker();
    } catch (const Refusal& refusal) {
      throw Refusal(
          fmt::format("{}. A board must follow this specification by itself, to know when it can send on a "
                      "binary channel; if the inputs are broadcasts or variables, the host can",
                      refusal.what()),
          refusal.origin);
    }
    lowering_input.has_checker = true;
  }
  for (const ProcessId id : input.plan.network.processes.ids()) {
    if (std::ranges::count(circuit.outputs, fmt::format("steps_{}", id.index), &Output::name) > 0)
      generators.push_back(id);
  }
  identity = identity_of(circuit, ports);
}

std::vector<std::uint64_t> BoardTester::first_draws(std::uint64_t seed) const {
  std::vector<std::uint64_t> draws;
  draws.reserve(generators.size());
  for (const ProcessId process : generators) draws.push_back(Draw::first(seed, process).next().bits);
  return draws;
}

Circuit BoardTester::with_checker() const {
  const Settings& settings = lowering_input.plan.settings;
  for (const Port& port : settings.ports) {
    if (settings.wiring.devices[port.device].latency == 0) continue;
    throw Refusal(fmt::format("the device of {} has a `latency`, so its pins do not fix its state",
                              lowering_input.plan.network.processes[port.process].name),
                  port.origin);
  }
  LoweringInput checking = lowering_input;
  checking.has_checker = true;
  return build_circuit(checking);
}

}  // namespace taemu::hardware
