#pragma once

#include <filesystem>
#include <functional>

#include "runtime/apps/cli/command.hpp"
#include "runtime/driver/hardware.hpp"

// What the commands `export`, `cosim`, `synth` and `bitstream` share.

namespace taemu::apps::cli {

/// Gives a command's options in the order of its help: `before`, those that all of them take, and
/// `after`.
std::vector<OptionUse> hardware_options(std::vector<OptionUse> before,
                                        const std::vector<OptionUse>& after = {});

/// True if the command has several files or a folder. A folder with one scenario counts too, so that adding a
/// second does not move the first one's files.
bool is_batch(const Options& options);

/// Does the work for each scenario, with the folder that `folder_of` gives it, and reports the outcome.
ExitStatus run_hardware_batch(
    const Options& options, const Console& console, std::string_view activity,
    const std::function<std::filesystem::path(const driver::BatchEntry&)>& folder_of,
    const std::function<ScenarioReport(const driver::HardwareRequest&)>& work);

}  // namespace taemu::apps::cli
