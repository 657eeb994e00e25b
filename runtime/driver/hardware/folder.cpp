#include "runtime/driver/hardware/folder.hpp"

#include <algorithm>
#include <system_error>

#include <fmt/format.h>

#include "runtime/hardware/synth/synth.hpp"
#include "runtime/os/files.hpp"
#include "runtime/os/ownership.hpp"

namespace taemu::driver {
namespace {

namespace fs = std::filesystem;

void protect_inputs(const Scenario& scenario, const fs::path& target) {
  for (const fs::path& input : files_named_by(scenario)) {
    std::error_code missing;
    if (!equivalent(input, target, missing)) continue;
    throw BadInput(
        Diagnostic{.code = Code::usage,
                   .message = fmt::format("the export would overwrite its input {}", target.string()),
                   .advice = "name another folder with --out"});
  }
}

}  // namespace

bool is_hardware_file(std::string_view name) {
  const auto prints_it = [&](const ExportFormat& format) { return format.may_print(name); };
  return std::ranges::any_of(export_formats(), prints_it) || name == hardware::register_map_file ||
         std::ranges::count(string_array("tester.vcd", "tester.bin", "top.pcf", "top.xdc", "wiring.txt"),
                            name) > 0 ||
         std::ranges::count(hardware::synth_files(), name) > 0;
}

std::vector<std::string> write_files(const Scenario& scenario, const HardwareRequest& request,
                                     const std::vector<hardware::ExportFile>& files) {
  const fs::path& folder = request.folder;
  std::vector<std::string> paths;
  for (const hardware::ExportFile& file : files) {
    paths.push_back(folder / file.name);
    protect_inputs(scenario, paths.back());
    if (os::read_file(paths.back()) != file.text) os::check_replaceable(paths.back(), request.force);
    if (fs::is_directory(paths.back()))
      throw std::system_error(std::make_error_code(std::errc::is_a_directory),
                              "cannot write " + paths.back());
  }
  os::make_folder(folder);
  const os::ScratchFolder staging(folder);
  for (const hardware::ExportFile& file : files)
    os::write_file(staging.path() / file.name, os::sealed(file.name, file.text));
  for (const hardware::ExportFile& file : files) rename(staging.path() / file.name, folder / file.name);
  return paths;
}

void check_work_folder(const HardwareRequest& request, std::initializer_list<std::string_view> stems) {
  std::error_code missing;
  std::vector<fs::path> files;
  for (const fs::directory_entry& entry : fs::directory_iterator(request.folder, missing)) {
    const std::string name = entry.path().filename().string();
    if (std::ranges::any_of(stems, [&](std::string_view stem) { return name.starts_with(stem); }))
      files.push_back(entry.path());
  }
  const auto is_own_tester = [](const fs::path& file) {
    return file.stem() == "tester" && file.extension() != ".vcd" &&
           os::is_replaceable(file, /*ignores_edits=*/true);
  };
  if (request.force || std::ranges::any_of(files, is_own_tester)) return;
  for (const fs::path& file : files) os::check_replaceable(file, false);
}

}  // namespace taemu::driver
