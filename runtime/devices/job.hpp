#pragma once

#include <string>
#include <vector>

#include "frontend/source/diagnostic.hpp"
#include "runtime/devices/devices.hpp"
#include "runtime/os/program.hpp"

namespace taemu::devices {

/// Thrown when the user asks to stop while a tool is working.
struct BuildStopped {};

/// The inputs of one device's build, with helpers that run tools and report errors.
struct DeviceJob {
  const Sources& sources;
  const DeviceSetup& setup;
  const std::function<bool()>& should_stop;
  std::vector<ToolDiagnostic>& ignored_delays;

  const DeviceSpec& spec() const { return setup.spec; }
  /// The id of a file among the sources; none if it is not there.
  FileId find(const std::filesystem::path& file) const;

  [[noreturn]] void reject(Origin origin, std::string message, std::string advice = {}) const;
  /// Throws BadInput, which quotes the line of the error.
  [[noreturn]] static void reject_line(const ToolDiagnostic& error, std::string advice = {});
  /// Runs a tool, and returns what it printed. Throws BuildStopped and ToolFailure.
  std::string run(const os::Tool& tool, const std::vector<std::string>& arguments,
                  const std::filesystem::path& folder = {}) const;
  /// Runs a tool on the user's code, and gives its standard output. If it fails, throws BadInput with the
  /// first line in which `read` finds an error. Its standard error goes to `warnings`.
  std::string compile(const os::Tool& tool, const std::vector<std::string>& arguments,
                      const std::filesystem::path& folder,
                      const std::function<std::optional<ToolDiagnostic>(const std::string& line)>& read,
                      std::string* warnings = nullptr) const;
};

}  // namespace taemu::devices
