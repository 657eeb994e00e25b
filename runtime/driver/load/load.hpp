#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "frontend/scenario/wiring/wiring.hpp"
#include "frontend/source/allowances.hpp"
#include "model/symbolic/algorithms/answer.hpp"
#include "runtime/driver/request.hpp"
#include "runtime/engines/emulator.hpp"
#include "runtime/os/worker_pool.hpp"
#include "runtime/results/verdicts.hpp"

// Loading is a chain of functions. Each takes the value of the step before it and returns a new type, so the
// steps compile only in this order:
//
//   load_model → UnwiredScenario → attach_devices → WiredScenario → build_devices → BuiltScenario
//              → add_references → RunnableScenario
//
// A command stops at the step that it needs, and then only reads the value.

namespace taemu::driver {

/// A scenario with all its files read and checked, at any step of loading.
struct LoadedScenario {
  Scenario scenario;
  Model model;
  Settings settings;
  std::vector<Requirement> requirements;
  std::vector<ReadQuery> read_queries;  // the queries of the requirements, with their stored results
  std::vector<ReadQuery> own_queries;   // the model's, whether or not they apply
  std::vector<StimulusSpan> stimuli;
  Allowances allowances;
  std::vector<Diagnostic> warnings;  // without the silenced ones
  std::vector<std::string> notes;
  bool reaches_error = false;  // the checker has a run on which UPPAAL would abort
  std::string inputs;          // a digest of all the files
  StartDevice start_device;    // once the devices are built
  /// The options that judge a recording, if one takes the place of the devices.
  std::optional<engines::RunOptions> recording;
  /// Only for the web page: the checker's witnesses by requirement, and its run to an evaluation error.
  std::map<std::size_t, symbolic::TimedTrace> witnesses;
  std::optional<symbolic::Abort> abort;

  const Network& network() const { return model.network(); }
  std::vector<Query> queries() const;
  engines::Emulator emulator(Engine unless_named = Engine::systemc) const;
};

/// The stimuli are in the network, and the devices are not.
struct UnwiredScenario : LoadedScenario {};
/// The tester has its ports, but the devices cannot run yet.
struct WiredScenario : LoadedScenario {};
/// The devices can run, or a recording is in their place.
struct BuiltScenario : LoadedScenario {};
/// Each query also has the best reference verdict that there is.
struct RunnableScenario : LoadedScenario {};

/// Reads the scenario, its model, its queries and their saved verdicts. `sources` must outlive the result.
/// Throws BadInput.
UnwiredScenario load_model(Sources& sources, const Request& request);

/// Does `load_model` without the saved verdicts, for a command that judges no query.
UnwiredScenario load_without_references(Sources& sources, Request request);

/// A digest of all files that have been read so far.
std::string digest_of(const Sources& sources);

/// Warnings for the errors in the model's own queries, unless they are silenced.
std::vector<Diagnostic> unreadable_queries(const LoadedScenario& loaded);

/// Adds those warnings if such a query applies, for a command that would not fail on it.
UnwiredScenario warn_of_unreadable_queries(UnwiredScenario loaded);

/// Finds the edges and the outputs that the scenario's script names; null if it has none. The devices must be
/// attached. Throws BadInput.
std::shared_ptr<const TestScript> script_of(const Sources& sources, const LoadedScenario& loaded);

/// Finds the ticks, the divider and the seed of the scenario's run. For `--divider auto` that takes a run of
/// its own for each seed. Throws BadInput, Refusal and ToolFailure.
engines::RunOptions resolve_run_options(const Sources& sources, const LoadedScenario& loaded,
                                        engines::Emulator& emulator, std::function<bool(Tick)> should_stop,
                                        const os::PoolOptions& pool = {});

}  // namespace taemu::driver
