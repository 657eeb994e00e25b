#pragma once

#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "model/hardware/circuit/circuit.hpp"

namespace taemu::hardware {

/// The name of the register map, which comes with some formats.
constexpr std::string_view register_map_file = "registers.json";

struct ExportFile {
  std::string name;
  std::string text;
};

/// A value of `--to`. A format of the circuit has one of the two printers. Flat XTA, which is the model, has
/// none, and nor has the top of a board.
struct ExportFormat {
  std::string_view name;
  std::string_view file;  // the only file, or the top one
  /// Gives the text of `file`.
  std::string (*print_text)(const Circuit&) = nullptr;
  /// Gives `file`, and more files with its extension.
  std::vector<ExportFile> (*print_files)(const Circuit&) = nullptr;
  bool has_register_map = false;

  bool is_circuit() const { return print_text != nullptr || print_files != nullptr; }
  bool is_top() const { return name == "top"; }
  /// Prints the circuit, without the register map. The format must be one of a circuit.
  std::vector<ExportFile> print(const Circuit& circuit) const;
  /// True if `file` has this name, or another of the printer's files may have it.
  bool may_print(std::string_view file_name) const;
};

/// All formats, in the order of the help.
std::span<const ExportFormat> export_formats();

/// The formats that the simulators and the synthesis read.
enum class Language : std::uint8_t { verilog, vhdl, mcode };

const ExportFormat& format_of(Language language);

/// What each named signal of the Verilog means in the model. The keys are the signal's names as a flattening
/// tool gives them, such as "u_Sensor.x_stamp" and "Sensor_x_stamp".
std::map<std::string, std::string> signal_meanings(const Circuit& circuit);

}  // namespace taemu::hardware
