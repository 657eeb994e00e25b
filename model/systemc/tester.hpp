#pragma once

#include <deque>
#include <optional>
#include <span>

#include "model/systemc/arbiter_module.hpp"
#include "model/systemc/automaton.hpp"
#include "model/systemc/checker_module.hpp"
#include "model/systemc/falling_edge.hpp"
#include "model/systemc/line_channel.hpp"
#include "model/systemc/monitor_module.hpp"
#include "model/systemc/port_module.hpp"

namespace taemu::systemc {

/// The whole tester: its modules, and the signals between them.
class Tester : public sc_core::sc_module {
 public:
  struct Setup {
    const Plan& plan;
    std::span<const Query> queries;
    std::int64_t divider;
    std::uint64_t seed;
    conformance::Checker* checker = nullptr;  // if there are devices
  };

  Tester(const sc_core::sc_module_name& name, BaseClock& clock, const Setup& setup, Interpreter& interpreter,
         Observer& observer);

  SharedWires wires;
  std::deque<ProcessWires> process_wires;
  RegisterFile registers;
  Timer timer;
  Divider divider;
  ArbiterModule arbiter;
  std::deque<Automaton> automata;
  std::deque<MonitorModule> monitors;
  // These exist only if there are devices. The checker then holds the monitors' bits.
  std::optional<PortModule> ports;
  std::optional<CheckerModule> checker;
  std::optional<LineChannel> lines;         // if a device has an `inout`
  std::optional<FallingEdge> falling_edge;  // if a device waits for it

 private:
  void add_automaton(BaseClock& clock, const Plan& plan, ProcessId process);
  void add_devices(BaseClock& clock, const Setup& setup, Observer& observer);
};

}  // namespace taemu::systemc
