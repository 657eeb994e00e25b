// Usage: Vtester CYCLES ADDRESSES [VCD]
// Clocks the exported tester in Verilator, and prints its registers in the last cycle. Fails on a fault.

#include <cinttypes>
#include <cstdio>
#include <cstdlib>

#include "Vtester.h"
#if VM_TRACE
#include "verilated_vcd_c.h"
#endif

int main(int argc, char** argv) {
  if (argc != 3 + VM_TRACE) return 2;
  const std::uint64_t cycles = std::strtoull(argv[1], nullptr, 10);
  const std::uint64_t addresses = std::strtoull(argv[2], nullptr, 10);
  VerilatedContext context;
  context.traceEverOn(VM_TRACE);
  Vtester tester(&context);
#if VM_TRACE
  VerilatedVcdC vcd;
  tester.trace(&vcd, 99);
  vcd.open(argv[3]);
#endif
  const auto edge = [&](bool level, [[maybe_unused]] std::uint64_t time) {
    tester.clk = level;
    tester.eval();
#if VM_TRACE
    vcd.dump(time);
#endif
  };

  tester.addr = 0;
  tester.clk = 0;
  tester.rst = 1;
  tester.eval();
  // Cycle 0 starts with the edge that ends the reset.
  for (std::uint64_t cycle = 0; cycle < cycles; ++cycle) {
    edge(true, 2 * cycle);
    tester.rst = 0;
    edge(false, 2 * cycle + 1);
  }

  for (tester.addr = 0; tester.addr < addresses; ++tester.addr) {
    tester.eval();
    std::printf("%" PRId64 "\n", static_cast<std::int64_t>(tester.rdata));
  }
  tester.final();
  return tester.fault;
}
