#pragma once

#include "runtime/cli/cli.hpp"
#include "runtime/cli/options.hpp"

// Each command has a file of its own. They throw BadInput for bad usage.

namespace taemu {

ExitStatus run_command(const Options& options, const Console& console);
ExitStatus lint_command(const Options& options, const Console& console);

}  // namespace taemu
