#include "model/hardware/lowering/storage.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "model/network/text.hpp"

namespace taemu::hardware {

Storage::Storage(LoweringContext& context, const Timebase& timebase)
    : context_(context), network_(context.network), timebase_(timebase), slots_(network_.cells.size()) {
  const auto add = [&](CellId cell, Net net, Bounds bounds) {
    context.spend(0, network_.symbols[network_.cells[cell].symbol].origin);
    charge(cell);
    slots_[cell].held = context.tapped_register(Tap::Kind::cell, cell.index, std::move(net), bounds);
  };
  for (const ProcessId id : network_.processes.ids()) {
    const Process& process = network_.processes[id];
    Net net{context.processes[id], "location", "the location of " + process.name};
    net.reset = network_.initial_location(process).index;
    for (const Location& location : process.locations) net.values.push_back(location.name);
    add(process.location, std::move(net), {0, process.locations.next().index - 1});
  }
  for (const CellId cell : network_.cells.ids()) {
    const std::int64_t initial = network_.cells[cell].initial;
    // The conformance checker counts its own clocks, in cycles.
    const ProcessId owner = network_.symbols[network_.cells[cell].symbol].owner;
    if (network_.is_clock(cell) && owner && !context.plan.settings.wiring.is_environment(owner)) continue;
    if (network_.is_variable(cell)) {
      Net net = net_of(cell, "", "variable");
      net.reset = initial;
      const Range values = network_.values_of(cell);
      add(cell, std::move(net), {values.low, values.high});
    } else if (const std::optional<std::int64_t> saturation = context.saturation(cell)) {
      Net net = net_of(cell, "", "clock");
      net.meaning += fmt::format(", in ticks up to {}", *saturation);
      net.reset = std::min(initial * context.plan.settings.resolution, *saturation);
      add(cell, std::move(net), {0, *saturation});
    } else if (network_.is_clock(cell)) {
      charge(cell);
      add_stamp(cell);
    }
  }
}

void Storage::charge(CellId cell) {
  const Symbol& symbol = network_.symbols[network_.cells[cell].symbol];
  if (!network_.is_variable(cell) && !network_.is_clock(cell)) return context_.charge("the locations");
  const std::string what = fmt::format("the {} {} ({})", network_.is_clock(cell) ? "clock" : "variable",
                                       symbol.name, context_.place_of(symbol.origin));
  symbol.owner ? context_.charge(symbol.owner, what) : context_.charge(what);
}

Net Storage::net_of(CellId cell, std::string_view suffix, std::string_view what) const {
  const Symbol& symbol = network_.symbols[network_.cells[cell].symbol];
  return {symbol.owner ? context_.processes[symbol.owner] : context_.globals,
          local_name_of(network_, cell).append(suffix),
          fmt::format("{} {} ({})", what, name_of(network_, cell), context_.place_of(symbol.origin))};
}

void Storage::add_stamp(CellId clock) {
  Slot& slot = slots_[clock];
  Net net = net_of(clock, " stamp", "the stamp of clock");
  net.reset = -network_.cells[clock].initial * context_.plan.settings.resolution;
  slot.stamp = context_.tapped_register(Tap::Kind::stamp, clock.index, std::move(net), any_word);
  slot.elapsed = context_.wire({{}, name_of(network_, clock) + " ticks", "clock " + name_of(network_, clock)},
                               context_.apply(Op::subtract, timebase_.now, slot.stamp));
}

NodeId Storage::value(CellId cell) {
  const Slot& slot = slots_[cell];
  if (slot.held) return slot.held;
  return slot.elapsed ? slot.elapsed : context_.constant(network_.cells[cell].initial);
}

NodeId Storage::true_value(CellId clock) {
  if (!slots_[clock].stamp) add_stamp(clock);
  return slots_[clock].elapsed;
}

NodeId Storage::is_in(ProcessId process, LocationId location) {
  return context_.equal(value(network_.processes[process].location), location.index);
}

void Storage::stop(CellId clock, NodeId when) {
  slots_[clock].stopped = context_.either(slots_[clock].stopped, when);
}

Write Storage::written(CellId cell) {
  Writes all;
  for (const Arm& arm : slots_[cell].writes) add_write(context_, all, cell, {arm.when, arm.value});
  return all.empty() ? Write{LoweringContext::zero, LoweringContext::zero} : all.at(cell);
}

void Storage::connect() {
  for (const CellId cell : network_.cells.ids()) {
    Slot& slot = slots_[cell];
    if (!slot.held && !slot.stamp) continue;
    charge(cell);
    std::reverse(slot.writes.begin(), slot.writes.end());
    // Neighbours that write the same value share an arm.
    std::vector<Arm> arms;
    for (auto first = slot.writes.begin(); first != slot.writes.end();) {
      std::vector<NodeId> whens;
      const NodeId value = first->value;
      for (; first != slot.writes.end() && first->value == value; ++first) whens.push_back(first->when);
      arms.push_back({context_.any(std::move(whens)), value});
    }
    slot.writes = std::move(arms);

    if (slot.stamp) connect_stamp(slot);
    if (const std::optional<std::int64_t> saturation = context_.saturation(cell)) {
      connect_counter(slot, *saturation);
    } else if (slot.held) {
      context_.drive(slot.held, slot.writes);
    }
  }
}

void Storage::connect_counter(const Slot& slot, std::int64_t saturation) {
  std::vector<Arm> arms = slot.writes;
  for (Arm& arm : arms)
    arm.value =
        context_.choose(context_.less(arm.value, saturation), arm.value, context_.constant(saturation));
  const NodeId counts = context_.unless(context_.unless(timebase_.tick_ends, slot.stopped),
                                        context_.equal(slot.held, saturation));
  arms.push_back({counts, context_.plus(slot.held, 1)});
  context_.drive(slot.held, arms);
}

void Storage::connect_stamp(const Slot& slot) {
  std::vector<Arm> arms = slot.writes;
  for (Arm& arm : arms) arm.value = context_.apply(Op::subtract, timebase_.now, arm.value);
  arms.push_back({context_.both(timebase_.tick_ends, slot.stopped), context_.plus(slot.stamp, 1)});
  context_.drive(slot.stamp, arms);
}

}  // namespace taemu::hardware
