#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "runtime/hardware/cosim/simulators.hpp"

namespace taemu::hardware {
namespace {

constexpr const char* verilog_text = R"(// The test bench of taemu cosim.
`timescale 1us / 1ns
module bench;
  reg clk;
  reg rst = 1;
  reg [63:0] edges = 0;
  reg [31:0] addr = 0;
  wire [63:0] rdata;
  wire fault;
{declarations}
  tester dut (.clk(clk), .rst(rst), .fault(fault){connections});

  // The first edge is a rising one, so a device with a reset gets a falling edge of its own first.
  always begin
    #1 clk = 1;
    #1 clk = 0;
  end

  always @(posedge clk) begin
    rst <= 0;
    addr <= rst || addr == {last_address} ? 0 : addr + 1;
    if (edges > 64'd{cycles}) $finish;
  end

  always @({counted_edge} clk) edges <= edges + 1;

  initial begin
    $dumpfile("tester.vcd");
    $dumpvars(0, edges);
{dumps}  end
endmodule

// A device with delays and no timescale of its own must settle within half a cycle.
`timescale 1ns / 1ns
)";

std::string verilog_bits(const BenchPin& pin, std::int64_t value) {
  return fmt::format("{}'d{}", pin.port.width(), pin.bits_of(value));
}

std::string verilog_declaration(const BenchPin& pin) {
  const std::string signal =
      fmt::format("{}[{}:0] {}", pin.port.values.low < 0 ? "signed " : "", pin.port.width() - 1, pin.name);
  if (!pin.is_replayed()) return fmt::format("  wire {};\n", signal);
  std::string text =
      fmt::format("  reg {} = {};\n  initial begin\n", signal, verilog_bits(pin, pin.port.initial));
  for (const auto& [cycle, bits] : pin.recorded)
    text += fmt::format("    wait (edges == 64'd{}) {} = {};\n", cycle.count + 1, pin.name,
                        verilog_bits(pin, bits));
  return text + "  end\n";
}

/// Instantiates the device that has these pins.
std::string verilog_instance(std::span<const BenchPin> pins) {
  const DeviceSpec& device = pins.front().device;
  std::vector<std::string> parameters;
  for (const DeviceParameter& parameter : device.parameters)
    parameters.push_back(fmt::format(".{}({})", parameter.name.text, parameter.value));
  std::vector<std::string> ports{fmt::format(".{}(clk)", device.clock.text)};
  std::string text;
  if (device.reset) {
    // An asynchronous reset needs an edge, and a register on the clock's falling edge needs one of those.
    const std::string awake = fmt::format("awake_{}", pins.front().port.process.index);
    text = fmt::format("  reg {0} = 0;\n  initial #0.5 {0} = 1;\n", awake);
    text += fmt::format(
        "  reg {0}_clk = 1;\n  initial begin #0.7 {0}_clk = 0; forever @(clk) {0}_clk = clk; end\n", awake);
    ports.front() = fmt::format(".{}({}_clk)", device.clock.text, awake);
    ports.push_back(
        fmt::format(".{}({}(rst && {}))", device.reset->text, device.reset_is_low ? "!" : "", awake));
  }
  for (const PortSpec& port : device.ports) {
    if (port.constant) ports.push_back(fmt::format(".{}({})", port.pin.text, *port.constant));
  }
  for (const BenchPin& pin : pins) {
    ports.push_back(fmt::format(".{}({}{})", pin.port.pin, pin.port.from_device ? "" : "to_", pin.name));
    if (pin.port.from_device) continue;
    // Until its reset, the tester's outputs are unknown.
    text += fmt::format("  wire {}[{}:0] to_{} = rst ? {} : {};\n", pin.port.values.low < 0 ? "signed " : "",
                        pin.port.width() - 1, pin.name, verilog_bits(pin, pin.port.initial), pin.name);
  }
  return text + fmt::format("  {}{} device_{} ({});\n", device.top.text,
                            parameters.empty() ? "" : fmt::format(" #({})", fmt::join(parameters, ", ")),
                            pins.front().port.process.index, fmt::join(ports, ", "));
}

std::string verilog_devices(std::span<const BenchPin> pins) {
  std::string text;
  for (const BenchPin& pin : pins) text += verilog_declaration(pin);
  while (!pins.empty()) {
    const auto count = std::ranges::count(pins, pins.front().port.device,
                                          [](const BenchPin& pin) { return pin.port.device; });
    if (pins.front().is_live) text += verilog_instance(pins.first(count));
    pins = pins.subspan(count);
  }
  return text;
}

}  // namespace

std::vector<ExportFile> verilog_bench(const Bench& bench) {
  std::string declarations;
  std::string connections = bench.has_readback() ? ", .addr(addr), .rdata(rdata)" : "";
  if (bench.monitors() > 0) {
    declarations = fmt::format("  wire [{}:0] monitors;\n", bench.monitors() - 1);
    connections += ", .monitors(monitors)";
  }
  std::string dumps = bench.has_readback() ? "    $dumpvars(0, addr);\n" : "";
  for (const ComparedSignal& signal : bench.signals) {
    if (signal.role == ComparedSignal::Role::monitor)
      declarations += fmt::format("  wire {} = monitors[{}];\n", signal.name, signal.bit);
    if (!signal.constant && !bench.dumps_all) dumps += fmt::format("    $dumpvars(0, {});\n", signal.path());
  }
  declarations += verilog_devices(bench.pins);
  for (const BenchPin& pin : bench.pins) connections += fmt::format(", .{0}({0})", pin.name);
  if (bench.dumps_all) dumps = "    $dumpvars(0, bench);\n";
  // A cycle is compared when it is counted, and a device may change its pins until the falling edge.
  const char* counted_edge = bench.pins.empty() ? "posedge" : "negedge";
  return {
      {"bench.v",
       fmt::format(verilog_text, fmt::arg("declarations", declarations), fmt::arg("connections", connections),
                   fmt::arg("last_address", bench.addresses - 1), fmt::arg("cycles", bench.cycles),
                   fmt::arg("dumps", dumps), fmt::arg("counted_edge", counted_edge))}};
}

}  // namespace taemu::hardware
