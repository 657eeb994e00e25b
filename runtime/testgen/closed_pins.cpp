// What a device's pins change in the closed model.

#include <algorithm>

#include "model/network/operands.hpp"
#include "runtime/testgen/closed_model.hpp"

namespace taemu::testgen {

void ClosedModel::add_pins() {
  const Settings& settings = subject.settings;
  Footprint::Cells ignored;
  for (const Port& port : settings.ports) {
    const bool is_driven = port.line && !settings.wiring.lines[port.line].drives.empty();
    if (is_free(dependencies, port)) {
      free_.push_back(only(port.cell));
      (is_driven ? inputs_ : ignored).push_back(only(port.cell));
    } else if (!port.from_device && !port.is_event) {
      inputs_.push_back(only(port.cell));
    }
  }
  for (Footprint::Cells* cells : {&free_, &inputs_, &ignored}) std::ranges::sort(*cells);

  for (Edge& edge : network.edges) {
    // A listener of a broadcast must take an edge whose guard holds, so a wider guard also loses runs.
    is_exact_ &= !reads(dependencies, edge.update, ignored) &&
                 !(edge.listens() && network.is_broadcast(edge) && reads(dependencies, edge.guard, ignored));
    relax(edge.guard, ignored);
  }
  for (const ProcessId id : network.processes.ids()) {
    for (Location& location : network.processes[id].locations) {
      relax(location.invariant, ignored);
      if (subject.specifies(id)) relax(location.invariant, inputs_);
    }
  }

  // A free line follows the environment's drive. That lacks the runs in which a device drives it too.
  for (const Line& line : settings.wiring.lines) {
    const Port& port = settings.ports[line.judged];
    if (line.drives.empty() || !is_free(dependencies, port)) continue;
    is_exact_ = false;
    Footprint::Cells drives;
    for (const Line::EnvironmentDrive& drive : line.drives) {
      drives.push_back(only(drive.level));
      if (drive.enable) drives.push_back(only(drive.enable));
    }
    std::ranges::sort(drives);
    const ExprId value = driven(line, add(Literal{line.pulls_up ? port.values.high : 0}));
    const ExprId follows = add(Assign{network.place_of(port.cell), value});
    for (const EdgeId id : writers_of(drives))
      network.edges[id].update = add(Binary{BinaryOp::comma, network.edges[id].update, follows});
  }
}

void ClosedModel::relax(ExprId& condition, const Footprint::Cells& cells) {
  std::vector<ExprId> conjuncts = operands_of(network, condition, BinaryOp::logical_and);
  if (std::erase_if(conjuncts, [&](ExprId conjunct) { return reads(dependencies, conjunct, cells); }) > 0)
    condition = all(conjuncts);
}

ExprId ClosedModel::driven(const Line& line, ExprId value) {
  const auto of = [&](BinaryOp op, ExprId left, ExprId right) { return add(Binary{op, left, right}); };
  const ExprId ones = add(Literal{subject.settings.ports[line.judged].values.high});
  for (const Line::EnvironmentDrive& drive : line.drives) {
    const ExprId level = add(Load{network.place_of(drive.level)});
    if (!drive.enable) {
      value = of(BinaryOp::bit_and, value, level);
      continue;
    }
    ExprId enable = add(Load{network.place_of(drive.enable)});
    if (network.type_of(drive.enable).range.high == 1) enable = of(BinaryOp::multiply, enable, ones);
    value = of(BinaryOp::bit_or, of(BinaryOp::bit_and, level, enable),
               of(BinaryOp::bit_and, value, of(BinaryOp::bit_xor, enable, ones)));
  }
  return value;
}

ExprId ClosedModel::is_overruled(ProcessId process) {
  std::vector<ExprId> each;
  for (const Line& line : subject.settings.wiring.lines) {
    const CellId cell = subject.settings.ports[line.judged].cell;
    const auto is_own = [&](EdgeId edge) { return network.edges[edge].process == process; };
    if (line.drives.empty() || std::ranges::none_of(writers_of({only(cell)}), is_own)) continue;
    const ExprId described = add(Load{network.place_of(cell)});
    each.push_back(add(Binary{BinaryOp::not_equal, described, driven(line, described)}));
  }
  return any(each);
}

}  // namespace taemu::testgen
