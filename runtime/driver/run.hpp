#pragma once

#include <iosfwd>

#include "runtime/driver/request.hpp"

namespace taemu::driver {

/// A request to `run`.
struct RunRequest : CheckRequest {
  bool every_cycle = false;
  std::optional<Shard> shard;
  // These three files hold one run. Each is empty if it is not wanted.
  std::string replay;  // the steps to follow
  std::string steps;
  std::string xtr;
  std::ostream* standard_output = nullptr;  // for a file named "-"; required with `steps` or `xtr`
  std::string board_options;                // if a board makes the runs: the options that name it

  /// The first of those three options that is given, such as "--steps"; empty if none is.
  std::string_view single_run_option() const;
};

/// Runs a scenario once, as a campaign, as a replay or over a recording, and judges it.
ScenarioReport run(RunRequest request);

}  // namespace taemu::driver
