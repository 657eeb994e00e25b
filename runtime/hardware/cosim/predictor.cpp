#include "runtime/hardware/cosim/predictor.hpp"

#include "model/network/walk.hpp"
#include "model/tester/arbiter.hpp"
#include "runtime/engines/run.hpp"

namespace taemu::hardware {

Predictor::Predictor(const LoweringInput& lowering_input, std::function<void(Cycle)> hold)
    : lowering_input_(lowering_input),
      network_(lowering_input.plan.network),
      hold_(std::move(hold)),
      map_(map_registers(network_, lowering_input.plan.settings.wiring, lowering_input.queries)),
      cells_(network_.cells.size()),
      open_(network_.cells.size()),
      free_running_(open_),
      reqs_(network_.edges.size()),
      acks_(network_.processes.size()),
      generators_(network_.processes.size()),
      wakes_(network_.processes.size()),
      monitors_(lowering_input.queries.size()),
      pins_(lowering_input.plan.settings.ports.size()) {
  for (const MappedRegister& mapped : map_) {
    if (!mapped.cell) monitored_.push_back(mapped.query);
  }
  if (!lowering_input.plan.environment) return;
  Footprint changed;
  for (const Footprint& update : lowering_input.plan.dependencies.updates) changed.add(update);
  for (const Process& process : network_.processes) {
    for (const Location& location : process.locations) {
      for (const Rate& rate : location.rates)
        for_each_reachable(network_, rate.clock,
                           [&](CellId clock) { changed.writes.push_back(only(clock)); });
    }
  }
  changed.tidy();
  for (const CellId cell : network_.cells.ids())
    free_running_.assign(cell, network_.is_clock(cell) && !overlap(changed.writes, {only(cell)}));
}

RunResult Predictor::run(const CosimRequest& request) {
  return engines::run_systemc(
      lowering_input_.plan, lowering_input_.queries,
      {.ticks = request.ticks,
       .divider = lowering_input_.divider,
       .seed = lowering_input_.seed,
       .stop_on_fault = false,
       .start_device = request.start_device,
       .hertz = request.hertz,
       .should_stop = [&](Tick /*now*/) { return request.should_stop && request.should_stop(); },
       .probe = this,
       .probe_to = {request.ticks}});
}

void Predictor::cell(CellId cell, Content content) {
  cells_[cell] = content;
  open_.assign(cell, false);
}

void Predictor::possible(CellId cell, std::span<const std::int64_t> /*values*/) {
  if (!first_choice_) first_choice_ = cycle_;
  open_.assign(cell, !network_.is_clock(cell));
}

bool Predictor::is_open(const ComparedSignal& signal, Cycle cycle) const {
  if (open_.empty()) return false;
  if (signal.tap != nullptr)
    return signal.tap->kind == Tap::Kind::cell && open_.contains(CellId(signal.tap->index));
  const auto address = static_cast<std::size_t>(cycle.count % addresses());
  return signal.role == ComparedSignal::Role::rdata && address < map_.size() && map_[address].cell &&
         open_.contains(map_[address].cell);
}

std::int64_t Predictor::ticks(CellId clock) const {
  // For such a clock the emulator shows the checker's value, which is in no register that can be read.
  if (free_running_.contains(clock))
    return now_.count + network_.cells[clock].initial * lowering_input_.plan.settings.resolution;
  return cells_[clock].clock_at(instant_of(now_)) / instants_per_tick;
}

void Predictor::divider(bool tick, Stage stage) {
  tick_ = tick;
  stage_ = stage;
}

void Predictor::comparator(ComparatorId comparator, bool high) { comparators_[comparator] = high; }

void Predictor::req(ProcessId process, std::span<const Request> requests) {
  for (const EdgeId edge : network_.processes[process].edges) reqs_.assign(edge, false);
  for (const Request& request : requests) reqs_.insert(request.edge);
}

void Predictor::arbiter(const Arbiter& arbiter) {
  served_ = arbiter.served();
  const NonEagerPolicies& policies = arbiter.offers().non_eager();
  generators_ = policies.generators();
  for (const ProcessId process : wakes_.ids()) wakes_[process] = policies.wake(process);
}

std::int64_t Predictor::expected(const ComparedSignal& signal, Cycle cycle) const {
  switch (signal.role) {
    case ComparedSignal::Role::tap: return expected(*signal.tap, cycle);
    case ComparedSignal::Role::fault: return flags_.any();
    case ComparedSignal::Role::monitor: return monitors_[monitored_[signal.bit]];
    case ComparedSignal::Role::pin: return pins_[signal.port];
    case ComparedSignal::Role::rdata: break;
  }
  const auto address = static_cast<std::size_t>(cycle.count % addresses());
  if (address == map_.size()) return 0;
  return map_[address].cell ? held_by(map_[address].cell) : monitors_[map_[address].query];
}

std::int64_t Predictor::expected(const Tap& tap, Cycle cycle) const {
  using Kind = Tap::Kind;
  const ProcessId process(tap.index);
  const EdgeId edge(tap.index);
  switch (tap.kind) {
    case Kind::count: return cycle.count % lowering_input_.divider;
    case Kind::tick: return tick_;
    case Kind::stage: return static_cast<std::int64_t>(stage_);
    case Kind::now: return now_.count;
    case Kind::overrun: return flags_.overrun;
    case Kind::timelock: return flags_.timelock;
    case Kind::evaluation: return flags_.evaluation;
    case Kind::conformance: return flags_.conformance;
    case Kind::pin: return pins_[PortId(tap.index)];
    case Kind::cell: return held_by(CellId(tap.index));
    case Kind::stamp: return now_.count - ticks(CellId(tap.index));
    case Kind::comparator: return comparators_.at(ComparatorId(tap.index));
    // A grant lowers the emulator's `req` for one edge of a selection, and the hardware's for all.
    case Kind::req: {
      bool are_all_high = true;
      for (const EdgeId one : IdRange<EdgeId>{edge, edge + tap.count}) are_all_high &= reqs_.contains(one);
      return are_all_high;
    }
    case Kind::ack:
    case Kind::selection: {
      const EdgeId granted = acks_[network_.edges[edge].process];
      if (!granted || granted < edge || granted >= edge + tap.count) return 0;
      return tap.kind == Kind::ack ? 1 : granted.index - edge.index;
    }
    case Kind::served: return served_.contains(process);
    case Kind::generator: return static_cast<std::int64_t>(generators_[process].bits);
    // The hardware counts a nap down.
    case Kind::nap: return std::max<std::int64_t>(0, wakes_[process] - now_);
    case Kind::monitor: break;
  }
  return monitors_[tap.index];
}

std::int64_t Predictor::held_by(CellId cell) const {
  if (!network_.is_clock(cell)) return cells_[cell].value;
  return std::min(ticks(cell), lowering_input_.plan.timers.saturation(cell).value_or(ticks(cell)));
}

}  // namespace taemu::hardware
