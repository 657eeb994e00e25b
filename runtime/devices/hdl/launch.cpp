#include "runtime/devices/hdl/launch.hpp"

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "runtime/devices/hdl/edges.hpp"
#include "runtime/os/files.hpp"

namespace taemu::devices {

extern const std::string_view protocol_hpp_text;
extern const std::string_view serve_hpp_text;
extern const std::string_view edges_hpp_text;
extern const std::string_view module_hpp_text;

namespace {

std::array<std::pair<const char*, std::string_view>, 4> embedded_headers() {
  return {{{"protocol.hpp", protocol_hpp_text},
           {"serve.hpp", serve_hpp_text},
           {"hdl/edges.hpp", edges_hpp_text},
           {"hdl/module.hpp", module_hpp_text}}};
}

bool is_module_on_base_clock(const DeviceSpec& spec, std::int64_t hertz) {
  return !spec.top.text.empty() && (spec.hertz == 0 || spec.hertz == hertz);
}

/// True if another module on the base clock reads one of the device's outputs.
bool feeds_module(const DeviceSetup& setup) {
  const Table<PortId, Port>& ports = setup.settings.ports;
  return std::ranges::any_of(ports, [&](const Port& port) {
    return port.source && ports[port.source].device == setup.ports.front().device &&
           is_module_on_base_clock(setup.all_specs[port.device.index], setup.hertz);
  });
}

}  // namespace

Launch module_launch(const DeviceJob& job) {
  const DeviceSpec& spec = job.spec();
  Launch launch = common_launch(job.setup);
  launch.folder = folder_of(spec.files.front());
  protocol::Setup& setup = launch.setup;
  setup.device_hertz = spec.hertz;
  setup.clock = spec.clock.text;
  setup.reset = spec.reset ? spec.reset->text : "";
  setup.reset_is_low = spec.reset_is_low;
  if (is_module_on_base_clock(spec, setup.hertz)) {
    // The reader's falling edge must not see what this module does on the same edge.
    setup.is_wired |= feeds_module(job.setup);
    launch.waits_to_fall = setup.is_wired;
  }

  const std::int64_t shortest = protocol::ClockEdges(setup).cycles_per_period();
  for (std::size_t i = 0; i < setup.pins.size(); ++i) {
    const protocol::Pin& pin = setup.pins[i];
    if (!pin.is_event || pin.is_output || pin.pulse >= shortest) continue;
    job.reject(launch.pin_origins[i],
               fmt::format("a pulse on '{}' is shorter than a period of the device's clock", pin.name),
               fmt::format("set 'pulse' to {} or more", shortest));
  }
  return launch;
}

std::filesystem::path folder_of(const LocatedPath& file) {
  return std::filesystem::absolute(file.value).parent_path();
}

std::string module_headers() {
  std::string all;
  for (const auto& [name, text] : embedded_headers()) all += text;
  return all;
}

void write_module_headers(const std::filesystem::path& folder) {
  for (const auto& [name, text] : embedded_headers()) os::write_file(folder / "runtime/devices" / name, text);
}

}  // namespace taemu::devices
