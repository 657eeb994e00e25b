#include "runtime/hardware/board/top.hpp"

#include <algorithm>
#include <set>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "model/support/strings.hpp"
#include "runtime/hardware/board/link.hpp"
#include "runtime/hardware/export/lines.hpp"

namespace taemu::hardware {

extern const std::string_view link_v_text;

namespace {

std::string range_of(int width) { return width <= 1 ? "" : fmt::format("[{}:0] ", width - 1); }

std::string joined_or(const std::vector<std::string>& parts, std::string_view separator,
                      const char* otherwise) {
  return parts.empty() ? otherwise : joined(parts, separator);
}

class TopPrinter {
 public:
  explicit TopPrinter(const Top& top)
      : top_(top), plan_(top.tester.lowering_input.plan), ports_(plan_.settings.ports) {}

  std::string print() {
    out_.comment("The top of a tester on a board, written by taemu.");
    out_.comment(fmt::format("The base clock is {}. After power-on it makes one run by itself, with seed {}.",
                             frequency_text(top_.clock.hertz), top_.tester.lowering_input.seed));
    out_.blank();
    out_.add("`default_nettype none");
    out_.add("/* verilator lint_off DECLFILENAME */");
    open_module();
    add_clock();
    add_tester();
    for (const TopPort& port : top_.tester.ports) add_pad(port);
    add_generators();
    add_verdict();
    add_link();
    add_leds();
    out_.close("endmodule");
    return fmt::format("{}\n{}\n/* verilator lint_on DECLFILENAME */\n`default_nettype wire\n", out_.text(),
                       link_v_text);
  }

 private:
  using Kind = TopPort::Kind;

  bool has_running_led() const { return top_.board == nullptr || !top_.board->led_running.text.empty(); }
  std::string name_of(PortId id) const { return pin_name(plan_.network, ports_[id]); }
  /// A pin's value as the tester has it.
  std::string seen(PortId id) const {
    return ports_[id].from_device ? fmt::format("seen_{}", id.index) : name_of(id);
  }

  void instantiate(const std::string& module, const std::vector<std::string>& parameters,
                   const std::string& name, const std::vector<std::string>& connections) {
    out_.blank();
    if (parameters.empty()) {
      out_.open(fmt::format("{} {} (", module, name));
    } else {
      out_.open(module + " #(");
      out_.list(parameters, ",");
      out_.turn(fmt::format(") {} (", name));
    }
    out_.list(connections, ",");
    out_.close(");");
  }

  void open_module() {
    std::vector<std::string> ports{"input wire oscillator", "input wire uart_in", "output wire uart_out",
                                   "output wire led_passed", "output wire led_failed"};
    if (has_running_led()) ports.emplace_back("output wire led_running");
    for (const TopPort& port : top_.tester.ports) {
      const bool is_driven =
          port.kind == Kind::line && !plan_.settings.wiring.lines[ports_[port.port].line].drives.empty();
      const bool is_read = port.kind == Kind::input || port.kind == Kind::line;
      const char* direction = is_read ? "input" : "output";
      ports.push_back(
          fmt::format("{} wire {}{}", is_driven ? "inout" : direction, range_of(port.width), port.name));
    }
    out_.open("module top (");
    out_.list(ports, ",");
    out_.turn(");");
    out_.add("wire clk, locked, rst, loads, passed, failed;");
    out_.add("wire [3:0] nibble;");
  }

  void add_clock() {
    if (!top_.clock.pll) {
      out_.add("assign clk = oscillator;");
      return out_.add("assign locked = 1'b1;");
    }
    const auto [divr, divf, divq, filter_range] = *top_.clock.pll;
    const bool is_pad = top_.board->pll == Pll::pad;
    instantiate(
        is_pad ? "SB_PLL40_PAD" : "SB_PLL40_CORE",
        {R"(.FEEDBACK_PATH("SIMPLE"))", fmt::format(".DIVR(4'd{})", divr), fmt::format(".DIVF(7'd{})", divf),
         fmt::format(".DIVQ(3'd{})", divq), fmt::format(".FILTER_RANGE(3'd{})", filter_range)},
        "u_pll",
        {is_pad ? ".PACKAGEPIN(oscillator)" : ".REFERENCECLK(oscillator)", ".PLLOUTGLOBAL(clk)",
         ".LOCK(locked)", ".RESETB(1'b1)", ".BYPASS(1'b0)"});
  }

  void add_tester() {
    std::vector<std::string> connections{".clk(clk)", ".rst(rst)"};
    out_.blank();
    const auto connect = [&](const std::string& name, int width) {
      connections.push_back(fmt::format(".{0}({0})", name));
      if (std::ranges::count(top_.tester.ports, name, &TopPort::name) == 0)
        out_.add(fmt::format("wire {}{};", range_of(width), name));
    };
    const Circuit& circuit = top_.circuit;
    for (const NodeId input : circuit.inputs)
      connect(circuit.net_of(input).name, circuit.nodes[input].bounds.width());
    for (const Output& output : circuit.outputs) {
      if (output.name != "monitors") connect(output.name, output.width);
      if (output.name != "monitors") continue;
      connections.emplace_back(".monitors(monitors)");
      out_.add(fmt::format("wire [{}:0] monitors;", output.width - 1));
    }
    instantiate("tester", {}, std::string(tester_instance), connections);
    out_.blank();
  }

  void add_pad(const TopPort& port) {
    if (port.kind == Kind::reset) out_.add("assign device_reset = rst;");
    if (port.kind == Kind::reset_low) out_.add("assign device_reset_low = !rst;");
    if (port.kind == Kind::clock) out_.add("assign device_clock = clk;");
    if (port.kind != Kind::line) return;
    const Line& line = plan_.settings.wiring.lines[ports_[port.port].line];
    for (int bit = 0; bit < port.width && !line.drives.empty(); ++bit) {
      const auto bit_of = [&](PortId id) {
        return ports_[id].width() == 1 ? name_of(id) : fmt::format("{}[{}]", name_of(id), bit);
      };
      std::vector<std::string> enables;
      std::vector<std::string> lows;
      for (const Line::EnvironmentDrive& drive : line.drives) {
        const std::string is_low = "!" + bit_of(drive.level_port);
        enables.push_back(drive.enable_port ? bit_of(drive.enable_port) : is_low);
        lows.push_back(drive.enable_port ? enables.back() + " && " + is_low : is_low);
      }
      // An open drain must never drive high, not even while its two signals change.
      const std::string level = lows == enables ? "1'b0" : fmt::format("!({})", joined(lows, " || "));
      out_.add(
          fmt::format("assign {} = {} ? {} : 1'bz;", port.bit_name(bit), joined(enables, " || "), level));
    }
  }

  void add_generators() {
    const std::vector<std::uint64_t> draws = top_.tester.first_draws(top_.tester.lowering_input.seed);
    std::string nibble = "nibble";
    for (std::size_t i = 0; i < draws.size(); ++i) {
      const std::int32_t process = top_.tester.generators[i].index;
      instantiate("taemu_generator", {fmt::format(".FIRST(64'h{:016X})", draws[i])},
                  fmt::format("u_generator_{}", process),
                  {".clk(clk)", fmt::format(".steps(steps_{})", process), ".loads(loads)",
                   fmt::format(".nibble({})", nibble), fmt::format(".draw(draw_{})", process)});
      nibble = fmt::format("draw_{}[63:60]", process);
    }
  }

  /// Adds a flag that rises once one of these outputs has changed, and gives its name.
  std::string add_has_moved(std::span<const PortId> outputs) {
    std::vector<std::string> changes;
    for (const PortId id : outputs) {
      const Port& port = ports_[id];
      if (port.is_event) {
        changes.push_back(seen(id));
        continue;
      }
      // The level that comes through the synchroniser first is no change.
      const std::int64_t wait = port.sync + 1;
      const int width = Bounds{0, wait}.width();
      out_.add(fmt::format("reg [{}:0] wait_{};", width - 1, id.index));
      out_.add(fmt::format("reg {}before_{};", range_of(port.width()), id.index));
      out_.open("always @(posedge clk) begin");
      out_.add(fmt::format("before_{} <= {};", id.index, seen(id)));
      out_.add(
          fmt::format("if (rst) wait_{0} <= {1}'d{2}; else if (wait_{0} != 0) wait_{0} <= wait_{0} - 1'b1;",
                      id.index, width, wait));
      out_.close("end");
      changes.push_back(fmt::format("(wait_{0} == 0 && before_{0} != {1})", id.index, seen(id)));
    }
    std::string moved = fmt::format("has_moved_{}", ports_[outputs.front()].device.index);
    out_.add(fmt::format("reg {} = 1'b0;", moved));
    out_.add(
        fmt::format("always @(posedge clk) {0} <= !rst && ({0} || {1});", moved, joined(changes, " || ")));
    return moved;
  }

  void add_verdict() {
    const OwnRun& run = top_.own_run;
    std::vector<std::string> broken;
    std::vector<std::string> complete;
    if (run.fails_on_fault) broken.emplace_back("fault");
    for (const int bit : run.forbidden) broken.push_back(fmt::format("monitors[{}]", bit));
    for (const int bit : run.required) complete.push_back(fmt::format("monitors[{}]", bit));
    out_.blank();
    out_.comment("The verdict with no host. A device that never changes an output has not been tested.");
    for (const std::size_t query : run.must_be_met) complete.push_back(fmt::format("met_{}", query));
    for (const std::vector<PortId>& outputs : run.must_move) complete.push_back(add_has_moved(outputs));
    out_.add(fmt::format("wire broken = {};", joined_or(broken, " || ", "1'b0")));
    out_.add(fmt::format("wire complete = {};", joined_or(complete, " && ", "1'b1")));
  }

  /// The longest record that the block RAMs hold, up to 1024 words.
  int depth_bits(int pins) const {
    constexpr int word_bits = 17;
    int bits = 10;
    const auto rams = [&] { return (pins + word_bits + (4096 >> bits) - 1) / (4096 >> bits); };
    while (bits > 8 && top_.board != nullptr && rams() > top_.board->fpga.block_rams) --bits;
    return bits;
  }

  void add_link() {
    std::vector<std::string> pins;
    int width = 0;
    for (const RecordField& field : record_fields(ports_)) {
      pins.insert(pins.begin(), seen(field.port));
      width += field.width;
    }
    std::string head = head_bytes({top_.clock.hertz, top_.tester.identity});
    std::vector<unsigned char> highest_first(head.rbegin(), head.rend());
    instantiate(
        "taemu_link",
        {fmt::format(".BIT_CYCLES({})", cycles_per_bit(top_.clock.hertz).value()),
         fmt::format(".PINS({})", std::max(width, 1)), fmt::format(".DEPTH_BITS({})", depth_bits(width)),
         fmt::format(".HEAD(144'h{:02X})", fmt::join(highest_first, "")),
         fmt::format(".LAST(44'd{})", top_.own_run.cycles - 1),
         fmt::format(".JUDGES(1'b{:d})", top_.own_run.is_whole)},
        "u_link",
        {".clk(clk)", ".locked(locked)",
         // With no pins there is nothing to tell a host, and synthesis leaves the link's logic out.
         pins.empty() ? ".uart_in(1'b1)" : ".uart_in(uart_in)", ".uart_out(uart_out)",
         fmt::format(".pins({{{}}})", joined_or(pins, ", ", "1'b0")), ".broken(broken)",
         ".complete(complete)", ".rst(rst)", ".loads(loads)", ".nibble(nibble)", ".passed(passed)",
         ".failed(failed)"});
  }

  void add_leds() {
    const char* sense = top_.board != nullptr && top_.board->leds_are_low ? "!" : "";
    const auto light = [&](const char* led, const char* when) {
      out_.add(fmt::format("assign led_{} = {}({});", led, sense, when));
    };
    out_.blank();
    if (has_running_led()) light("running", "!rst");
    light("passed", has_running_led() ? "passed" : "passed || (!rst && !failed)");
    light("failed", has_running_led() ? "failed" : "failed || !rst");
  }

  const Top& top_;
  const Plan& plan_;
  const Table<PortId, Port>& ports_;
  Lines out_{"//"};
};

}  // namespace

std::vector<ExportFile> print_top(const Top& top) {
  std::vector<ExportFile> files = format_of(Language::verilog).print(top.circuit);
  files.insert(files.begin(), {"top.v", TopPrinter(top).print()});
  return files;
}

}  // namespace taemu::hardware
