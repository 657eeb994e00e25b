#include "runtime/hardware/board/chip.hpp"

#include <algorithm>
#include <regex>
#include <sstream>

#include <fmt/format.h>

#include "model/support/strings.hpp"
#include "runtime/devices/devices.hpp"
#include "runtime/os/cache.hpp"
#include "runtime/os/program.hpp"

namespace taemu::hardware {

extern const std::string_view cells_v_text;

namespace {

constexpr os::Tool iceunpack{"iceunpack", "fpga-icestorm"};
constexpr os::Tool icebox_vlog{"icebox_vlog", "fpga-icestorm and fpga-icestorm-chipdb"};

/// The bitstream as a Verilog module, in which `pin_N` is the package's pin N. Gives nothing if it is
/// stopped.
std::optional<std::string> unpack(const SimulationSetup& setup) {
  const bool is_4k = setup.board.fpga.name == "hx4k" || setup.board.fpga.name == "lp4k";
  const std::string package = setup.board.package.text + (is_4k ? ":4k" : "");
  const os::CachedFiles cached(package + setup.bitstream, {"chip.v"});
  if (cached.are_there()) return os::read_file(cached.path("chip.v"));
  const os::ScratchFolder scratch;
  os::write_file(scratch.path() / "chip.bin", setup.bitstream);
  if (!os::run_tool(iceunpack, {"chip.bin", "chip.asc"}, scratch.path(), setup.should_stop))
    return std::nullopt;
  const auto result =
      os::try_tool(icebox_vlog, {"-s", "-l", "-d", package, "chip.asc"}, scratch.path(), setup.should_stop);
  if (!result) return std::nullopt;
  if (result->code != 0) throw os::ToolFailure("error: " + os::failure_text(icebox_vlog, *result));
  os::write_file(scratch.path() / "chip.v", result->out);
  cached.take_from(scratch.path());
  return result->out;
}

/// The module's items. A pad that may float gets two more wires for what the chip does to it, and the PLL its
/// model.
std::string body_of(const std::string& module) {
  static const std::regex tri_state(R"(assign (pin_\w+) = (\S+) \? (\S+) : 1'bz;)");
  std::istringstream lines(module);
  std::string body;
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with("module") || line.starts_with("endmodule")) continue;
    if (line.starts_with("SB_PLL40_")) line = "taemu_pll #(";
    if (line.starts_with("  .PACKAGEPIN")) line = "  .REFERENCECLK(chip_clock),";
    if (line.ends_with("1'bz;"))
      line = std::regex_replace(line, tri_state, "assign $1_enable = $2, $1_level = $3;");
    body += line + "\n";
  }
  return body;
}

/// The module around the chip's items, as a device with ports. The chip takes the falling edge of its clock,
/// so one of its cycles gives the outputs for the next.
class Wrapper {
 public:
  Wrapper(const Sources& sources, const SimulationSetup& setup) {
    const Board& board = setup.board;
    wiring_ = fmt::format("assign pin_{} = chip_clock;\n", board.clock.text);
    add("uart_in", false, {0, 1}, {"pin_" + board.uart_in.text}, 1);
    add("uart_out", true, {0, 1}, {"pin_" + board.uart_out.text}, 1);
    const std::span<const TopPort> top = setup.tester.ports;
    const std::vector<WireReport> wires = assign_pins(sources, top, board);
    const auto pads = [&](const TopPort& port, std::string_view suffix) {
      std::vector<std::string> names;
      for (int bit = port.width; bit-- > 0;)
        names.push_back(fmt::format(
            "pin_{}{}", std::ranges::find(wires, port.bit_name(bit), &WireReport::port)->package_pin,
            suffix));
      return names;
    };
    using Kind = TopPort::Kind;
    const TopPort& reset = *std::ranges::find_if(top, [](const TopPort& port) { return !port.port; });
    add("is_reset", true, {0, 1}, {(reset.kind == Kind::reset ? "" : "!") + pads(reset, "").front()}, 1);
    const Settings& tester = setup.tester.lowering_input.plan.settings;
    for (const TopPort& port : top) {
      if (!port.port) continue;
      const Port& own = tester.ports[port.port];
      const std::string name = fmt::format("port_{}", port.port.index);
      positions[&port] = settings.ports.size();
      add(name, port.kind == Kind::output, own.values, pads(port, ""), own.initial);
      if (port.kind != Kind::line) continue;
      const bool is_driven = !tester.wiring.lines[own.line].drives.empty();
      for (const char* part : {"_level", "_enable"})
        add(name + part, true, own.values, is_driven ? pads(port, part) : std::vector<std::string>{"1'b0"},
            0);
    }
  }

  std::string text(const std::string& body) const {
    return fmt::format("module board(\n  input clk{}\n);\nwire chip_clock = !clk;\n{}{}endmodule\n", ports_,
                       body, wiring_);
  }

  Settings settings;
  std::map<const TopPort*, std::size_t> positions;

 private:
  void add(const std::string& name, bool is_output, Range values, const std::vector<std::string>& pads,
           std::int32_t initial) {
    const Port port{
        .pin = name, .device = DeviceId(0), .from_device = is_output, .values = values, .initial = initial};
    settings.ports.add(port);
    ports_ += fmt::format(",\n  {} [{}:0] {}", is_output ? "output" : "input", port.width() - 1, name);
    wiring_ += fmt::format(fmt::runtime(is_output ? "assign {0} = {{{1}}};\n" : "assign {{{1}}} = {0};\n"),
                           name, joined(pads));
  }

  std::string ports_;
  std::string wiring_;
};

}  // namespace

Chip::Chip(Sources& sources, const SimulationSetup& setup) {
  const std::optional<std::string> unpacked = unpack(setup);
  if (!unpacked) return;
  const Wrapper wrapper(sources, setup);
  positions_ = wrapper.positions;
  const std::vector ports(wrapper.settings.ports.begin(), wrapper.settings.ports.end());
  for (const Port& port : ports) pins_.push_back(port.initial);

  const std::filesystem::path file = scratch_.path() / "board.v";
  os::write_file(file, fmt::format("`define OSCILLATOR 64'd{}\n`define HERTZ 64'd{}\n{}{}", setup.board.hertz,
                                   setup.clock.hertz, cells_v_text, wrapper.text(body_of(*unpacked))));
  sources.read(file);
  DeviceSpec spec{.processes = {{"the simulated board"}},
                  .kind = {{.key = "verilog"}},
                  .files = {{file}},
                  .top = {"board"}};
  std::vector<devices::ToolDiagnostic> no_delays;
  try {
    device_ = devices::build_device(sources, {spec, ports, setup.clock.hertz, wrapper.settings, {&spec, 1}},
                                    setup.should_stop, no_delays)(/*seed=*/0);
  } catch (const BadInput& problem) {
    throw os::ToolFailure(
        fmt::format("error: Verilator cannot run the unpacked bitstream:\n{}", problem.what()));
  }
}

Cycle Chip::run(bool uart_in, Cycle until) {
  pins_.front() = uart_in ? 1 : 0;
  return std::min(device_->advance(pins_, until) + 1, until);
}

}  // namespace taemu::hardware
