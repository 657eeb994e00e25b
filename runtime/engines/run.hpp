#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>

#include "model/network/query.hpp"
#include "model/tester/device.hpp"
#include "model/tester/settings.hpp"
#include "runtime/results/run_result.hpp"

// The options of one run of the tester, and the engines that can run it.

namespace taemu {
class Probe;
struct Plan;
struct Script;
struct TestScript;
}  // namespace taemu

namespace taemu::recording {
class Recording;
}  // namespace taemu::recording

namespace taemu::engines {

class Jit;
struct RunState;

struct RunOptions {
  std::int64_t ticks = 1000;  // at least 1
  std::int64_t divider = 50;  // with room for two rounds
  std::uint64_t seed = 1;
  bool stop_on_fault = true;
  bool every_cycle = false;
  /// If set, the run replays this script, on the SystemC engine. The divider must have room for its rounds.
  const Script* script = nullptr;
  std::shared_ptr<const TestScript> test;  // the choices of a directed test, if it is one

  StartDevice start_device;  // needed if there are ports
  /// The lines are real wires, which a resistor moves slowly. A change towards its level is then no device's.
  bool has_real_lines = false;

  /// If set, the pins come from a recording, and no tester runs. `ticks` is then only a limit.
  std::function<std::unique_ptr<recording::Recording>()> open_recording;
  std::int64_t hertz = 50'000'000;  // cycles in a second, for messages

  /// Called for every transition, in the legal order. With devices, it also gets the transitions of one run
  /// of the specifications and the observers that explains the pins.
  std::function<void(const Step&)> on_step;
  /// With devices and `on_step`: gets the pin trace, and the windows that the specifications allowed.
  conformance::PinHook on_pins;
  /// Polled often, between ticks. If it returns true, the run ends there, unfinished.
  std::function<bool(Tick)> should_stop;

  Probe* probe = nullptr;
  Tick probe_from;
  Tick probe_to;  // the first tick after the window
};

/// Runs the tester as SystemC modules. Throws Refusal past a limit.
RunResult run_systemc(const Plan& plan, std::span<const Query> queries, const RunOptions& options);
/// Lets them take a run through some of its ticks.
void run_modules(RunState& state, Tick from, Tick until);

/// Judges a recording. Throws BadInput, Refusal and ToolFailure.
RunResult run_recording(const Plan& plan, std::span<const Query> queries, const RunOptions& options);

/// Runs the tester round by round, on machine code once the JIT has compiled it, but the probe's window as
/// SystemC modules. The result is the same as that of `run_systemc`.
RunResult run_native(const Plan& plan, std::span<const Query> queries, const RunOptions& options, Jit& jit);

/// The `min_divider` of this run with unlimited rounds, and at least two rounds. Reads `ticks`, `seed`,
/// `stop_on_fault` and `should_stop`. Throws Refusal, naming the loop, if some tick would never close.
std::int64_t find_divider(const Plan& plan, const RunOptions& options, Jit& jit);

}  // namespace taemu::engines
