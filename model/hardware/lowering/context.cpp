#include "model/hardware/lowering/context.hpp"

#include <map>

#include <fmt/format.h>

#include "model/network/errors.hpp"
#include "model/network/text.hpp"

namespace taemu::hardware {

LoweringContext::LoweringContext(const LoweringInput& wanted, Selections merged)
    : lowering_input(wanted),
      plan(wanted.plan),
      network(plan.network),
      selections(std::move(merged)),
      weights_(network.edges.size(), 1) {
  for (const auto& [first, selection] : selections) {
    for (std::int32_t i = 0; i < selection.count; ++i) weights_[first + i] = i == 0 ? selection.count : 0;
  }
  // A counter that stops past its last bound compares as a stamp does. The rounds keep their COMPARE stage.
  if (wanted.for_board)
    counters_.emplace(network, Settings{.resolution = plan.settings.resolution, .timers = Timers::narrow});
  Table<UnitId, Unit>& units = circuit().units;
  units.add({"tester", "The whole tester"});
  timebase = units.add({"timebase", "The divider, the stages of a round, and the count of ticks"});
  globals = units.add({"globals", "The model's global variables and clocks"});
  for (const Process& process : network.processes) {
    processes.add(units.add(
        {process.name, fmt::format("Process {} ({})", process.name, place_of(process.origin)), true}));
    name_edges(process);
  }
  arbiter = units.add({"arbiter", "Answers req with ack during FIRE, and raises the faults"});
  monitors = units.add({"monitors", "A sticky bit for each query"});
}

void LoweringContext::select(EdgeId first, NodeId index) {
  for (const auto& [literal, values] : selections.at(first).literals)
    selected[literal] = look_up(*this, values, index);
}

void LoweringContext::charge(ProcessId process, const std::string& detail) {
  const Process& automaton = network.processes[process];
  charge(fmt::format("the process {} ({})", automaton.name, place_of(automaton.origin)), detail);
}

NodeId LoweringContext::tap(Tap::Kind kind, std::int32_t index, NodeId node, std::string meaning) {
  circuit().taps.push_back({kind, index, node, std::move(meaning)});
  return node;
}

NodeId LoweringContext::tapped_register(Tap::Kind kind, std::int32_t index, Net net, Bounds within) {
  std::string meaning = net.meaning;
  return tap(kind, index, stored(std::move(net), within), std::move(meaning));
}

NodeId LoweringContext::tapped_wire(Tap::Kind kind, std::int32_t index, Net net, NodeId value) {
  std::string meaning = net.meaning;
  return tap(kind, index, wire(std::move(net), value), std::move(meaning));
}

NodeId LoweringContext::latch(Net net, NodeId when, NodeId value) {
  if (is_constant(value)) return value;
  const NodeId held = stored(std::move(net), one_bit);
  drive(held, {{when, value}});
  return held;
}

NodeId LoweringContext::delayed(const Net& net, NodeId value, std::int64_t cycles) {
  const Bounds within = hull(bounds(value), {net.reset, net.reset});
  for (std::int64_t stage = 1; stage <= cycles; ++stage) {
    Net own = net;
    own.name += fmt::format(" {}", stage);
    const NodeId next = stored(std::move(own), within);
    drive(next, {{one, value}});
    value = next;
  }
  return value;
}

void LoweringContext::name_edges(const Process& process) {
  const auto route = [&](const Edge& edge) {
    return network.source_of(edge).name + " to " + network.target_of(edge).name;
  };
  const auto values = [&](EdgeId id) { return weight(id) == 1 ? network.edges[id].selection : ""; };
  const auto plain = [&](EdgeId id) {
    const Edge& edge = network.edges[id];
    if (!edge.sync) return route(edge) + " " + values(id);
    return text_of(network, edge.sync->channel) + (edge.sync->sends ? " send" : " recv");
  };
  std::map<std::string, int> uses;
  for (const EdgeId id : process.edges) uses[plain(id)] += weight(id) > 0 ? 1 : 0;
  for (const EdgeId id : process.edges) {
    const Edge& edge = network.edges[id];
    const bool ambiguous = edge.sync && uses[plain(id)] > 1;
    edge_names_.add(ambiguous ? route(edge) + " " + values(id) + " " + plain(id) : plain(id));
  }
}

std::string LoweringContext::name_of(EdgeId edge, bool qualified) const {
  return (qualified ? network.processes[network.edges[edge].process].name + " " : "") + edge_names_[edge];
}

std::string LoweringContext::describe(EdgeId edge) const {
  const std::string others =
      weight(edge) > 1 ? fmt::format(" or one of the next {} values", weight(edge) - 1) : "";
  return fmt::format("{}{} ({})", text_of(plan.model, edge), others, place_of(network.edges[edge].origin));
}

std::string LoweringContext::place_of(Origin origin) const {
  if (!origin.file) return "no file";
  const std::string& path = network.files[origin.file];
  return fmt::format("{}:{}:{}", path.substr(path.rfind('/') + 1), origin.line, origin.column);
}

void LoweringContext::spend(std::int64_t steps, Origin origin) {
  steps_ += steps;
  if (steps_ > max_unrolled_steps) {
    throw Refusal(
        fmt::format("unrolling the model for hardware takes more than the limit of {} steps; does this "
                    "loop end?",
                    max_unrolled_steps),
        origin);
  }
  if (circuit().nodes.size() > max_nodes)
    throw Refusal(fmt::format("here the hardware grows past the limit of {} operations", max_nodes), origin);
}

void LoweringContext::count_candidate(EdgeId edge) {
  const Origin origin = network.edges[edge].origin;
  if (++candidates_ > max_candidates) {
    throw Refusal(fmt::format("with {}, the hardware would have to try more than the limit of {} candidates",
                              text_of(network, edge), max_candidates),
                  origin);
  }
  spend(0, origin);
}

}  // namespace taemu::hardware
