#pragma once

#include <string>

#include "runtime/devices/job.hpp"

namespace taemu::devices::vhdl {

/// The text of a source file as GHDL gets it, with every line in its place:
/// - A delay with `after` is gone, as in synthesis, and is added to the job's ignored delays.
/// - A `wait for` fails when it is reached.
/// - An assertion about generics and constants alone fails at once, even before the reset.
/// - A concurrent assertion is checked again when the reset is over.
/// - With `initial`, signals, variables and outputs with no initial value get one.
/// Throws BadInput for a delay that cannot be dropped.
std::string rewritten(const DeviceJob& job, FileId file);

}  // namespace taemu::devices::vhdl
