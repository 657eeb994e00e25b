#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "runtime/results/synth_result.hpp"

namespace taemu::hardware {

/// A design, and the FPGA that it is for. The default is the bare tester, with its ports anywhere.
struct SynthTarget {
  std::string top = "tester";
  std::string sources = "tester.v";
  std::int64_t logic_cells = device_logic_cells;
  std::vector<std::string> options{"--hx8k", "--package", "ct256", "--pcf-allow-unconstrained"};  // nextpnr's
  bool saves_area = false;  // only wide sums and comparisons get a carry chain, which is faster but larger
  int placements = 1;       // how many it may try, while they are a little too slow
};

struct SynthRequest {
  std::filesystem::path folder;                 // holds the sources, and takes the logs
  std::int64_t hertz = 0;                       // the target frequency
  std::map<std::string, std::string> meanings;  // of the Verilog's signals, by their flattened names
  std::function<bool()> should_stop;
  SynthTarget target;
};

/// The names of the files that the tools write into the folder.
std::span<const char* const> synth_files();

/// Maps the design with Yosys, then places and routes it with nextpnr. Throws ToolFailure and
/// std::system_error.
SynthResult synthesise(const SynthRequest& request);

}  // namespace taemu::hardware
