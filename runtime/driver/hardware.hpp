#pragma once

#include "runtime/driver/request.hpp"
#include "runtime/hardware/cosim/cosim.hpp"
#include "runtime/hardware/export/export.hpp"

// The commands `export`, `cosim`, `synth` and `bitstream`.

namespace taemu::driver {

using hardware::export_formats;
using hardware::ExportFormat;

/// True if one of them writes a file of this name.
bool is_hardware_file(std::string_view name);

/// A request to one of them.
struct HardwareRequest : Request {
  std::filesystem::path folder;  // where the files are written
  bool readback = true;
};

/// Writes the tester, or the model as flat XTA.
ScenarioReport export_tester(const HardwareRequest& request, const ExportFormat& format);

/// Runs the export in a simulator, and compares it with the emulator. `from` is a folder with an earlier
/// export, to run in place of a new one. If the request has no folder, no file is kept.
ScenarioReport cosimulate_tester(const HardwareRequest& request, hardware::Simulator simulator,
                                 const std::optional<std::filesystem::path>& from);

/// Finds the tester's area and speed on an FPGA.
ScenarioReport synthesise_tester(const HardwareRequest& request);

/// Writes the tester as a bitstream for a board, which has a name or a file.
ScenarioReport write_bitstream(const HardwareRequest& request, const std::string& board);

}  // namespace taemu::driver
