#include "runtime/hardware/board/pinout.hpp"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "model/network/errors.hpp"
#include "model/network/text.hpp"
#include "model/support/strings.hpp"
#include "runtime/hardware/board/clock.hpp"

namespace taemu::hardware {
namespace {

std::string device_pin(const Network& network, const Port& port) {
  return one_line(fmt::format("pin {} of {}", port.pin, network.processes[port.process].name));
}

std::vector<Snippet> header_of(const Port& port, std::span<const DeviceSpec> devices) {
  const std::vector<PortSpec>& listed = devices[port.device.index].ports;
  return std::ranges::find(listed, port.pin, [](const PortSpec& spec) { return spec.pin.text; })->header;
}

/// A port that has a pin on the board, with the devices' pins that share its wire.
TopPort top_port(const Plan& plan, std::span<const DeviceSpec> devices, PortId id) {
  using Kind = TopPort::Kind;
  const Port& port = plan.settings.ports[id];
  const Kind plain = port.from_device ? Kind::input : Kind::output;
  TopPort top{port.line ? Kind::line : plain,
              pin_name(plan.network, port),
              port.width(),
              {},
              id,
              port.line && plan.settings.wiring.lines[port.line].pulls_up};
  std::vector<std::string> pins;
  for (const Port& other : plan.settings.ports) {
    if (&other != &port && other.source != id) continue;
    pins.push_back(device_pin(plan.network, other));
    const std::vector<Snippet> header = header_of(other, devices);
    if (header.empty()) continue;
    if (!top.header.empty())
      throw Refusal("another port on this wire has a 'header' already", header.front().origin);
    if (std::ssize(header) != top.width) {
      throw Refusal(fmt::format("'header' names {}, and {} has {}", counted(std::ssize(header), "pin"),
                                pins.back(), counted(top.width, "bit")),
                    header.front().origin);
    }
    top.header = header;
  }
  top.meaning = joined(pins, " and ");
  if (port.line) top.meaning += top.pulls_up ? ", and a pull-up resistor" : ", and a pull-down resistor";
  return top;
}

/// Adds a reset or the clock, if some device takes it.
void add_control(std::vector<TopPort>& ports, std::span<const DeviceSpec> devices, TopPort port,
                 const auto& takes_it) {
  std::vector<std::string> names;
  for (const DeviceSpec& device : devices) {
    if (takes_it(device)) names.push_back(one_line(device.name()));
  }
  port.meaning += joined(names, " and ");
  if (!names.empty()) ports.push_back(std::move(port));
}

std::string pin_line(const std::string& port, const std::string& pin, bool pulls_up = false) {
  return fmt::format("set_io {}{} {}\n", pulls_up ? "-pullup yes " : "", port, pin);
}

}  // namespace

std::vector<TopPort> top_ports(const Plan& plan, std::span<const DeviceSpec> devices) {
  using Kind = TopPort::Kind;
  std::vector<TopPort> ports;
  for (const PortId id : plan.settings.ports.ids()) {
    if (!plan.settings.ports[id].source && !plan.settings.ports[id].is_drive)
      ports.push_back(top_port(plan, devices, id));
  }
  const auto resets_low = [](const DeviceSpec& device) {
    return device.reset_is_low || !device.mcu.text.empty();
  };
  add_control(ports, devices, {Kind::reset, "device_reset", 1, "the reset of "}, std::not_fn(resets_low));
  add_control(ports, devices, {Kind::reset_low, "device_reset_low", 1, "the active-low reset of "},
              resets_low);
  add_control(ports, devices, {Kind::clock, "device_clock", 1, "the clock of "}, is_on_base_clock);
  return ports;
}

std::vector<WireReport> assign_pins(const Sources& sources, std::span<const TopPort> ports,
                                    const Board& board) {
  std::vector<std::string> names;
  for (const HeaderPin& pin : board.header) names.push_back(pin.name);
  const auto find = [&](const Snippet& name) {
    const auto found = std::ranges::find(board.header, lower_case(name.text),
                                         [](const HeaderPin& pin) { return lower_case(pin.name); });
    if (found != board.header.end()) return &*found;
    throw BadInput(diagnose(sources, name.origin, Code::unknown_name,
                            fmt::format("the {} has no header pin '{}'", board.name, name.text),
                            "its pins are " + joined(names)));
  };
  std::set<const HeaderPin*> taken;
  std::int64_t needed = 0;
  for (const TopPort& port : ports) {
    needed += port.width;
    for (const Snippet& name : port.header) {
      if (taken.insert(find(name)).second) continue;
      throw BadInput(diagnose(sources, name.origin, Code::bad_value,
                              fmt::format("header pin {} is used twice", name.text),
                              "give each bit a pin of its own"));
    }
  }
  if (needed > std::ssize(board.header)) {
    const TopPort& widest = *std::ranges::max_element(ports, {}, &TopPort::width);
    throw BadInput(
        Diagnostic{.code = Code::limit,
                   .message = fmt::format("the scenario needs {} header pins, and the {} has {}", needed,
                                          board.name, board.header.size()),
                   .advice = fmt::format("a variable takes a pin for each bit of its range; {} takes {}",
                                         widest.meaning, widest.width)});
  }
  std::vector<WireReport> wires;
  const HeaderPin* free = board.header.data();
  for (const TopPort& port : ports) {
    for (int bit = 0; bit < port.width; ++bit) {
      while (port.header.empty() && !taken.insert(free).second) ++free;
      const HeaderPin& pin = *(port.header.empty() ? free : find(port.header[bit]));
      wires.push_back({pin.name, pin.pin.text, port.bit_name(bit),
                       port.width == 1 ? port.meaning : fmt::format("bit {} of {}", bit, port.meaning)});
    }
  }
  return wires;
}

std::string pcf_text(std::span<const TopPort> ports, std::span<const WireReport> wires, const Board& board) {
  std::string text = fmt::format("# The pins of a tester on the {}, written by taemu.\n", board.name);
  text += pin_line("oscillator", board.clock.text) + pin_line("uart_in", board.uart_in.text, true) +
          pin_line("uart_out", board.uart_out.text) + pin_line("led_passed", board.led_passed.text) +
          pin_line("led_failed", board.led_failed.text);
  if (!board.led_running.text.empty()) text += pin_line("led_running", board.led_running.text);
  auto wire = wires.begin();
  for (const TopPort& port : ports) {
    for (int bit = 0; bit < port.width; ++bit, ++wire)
      text += pin_line(wire->port, wire->package_pin, port.pulls_up);
  }
  return text;
}

std::string wiring_text(std::span<const WireReport> wires, const Board& board) {
  std::vector<WireReport> rows{{"header", "FPGA", "port", "wire it to"}};
  rows.insert(rows.end(), wires.begin(), wires.end());
  rows.push_back({"GND", "", "", "the ground of each device"});
  const auto cell = [&](const WireReport& row, std::string WireReport::* column) {
    std::size_t width = 0;
    for (const WireReport& other : rows) width = std::max(width, width_of(other.*column));
    return padded(row.*column, width + 2);
  };
  std::string text = fmt::format(
      "# The wiring of the {}, written by taemu. Its pins take no more than 3.3 V.\n", board.name);
  for (const WireReport& row : rows)
    text += cell(row, &WireReport::header) + cell(row, &WireReport::package_pin) +
            cell(row, &WireReport::port) + row.meaning + "\n";
  return text;
}

std::string constraints_template(std::span<const TopPort> ports, std::int64_t hertz) {
  std::string text = fmt::format(
      "# The constraints of a tester, written by taemu. Put a pin of your FPGA in the place of each PIN.\n"
      "create_clock -period {:.3f} [get_ports oscillator]\n",
      1e9 / static_cast<double>(hertz));
  using Kind = TopPort::Kind;
  std::vector<TopPort> all{{Kind::input, "oscillator", 1, "a clock of " + frequency_text(hertz)},
                           {Kind::input, "uart_in", 1, "the host's TX"},
                           {Kind::output, "uart_out", 1, "the host's RX"}};
  for (const char* led : {"led_running", "led_passed", "led_failed"})
    all.push_back({Kind::output, led, 1, "an LED that a high level lights"});
  all.insert(all.end(), ports.begin(), ports.end());
  for (const TopPort& port : all) {
    text += fmt::format("\n# To {}.\n", port.meaning);
    for (int bit = 0; bit < port.width; ++bit)
      text += fmt::format("set_property -dict {{PACKAGE_PIN PIN IOSTANDARD LVCMOS33}} [get_ports {{{}}}]\n",
                          port.bit_name(bit));
  }
  return text;
}

}  // namespace taemu::hardware
