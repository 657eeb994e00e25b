#pragma once

#include <filesystem>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "frontend/source/sources.hpp"
#include "runtime/results/report.hpp"

namespace taemu::driver {

/// The folder for the files that a command writes, unless an option names another.
constexpr std::string_view default_out = "taemu-out";

/// A file in a folder that looks like a scenario, and is not in the batch.
struct PassedOver {
  std::filesystem::path file;
  std::string_view reason;
};

/// One scenario or bare model of a batch.
struct BatchEntry {
  std::string name;  // the stem of its file
  std::filesystem::path path;
  std::string problem;  // why it cannot be taken up: a name that is in use, or a folder with no scenario
  std::vector<PassedOver> passed_over;  // in the first entry of a folder
};

/// Gives the named files in their order, with each folder replaced by its *.yaml, recursively and sorted.
/// That leaves out the unedited tests that a campaign wrote below the subfolder `out`, or one with the
/// default name. `for_lint` takes the models of a folder that has no scenario of the user's, and lets names
/// repeat. Throws BadInput if no file is named.
std::vector<BatchEntry> collect_batch(std::span<const std::string> arguments,
                                      const std::filesystem::path& out = default_out, bool for_lint = false);

/// Does a command's work on one entry. Whatever that throws becomes the entry's error and status, so that the
/// batch can go on.
ScenarioReport attempt(std::string_view command, const BatchEntry& entry,
                       const std::function<void(Sources&, ScenarioReport&)>& work);

}  // namespace taemu::driver
