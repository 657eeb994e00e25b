#pragma once

#include <chrono>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "frontend/scenario/scenario.hpp"
#include "runtime/campaign/batch.hpp"

namespace taemu {

struct Options {
  std::vector<std::string> files;
  std::vector<Override> overrides;
  bool help = false;
  bool version = false;
  bool every_cycle = false;
  bool no_trace = false;
  bool strict = false;
  std::optional<std::chrono::microseconds> time_limit;
  std::string out = "taemu-out";
  // Each is empty if that report is not wanted.
  std::string json;
  std::string junit;
  std::string steps;
};

/// Throws BadInput.
Options parse_options(std::span<const std::string> arguments, Purpose purpose);

BadInput usage_error(std::string message, std::string advice = "see taemu --help");

std::string help_text(Purpose purpose);

}  // namespace taemu
