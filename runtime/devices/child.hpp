#pragma once

#include <chrono>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "frontend/scenario/located.hpp"
#include "model/tester/device.hpp"
#include "runtime/devices/protocol.hpp"
#include "runtime/os/cache.hpp"

namespace taemu::devices {

/// All that it takes to start a device's process.
struct Launch {
  std::filesystem::path program;
  std::filesystem::path folder;  // in which it runs; may be empty
  protocol::Setup setup;
  std::optional<os::CachedFiles> built;

  std::string title;  // such as "the device of Controller"
  std::chrono::milliseconds time_limit{};
  Origin origin;
  std::vector<Origin> pin_origins;
  /// Maps a file name that the device reports to the user's name for it, and to the file's start if it is
  /// among the scenario's sources.
  std::function<Located<std::string>(const std::string& file)> find_file;
  bool waits_to_fall = false;  // it is a wired module on the base clock
};

/// Starts a device in a child process. Throws Refusal if the device fails while it starts.
std::unique_ptr<Device> start_child(const Launch& launch);

}  // namespace taemu::devices
