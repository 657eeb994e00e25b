#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace taemu {

constexpr std::string_view synth_device = "iCE40 HX8K";
constexpr std::int64_t device_logic_cells = 7680;

/// The FPGA resources that the tester takes.
struct Area {
  std::int64_t luts = 0;
  std::int64_t flip_flops = 0;
  std::int64_t carries = 0;
  std::int64_t block_rams = 0;
  std::optional<std::int64_t> logic_cells;  // known once the cells are packed
};

/// A signal on the critical path.
struct PathPoint {
  std::string signal;            // with its bit, if it has several
  std::string meaning;           // empty for a signal that synthesis made
  std::int64_t picoseconds = 0;  // after the clock edge
};

/// The routed tester's highest frequency, and the path that limits it.
struct Timing {
  std::int64_t max_hertz = 0;
  std::int64_t logic_picoseconds = 0;
  std::int64_t routing_picoseconds = 0;
  /// The path's first register, the Verilog signals that it passes, and its last register.
  std::vector<PathPoint> critical_path;
};

struct SynthResult {
  bool finished = true;          // false if `should_stop` ended it
  std::optional<Area> area;      // none if it was stopped before that was known
  std::string misfit;            // why the device cannot hold it; empty if it can
  std::optional<Timing> timing;  // none unless it was routed, and has a path between two registers

  bool meets(std::int64_t hertz) const {
    return finished && misfit.empty() && (!timing || timing->max_hertz >= hertz);
  }
};

}  // namespace taemu
