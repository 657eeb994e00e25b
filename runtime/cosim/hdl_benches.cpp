#include <algorithm>

#include <fmt/format.h>

#include "frontend/scenario/units.hpp"
#include "runtime/cosim/simulators.hpp"

namespace taemu::hw {
namespace {

constexpr const char* verilog_text = R"(// The test bench of taemu cosim.
module bench;
  reg clk;
  reg rst = 1;
  reg [63:0] edges = 0;
  reg [31:0] addr = 0;
  wire [63:0] rdata;
  wire fault;
{declarations}
  tester dut (.clk(clk), .rst(rst), .fault(fault){connections});

  // The first edge is a rising one, so a register on the falling edge misses the reset.
  always begin
    #1 clk = 1;
    #1 clk = 0;
  end

  always @(posedge clk) begin
    rst <= 0;
    edges <= edges + 1;
    addr <= rst || addr == {last_address} ? 0 : addr + 1;
    if (edges > 64'd{cycles}) $finish;
  end

  initial begin
    $dumpfile("tester.vcd");
    $dumpvars(0, edges);
{dumps}  end
endmodule
)";

constexpr const char* vhdl_text = R"(-- The test bench of taemu cosim.
library ieee;
use ieee.std_logic_1164.all;
use ieee.numeric_std.all;

entity bench is
end entity;

architecture test of bench is
  signal clk : std_logic := '0';
  signal rst : std_logic := '1';
  signal edges : unsigned({counter_top} downto 0) := (others => '0');
  signal addr : std_logic_vector(31 downto 0) := (others => '0');
  signal rdata : std_logic_vector(63 downto 0);
  signal fault : std_logic;
{declarations}begin
  dut : entity work.tester port map (clk => clk, rst => rst, fault => fault{connections});
{assignments}
  process
    variable address : natural := 0;
  begin
    while edges /= {counter_width}x"{edges:X}" loop
      wait for 1 ns;
      clk <= '1';
      wait for 0 ns;
      rst <= '0';
      edges <= edges + 1;
      addr <= std_logic_vector(to_unsigned(address, 32));
      address := (address + 1) mod {addresses};
      wait for 1 ns;
      clk <= '0';
    end loop;
    wait;
  end process;
end architecture;
)";

}  // namespace

std::vector<ExportFile> verilog_bench(const Bench& bench) {
  std::string declarations;
  std::string connections = bench.has_readback() ? ", .addr(addr), .rdata(rdata)" : "";
  if (bench.monitors() > 0) {
    declarations = fmt::format("  wire [{}:0] monitors;\n", bench.monitors() - 1);
    connections += ", .monitors(monitors)";
  }
  std::string dumps = bench.has_readback() ? "    $dumpvars(0, addr);\n" : "";
  for (const Watched& signal : bench.signals) {
    if (signal.role == Watched::Role::monitor)
      declarations += fmt::format("  wire {} = monitors[{}];\n", signal.name, signal.bit);
    if (!signal.constant && !bench.dumps_all) dumps += fmt::format("    $dumpvars(0, {});\n", signal.path());
  }
  if (bench.dumps_all) dumps = "    $dumpvars(0, bench);\n";
  return {{"bench.v",
           fmt::format(verilog_text, fmt::arg("declarations", declarations),
                       fmt::arg("connections", connections), fmt::arg("last_address", bench.addresses - 1),
                       fmt::arg("cycles", bench.cycles), fmt::arg("dumps", dumps))}};
}

std::vector<ExportFile> vhdl_bench(const Bench& bench) {
  std::string declarations;
  std::string connections = bench.has_readback() ? ", addr => addr, rdata => rdata" : "";
  if (bench.monitors() > 0) {
    declarations = fmt::format("  signal monitors : std_logic_vector({} downto 0);\n", bench.monitors() - 1);
    connections += ", monitors => monitors";
  }
  std::string assignments;
  std::string dumps = "$ version 1.1\n/bench/edges\n/bench/addr\n";
  for (const Watched& signal : bench.signals) {
    if (signal.role == Watched::Role::monitor) {
      declarations += fmt::format("  signal {} : std_logic;\n", signal.name);
      assignments += fmt::format("  {} <= monitors({});\n", signal.name, signal.bit);
    }
    std::string path = lower_case(signal.path());
    std::replace(path.begin(), path.end(), '.', '/');
    if (!signal.constant) dumps += "/bench/" + path + "\n";
  }
  const std::int64_t edges = bench.cycles + 1;
  const int width = Bounds{0, edges}.width();
  return {
      {"bench.vhd", fmt::format(vhdl_text, fmt::arg("declarations", declarations),
                                fmt::arg("connections", connections), fmt::arg("assignments", assignments),
                                fmt::arg("counter_top", width - 1), fmt::arg("counter_width", width),
                                fmt::arg("edges", edges), fmt::arg("addresses", bench.addresses))},
      {"bench.signals", dumps}};
}

}  // namespace taemu::hw
