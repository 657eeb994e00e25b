#include "model/hardware/lowering/ports.hpp"

#include <fmt/format.h>

#include "model/network/text.hpp"

namespace taemu::hardware {

Ports::Ports(LoweringContext& context)
    : context_(context),
      ports_(context.plan.settings.ports),
      delay_(context.plan.settings.output_delay()),
      values_(ports_.size()),
      aligned_(ports_.size()),
      granted_(ports_.size(), Builder::zero) {
  if (ports_.size() == 0) return;
  unit = context.circuit().units.add({"ports", "The pins of the devices, with their synchronisers"});
  for (const PortId id : ports_.ids()) {
    context.spend(delay_, ports_[id].origin);
    if (ports_[id].from_device) add_input_port(id);
  }
}

std::string Ports::meaning(PortId id) const {
  const Port& port = ports_[id];
  return fmt::format("{}, which {} pin {} of {}", name_of(context_.network, port.cell),
                     port.from_device ? "comes from" : "goes to", port.pin,
                     context_.network.processes[port.process].name);
}

Net Ports::net(PortId id, std::string_view suffix, std::string_view what) const {
  const std::string name = pin_name(context_.network, ports_[id]);
  return {
      unit, fmt::format("{} {}", name, suffix), fmt::format("{}: {}", name, what), {}, ports_[id].initial};
}

NodeId Ports::synchronised(PortId id, NodeId value) {
  return context_.delayed(net(id, "sync", "a register of its synchroniser"), value, ports_[id].sync);
}

void Ports::add_input_port(PortId id) {
  const Port& port = ports_[id];
  const NodeId bits = context_.input({Circuit::top, pin_name(context_.network, port), meaning(id)},
                                     Bounds::of_bits(port.width()));
  values_[id] = context_.tapped_wire(Tap::Kind::pin, id.index, net(id, "value", meaning(id)),
                                     context_.slice(bits, 0, {port.values.low, port.values.high}));
  NodeId seen = synchronised(id, values_[id]);
  if (context_.lowering_input.for_board)
    context_.circuit().outputs.push_back(
        {fmt::format("seen_{}", id.index), port.width() == 1 ? 0 : port.width(), {seen}});
  std::int64_t age = port.sync;
  if (port.is_event) {
    const NodeId length =
        context_.stored(net(id, "length", "for how many cycles it has been high"), {0, port.pulse});
    context_.drive(length, {{context_.invert(seen), Builder::zero},
                            {context_.less(length, port.pulse), context_.plus(length, 1)}});
    seen = context_.wire(net(id, "event", "its pulse is whole"),
                         context_.both(seen, context_.equal(length, port.pulse - 1)));
    age += port.pulse - 1;
  }
  aligned_[id] = context_.delayed(net(id, "aligned", "waits for the slowest output"), seen, delay_ - age);
}

void Ports::add_output_ports(Storage& storage, const Processes& processes,
                             const Table<EdgeId, NodeId>& acks) {
  for (const PortId id : ports_.ids()) {
    const Port& port = ports_[id];
    if (port.from_device) continue;
    if (port.source) {
      add_output_port(id, values_[port.source]);
      continue;
    }
    std::vector<NodeId> grants;
    for (const EdgeId edge : context_.network.edges.ids())
      grants.push_back(context_.both(acks[edge], processes.sends_on(edge, port.cell)));
    granted_[id] = port.proxy ? acks[port.proxy] : context_.any(std::move(grants));
    add_output_port(id, synchronised(id, port.is_event ? pulse(id) : storage.value(port.cell)));

    NodeId seen = values_[id];
    if (port.is_event)
      seen = context_.unless(seen, context_.delayed(net(id, "before", "its last value"), seen, 1));
    aligned_[id] = context_.delayed(net(id, "aligned", "waits for the slowest output"), seen, delay_);
  }
}

void Ports::add_output_port(PortId id, NodeId value) {
  const Port& port = ports_[id];
  values_[id] = context_.tapped_wire(Tap::Kind::pin, id.index, net(id, "value", meaning(id)), value);
  context_.circuit().outputs.push_back(
      {pin_name(context_.network, port), port.width() == 1 ? 0 : port.width(), {values_[id]}});
}

/// Builds the pulse of an event's pin. It comes straight from a register, so it has no glitches.
NodeId Ports::pulse(PortId id) {
  const std::int64_t length = ports_[id].pulse;
  const NodeId left = context_.stored(net(id, "left", "the cycles that its pulse has left"), {0, length - 1});
  const NodeId high = context_.stored(net(id, "pulse", "high while its pulse lasts"), one_bit);
  const NodeId lasts = context_.nonzero(left);
  context_.drive(left, {{granted_[id], context_.constant(length - 1)}, {lasts, context_.plus(left, -1)}});
  context_.drive(high, {{Builder::one, context_.either(granted_[id], lasts)}});
  return high;
}

}  // namespace taemu::hardware
