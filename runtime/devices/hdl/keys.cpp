#include "runtime/devices/hdl/keys.hpp"

#include "frontend/scenario/map_reader.hpp"

namespace taemu::devices {
namespace {

void check_module_keys(MapReader& map, DeviceSpec& device) {
  device.clock.origin = device.kind.origin;
  map.read("top");
  map.read("clock");
  for (const PortSpec& port : device.ports) map.reader().check_identifier(port.pin);
  if (map.has("reset") || map.has("reset_low")) map.one_of(string_array("reset", "reset_low"), "a device");
}

template <bool is_low>
void set_reset(Scenario& scenario, const KeyValue& value) {
  scenario.devices.back().reset = value;
  scenario.devices.back().reset_is_low = is_low;
}

constexpr auto initial_choices = string_array("zero", "random");

void set_initial(Scenario& scenario, const KeyValue& value) {
  DeviceSpec& device = scenario.devices.back();
  (value.choice() == 0 ? device.starts_zero : device.starts_random) = true;
}

}  // namespace

DeviceSyntax with_module_keys(DeviceSyntax syntax, std::string_view owner) {
  const ValueShape name{ValueType::identifier};
  const ValueShape frequency{ValueType::frequency};
  syntax.keys.insert(
      syntax.keys.begin(),
      {{"devices", "top", "Its top module or entity.", name,
        [](Scenario& s, const KeyValue& v) { s.devices.back().top = v; }, owner},
       {"devices", "clock", "Its clock pin. The default is clk.", name,
        [](Scenario& s, const KeyValue& v) { s.devices.back().clock = v; }},
       {"devices", "reset", "Its reset pin, active high.", name, set_reset<false>},
       {"devices", "reset_low", "In place of reset, active low.", name, set_reset<true>},
       {"devices", "frequency", "Its own clock. A module without one runs on the base clock.", frequency,
        [](Scenario& s, const KeyValue& v) { s.devices.back().hertz = parse_hertz(v.text); }},
       {"devices",
        "initial",
        "What a register with no initial value starts from. In VHDL the default is undefined.",
        {.type = ValueType::choice, .choices = initial_choices},
        set_initial}});
  syntax.files = DeviceSyntax::Files::one_or_more;
  syntax.check = check_module_keys;
  syntax.schema_rule = R"({"not": {"required": ["reset", "reset_low"]}})";
  return syntax;
}

}  // namespace taemu::devices
