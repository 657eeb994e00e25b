#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "runtime/results/cosim_result.hpp"
#include "runtime/results/parts.hpp"
#include "runtime/results/synth_result.hpp"

namespace taemu {

/// A query's monitor bit in the hardware, or why it has none.
struct MonitorReport {
  std::string title;
  std::string formula;
  std::optional<std::int64_t> bit;  // in the `monitors` port
  std::string why_none;
};

struct ExportReport {
  std::string to;
  std::string folder;
  std::vector<std::string> files;
};

struct CosimReport {
  std::string simulator;
  // Each of these three is empty if there is none.
  std::string from;
  std::string folder;
  std::string waveform;
  CosimResult result;
};

struct SynthReport {
  std::string folder;
  SynthResult result;
};

/// One row of a board's wiring table.
struct WireReport {
  std::string header;       // the board's name for the pin
  std::string package_pin;  // the FPGA's
  std::string port;         // of the top, with its bit
  std::string meaning;
};

struct BitstreamReport {
  std::string board;
  std::string device;
  std::int64_t logic_cells = 0;  // that the device has
  std::int64_t hertz = 0;        // of the board's base clock
  SynthResult result;
  std::string costliest;  // the part of the tester that takes the most logic
  std::vector<WireReport> wires;
  std::string folder;
  std::vector<std::string> files;  // none unless it fits and is fast enough
};

/// What `export`, `cosim`, `synth` or `bitstream` did.
struct HardwareReport {
  RunSetup setup;
  bool readback = true;
  std::vector<MonitorReport> monitors;  // one for each query
  std::vector<Warning> warnings;
  std::vector<std::string> notes;
  std::variant<ExportReport, CosimReport, SynthReport, BitstreamReport> work;

  /// False for an export as flat XTA, which is a model and has no clock, policy or monitors.
  bool is_circuit() const {
    const auto* exported = std::get_if<ExportReport>(&work);
    return exported == nullptr || exported->to != "xta";
  }

  bool passed() const {
    if (setup.rules.rejects(warnings)) return false;
    if (const auto* cosim = std::get_if<CosimReport>(&work))
      return cosim->result.finished && cosim->result.differences.empty();
    if (const auto* bitstream = std::get_if<BitstreamReport>(&work))
      return bitstream->result.meets(bitstream->hertz);
    const auto* synth = std::get_if<SynthReport>(&work);
    return synth == nullptr || synth->result.meets(setup.hertz);
  }
};

}  // namespace taemu
