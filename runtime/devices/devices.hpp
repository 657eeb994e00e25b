#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "frontend/scenario/keys.hpp"
#include "frontend/source/sources.hpp"
#include "model/tester/device.hpp"
#include "model/tester/settings.hpp"

namespace taemu::devices {

/// The keys of a scenario, with those of all kinds of device.
KeyTable scenario_keys();

/// A device as the scenario names it, with its ports as the tester has them.
struct DeviceSetup {
  const DeviceSpec& spec;
  std::span<const Port> ports;  // a tie has none, and the environment's drives have some
  std::int64_t hertz = 0;       // of the base clock
  const Settings& settings;
  std::span<const DeviceSpec> all_specs;  // of the scenario, by their DeviceId
};

/// A diagnostic about the user's device code, with its place.
struct ToolDiagnostic {
  std::string file;
  std::int32_t line = 0;
  std::int32_t column = 1;
  std::string message;
};

using DeviceFactory = std::function<std::unique_ptr<Device>(std::uint64_t seed)>;

/// Builds a device, compiling it if needed, and checks its pins. The result starts the device afresh each
/// time, also in a forked process; it keeps no reference to `setup`. Only for a kind that taemu runs. Throws
/// BadInput, Refusal and ToolFailure.
DeviceFactory build_device(const Sources& sources, const DeviceSetup& setup,
                           const std::function<bool()>& should_stop,
                           std::vector<ToolDiagnostic>& ignored_delays);

}  // namespace taemu::devices
