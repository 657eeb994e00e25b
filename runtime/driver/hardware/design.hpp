#pragma once

#include "runtime/driver/hardware.hpp"
#include "runtime/driver/load/load.hpp"

namespace taemu::driver {

/// The tester that a run of the scenario would emulate.
struct Design {
  /// A device may have a `latency` only if a host is to judge it. Throws BadInput, Refusal and ToolFailure.
  Design(const Sources& sources, const LoadedScenario& loaded, const HardwareRequest& request,
         bool has_host = false);

  engines::Emulator emulator;
  engines::RunOptions options;
  hardware::LoweringInput lowering_input;
};

/// Reads the scenario. A query of the model's own that cannot be read becomes a warning, since nothing here
/// would fail on it.
UnwiredScenario load_for_export(Sources& sources, const HardwareRequest& request);

/// Reads the scenario as `load_for_export` does. A bare model gets the divider and the policy that a run of
/// it would get.
UnwiredScenario load_tuned(Sources& sources, const HardwareRequest& request);

/// The same, with the devices attached.
WiredScenario load_tester(Sources& sources, const HardwareRequest& request);

/// Why the query has no bit in the `monitors` port.
std::string why_no_monitor(const Requirement& requirement);

/// The parts of the report that the commands share.
HardwareReport report_on(const LoadedScenario& loaded, const engines::RunOptions& options,
                         const HardwareRequest& request, const std::vector<std::string>& caveats = {});

/// Calls `attempt` with work that gives a hardware report, and sets the status from that report.
ScenarioReport attempt_hardware(std::string_view command, const HardwareRequest& request,
                                const std::function<HardwareReport(Sources&)>& work);

}  // namespace taemu::driver
