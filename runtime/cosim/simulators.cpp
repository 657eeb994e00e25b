#include "runtime/cosim/simulators.hpp"

#include <algorithm>

#include "runtime/tools/program.hpp"

namespace taemu::hw {

int Bench::monitors() const {
  return static_cast<int>(std::count_if(signals.begin(), signals.end(), [](const Watched& signal) {
    return signal.role == Watched::Role::monitor;
  }));
}

Language language_of(Simulator simulator) {
  if (simulator == Simulator::ghdl) return Language::vhdl;
  return simulator == Simulator::octave ? Language::mcode : Language::verilog;
}

bool simulate(const Bench& bench, const CosimRequest& request) {
  const auto write = [&](const std::vector<ExportFile>& files) {
    for (const ExportFile& file : files) write_file(request.folder / file.name, file.text);
  };
  const auto run = [&](const Tool& tool, const std::vector<std::string>& arguments) {
    return run_tool(tool, arguments, request.folder, request.should_stop).has_value();
  };
  // What a tool builds is of no use afterwards, and Verilator cannot build where a name has a space.
  const ScratchFolder scratch;
  const std::string built = std::filesystem::absolute(scratch.path()) / "bench";
  switch (request.simulator) {
    case Simulator::icarus:
      write(verilog_bench(bench));
      return run({"iverilog", "iverilog"}, {"-g2005", "-s", "bench", "-o", built, "bench.v", "tester.v"}) &&
             run({"vvp", "iverilog"}, {"-n", built});
    case Simulator::verilator:
      write(verilog_bench(bench));
      return run({"verilator", "verilator"}, {"--binary", "--trace", "-Wno-fatal", "-j", "0", "--top-module",
                                              "bench", "--Mdir", built, "bench.v", "tester.v"}) &&
             run({built + "/Vbench", "verilator"}, {});
    case Simulator::ghdl: {
      write(vhdl_bench(bench));
      const std::string library = "--workdir=" + std::filesystem::absolute(scratch.path()).string();
      return run({"ghdl", "ghdl"}, {"-a", "--std=08", library, "tester.vhd", "bench.vhd"}) &&
             run({"ghdl", "ghdl"},
                 {"--elab-run", "--std=08", library, "bench", "--ieee-asserts=disable",
                  "--stop-delta=1000000", "--read-wave-opt=bench.signals", "--vcd=tester.vcd"});
    }
    case Simulator::octave: break;
  }
  write(octave_bench(bench));
  return run({"octave-cli", "octave"}, {"--norc", "--no-history", "--quiet", "bench.m"});
}

}  // namespace taemu::hw
