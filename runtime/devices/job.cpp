#include "runtime/devices/job.hpp"

#include <sstream>

#include <fmt/format.h>

#include "runtime/os/files.hpp"

namespace taemu::devices {

FileId DeviceJob::find(const std::filesystem::path& file) const {
  for (const FileId id : sources.ids()) {
    if (sources.name(id) == file.string()) return id;
  }
  return {};
}

void DeviceJob::reject(Origin origin, std::string message, std::string advice) const {
  throw BadInput(diagnose(sources, origin, Code::bad_device, std::move(message), std::move(advice)));
}

void DeviceJob::reject_line(const ToolDiagnostic& error, std::string advice) {
  // The file is read afresh, since it may be one that the user's code includes.
  Sources quoted;
  const FileId file = quoted.add(error.file, os::read_file(error.file));
  throw BadInput(
      diagnose(quoted, {file, error.line, error.column}, Code::bad_device, error.message, std::move(advice)));
}

std::string DeviceJob::run(const os::Tool& tool, const std::vector<std::string>& arguments,
                           const std::filesystem::path& folder) const {
  std::optional<std::string> output = os::run_tool(tool, arguments, folder, should_stop);
  if (!output) throw BuildStopped();
  return std::move(*output);
}

std::string DeviceJob::compile(
    const os::Tool& tool, const std::vector<std::string>& arguments, const std::filesystem::path& folder,
    const std::function<std::optional<ToolDiagnostic>(const std::string& line)>& read,
    std::string* warnings) const {
  // std::regex recurses for each character.
  constexpr std::size_t longest_line = 2000;
  std::optional<os::ProgramResult> result = os::try_tool(tool, arguments, folder, should_stop);
  if (!result) throw BuildStopped();
  if (warnings != nullptr) *warnings = result->err;
  if (result->code == 0) return std::move(result->out);

  const std::string lead = fmt::format("the device of {} does not compile: ", spec().name());
  std::istringstream lines(result->err + result->out);
  for (std::string line; std::getline(lines, line);) {
    const std::optional<ToolDiagnostic> error = read(line.substr(0, longest_line));
    if (!error) continue;
    if (error->line == 0) reject(spec().kind.origin, lead + error->message);
    reject_line({error->file, error->line, error->column, lead + error->message});
  }
  reject(spec().kind.origin, lead + os::failure_text(tool, *result));
}

}  // namespace taemu::devices
