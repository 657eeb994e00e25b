#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "frontend/scenario/enum_names.hpp"
#include "frontend/scenario/located.hpp"
#include "frontend/scenario/units.hpp"
#include "frontend/uppaal/model.hpp"

// What a scenario attaches to its model, with the names still as they are written.

namespace taemu {

/// What runs a device.
enum class Execution : std::uint8_t {
  by_taemu,
  by_host,    // the user's SystemC program
  recording,  // nothing does; its pins are read from a file
};

/// A kind of device, as far as the code that does not build it needs to know. runtime/devices/kinds.cpp lists
/// them.
struct DeviceKind {
  std::string_view key;  // that chooses it in a scenario, such as "lua"
  Execution execution = Execution::by_taemu;
  bool is_verilog = false;  // a Verilog simulator can run it beside the tester
};

/// A channel or a variable of the model.
struct Target {
  Snippet name;
  bool is_channel = false;
};

/// The keys that only an `inout` port has. A name that the scenario leaves out is empty.
struct InoutSpec {
  // The environment's variables.
  Snippet drive;
  Snippet drive_enable;
  std::optional<Located<bool>> pulls_up;

  // The pins of a module that leaves the tri-state buffer to its pad. Each name is an identifier.
  Snippet enable;
  bool enable_is_low = false;
  Snippet output;
  Snippet input;
};

/// A device's pin, and the channel or variable of the model that it carries.
struct PortSpec {
  Snippet pin;
  bool from_device = false;  // also for an `inout`
  Target target;
  std::int32_t sync = 0;
  std::int64_t pulse = 1;
  std::optional<std::int32_t> constant;  // of a tied input, which has no target
  bool is_inout = false;
  InoutSpec inout;
  std::vector<Snippet> header;  // a board's pins for its bits, the lowest first; may be empty
};

struct DeviceParameter {
  Snippet name;  // an identifier
  std::int32_t value = 0;
};

/// One entry of a scenario's `devices`.
struct DeviceSpec {
  std::vector<Snippet> processes;  // its specification; at least one
  Located<DeviceKind> kind;
  std::vector<LocatedPath> files;  // those that its kind's key names
  std::vector<DeviceParameter> parameters;
  std::chrono::milliseconds time_limit = std::chrono::seconds(10);  // for one answer
  std::vector<PortSpec> ports;                                      // at least one
  std::optional<Located<Duration>> latency;

  const std::string& name() const { return processes.front().text; }
  Execution execution() const { return kind.value.execution; }

  std::int64_t hertz = 0;  // of its own clock; 0 for a module that runs on the base clock

  // Only for a Verilog or VHDL device. Each name is an identifier.
  Snippet top;
  Snippet clock{"clk"};
  std::optional<Snippet> reset;
  bool reset_is_low = false;
  bool starts_random = false;  // a module's registers with no initial value start from the run's seed
  bool starts_zero = false;    // VHDL's start from zeros, and not from 'U'
  std::string vhdl_standard;   // as GHDL's --std names it; empty for the default

  // Only for an AVR device.
  Snippet mcu;
};

/// A send on a channel, or a write to a variable.
struct StimulusEvent {
  Located<Duration> time;
  Target target;
  std::int32_t value = 0;
};

/// One entry of a scenario's `stimuli`: a list of events, or one event that repeats.
struct StimulusSpec {
  Origin origin;
  std::vector<StimulusEvent> events;       // at least one
  std::optional<Located<Duration>> every;  // if set, the one event repeats with this period
  std::optional<std::int32_t> count;       // how often it happens in all; if unset, for ever
};

}  // namespace taemu
