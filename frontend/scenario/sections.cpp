#include "frontend/scenario/sections.hpp"

#include <fmt/format.h>

#include "frontend/scenario/map_reader.hpp"
#include "frontend/scenario/settings.hpp"

namespace taemu {
namespace {

/// Reads a map whose keys are names from the model.
void read_named(Scenario& scenario, const NodeReader& reader, const YamlNode& map,
                void (*set)(Scenario&, const Snippet&, std::string_view)) {
  reader.check_map(map);
  for (const YamlNode& entry : map.children) {
    if (const std::string advice = advice_for_stray(entry, map.key); !advice.empty())
      reader.fail(entry.origin, Code::bad_value, fmt::format("'{}' is not a name with a value", entry.key),
                  advice);
    reader.checked(entry,
                   [&](const Snippet& value) { set(scenario, {entry.key, entry.key_origin}, value.text); });
  }
}

void read_query(Scenario& scenario, const NodeReader& reader, const YamlNode& node) {
  reader.check_keys(node, "queries");
  MapReader map(scenario, reader, node, common_keys("queries"));
  map.read("name");
  map.read("expect");
  if (!map.has("trigger") && !map.has("response") && !map.has("within")) {
    map.require("formula", "a query");
  } else if (const YamlNode* formula = child(node, "formula")) {
    reader.fail(formula->key_origin, Code::conflicting_settings,
                "a query has either a 'formula', or a 'trigger', a 'response' and 'within'");
  } else {
    for (const std::string_view key : {"trigger", "response", "within"}) map.require(key, "a deadline");
  }
  map.read_rest();
}

void read_stimulus(Scenario& scenario, const NodeReader& reader, const YamlNode& node) {
  MapReader map(scenario, reader, node, common_keys("stimuli"));
  const std::string& what = map.one_of(string_array("send", "set", "csv"), "a stimulus");
  if (what == "csv") {
    for (const ScenarioKey& key : common_keys("stimuli")) {
      if (key.name != what) map.forbid(key.name, "has no meaning beside 'csv'");
    }
    return map.read(what);
  }
  map.read(what);
  if (what == "send") {
    map.forbid("value", "has no meaning beside 'send'");
  } else {
    map.require("value", "'set'");
  }
  if (!map.has("every")) {
    map.forbid("count", "needs 'every'");
    map.one_of(string_array("at", "every"), "a stimulus");
  }
  map.read("every");
  map.read_rest();
}

void check_inout_keys(const MapReader& map) {
  map.forbid("channel", "is not for an inout, which carries a variable");
  if (!map.has("drive")) map.forbid("drive_enable", "needs 'drive'");
  if (map.has("enable") || map.has("enable_low") || map.has("input") || map.has("output"))
    map.one_of(string_array("enable", "enable_low"), "a port with 'input' or 'output'");
}

void read_port(Scenario& scenario, const NodeReader& reader, const YamlNode& node) {
  MapReader map(scenario, reader, node, common_keys("devices.ports"));
  map.read("pin");
  map.read("direction");
  const PortSpec& port = scenario.devices.back().ports.back();
  if (port.from_device) map.forbid("constant", "is only for an input");
  if (port.is_inout) {
    check_inout_keys(map);
    map.require("variable", "an inout");
  } else {
    for (const std::string_view key : {"drive", "drive_enable", "pull"})
      map.forbid(key, "is only for an inout");
    for (const std::string_view key : split_pin_keys) map.forbid(key, "is only for an inout");
    map.read(port.from_device ? map.one_of(string_array("channel", "variable"), "a port")
                              : map.one_of(string_array("channel", "variable", "constant"), "a port"));
  }
  if (!map.has("channel")) map.forbid("pulse", "is only for a channel");
  for (const std::string_view key : {"sync", "header"}) {
    if (map.has("constant")) map.forbid(key, "has no meaning beside 'constant'");
  }
  map.read_rest();
}

/// Refuses the ports of the last device that its kind cannot have.
void check_ports_for_kind(Scenario& scenario, const NodeReader& reader, const YamlNode& ports,
                          const DeviceSyntax& syntax) {
  auto port = scenario.devices.back().ports.begin();
  for (const YamlNode& node : ports.children) {
    const bool is_inout = port++->is_inout;
    const MapReader map(scenario, reader, node, {});
    for (const std::string_view key : split_pin_keys) {
      if (!syntax.is_module()) map.forbid(key, "is only for " + reader.keys().kinds_with(module_key));
    }
    if (syntax.kind.execution != Execution::by_host) continue;
    map.forbid("constant", "is not for SystemC, whose pins your own program ties");
    if (is_inout) {
      reader.fail(
          child(node, "direction")->origin, Code::conflicting_settings,
          "a SystemC device cannot have an inout",
          "resolve the line in your program, with an 'out' port for its value and an 'in' port for the "
          "environment's drive");
    }
  }
}

/// Reads the key that chooses the kind of the last device, and the keys which that kind adds.
void read_kind(Scenario& scenario, const NodeReader& reader, const YamlNode& node) {
  const KeyTable& table = reader.keys();
  std::vector<std::string_view> names;
  for (const DeviceSyntax& syntax : table.kinds()) names.push_back(syntax.kind.key);
  const YamlNode& entry = reader.one_of(node, names, "a device");
  const DeviceSyntax& syntax = table.kinds().at(parse_choice(entry.key, names));
  DeviceSpec& device = scenario.devices.back();
  device.kind = {syntax.kind, entry.key_origin};

  MapReader map(scenario, reader, node, syntax.keys);
  for (const std::string_view key : table.foreign_keys(syntax))
    map.forbid(key, "is only for " + table.kinds_with(key));
  if (syntax.files == DeviceSyntax::Files::none)
    reader.checked(entry, [](const Snippet& value) { parse_choice(value.text, string_array("true")); });
  for (const std::string_view key : syntax.refused_keys) map.forbid(key, syntax.refusal);
  switch (syntax.files) {
    case DeviceSyntax::Files::none: break;
    case DeviceSyntax::Files::one: device.files = {reader.path_of(entry)}; break;
    case DeviceSyntax::Files::one_or_more:
      for (const YamlNode& file : reader.one_or_more(entry)) device.files.push_back(reader.path_of(file));
      break;
  }
  check_ports_for_kind(scenario, reader, *child(node, "ports"), syntax);
  if (syntax.check != nullptr) syntax.check(map, device);
  map.read_rest();
}

void read_device(Scenario& scenario, const NodeReader& reader, const YamlNode& node) {
  MapReader map(scenario, reader, node, common_keys("devices"));
  for (const std::string_view key : {"process", "latency", "ports"}) map.read(key);
  read_kind(scenario, reader, node);
  map.read("time_limit");
  map.read_rest();
}

}  // namespace

void read_section(Scenario& scenario, const NodeReader& reader, const YamlNode& node) {
  reader.check_map(node);
  reader.check_keys(node, node.key);
  MapReader(scenario, reader, node, common_keys(node.key)).read_rest();
}

void read_constants(Scenario& scenario, const NodeReader& reader, const YamlNode& node) {
  read_named(scenario, reader, node, set_constant);
}

void read_policies(Scenario& scenario, const NodeReader& reader, const YamlNode& node) {
  if (node.kind == YamlNode::Kind::map) return read_named(scenario, reader, node, set_policy);
  set_policy_text(scenario, reader.text_of(node));
}

void read_signals(Scenario& scenario, const NodeReader& reader, const YamlNode& node) {
  std::vector<Snippet>& signals = scenario.trace.signals;
  signals.clear();
  if (node.kind != YamlNode::Kind::list) return signals.push_back(reader.text_of(node));
  if (node.children.empty())
    reader.fail(node.origin, Code::bad_value, "'signals' is empty", "use --no-trace to write no trace");
  for (const YamlNode& pattern : node.children) signals.push_back(reader.text_of(pattern));
}

void read_values(Scenario& scenario, const NodeReader& reader, const YamlNode& node) {
  for (const YamlNode& entry : reader.one_or_more(node)) scenario.values.push_back(reader.text_of(entry));
}

void read_allowed(Scenario& scenario, const NodeReader& reader, const YamlNode& node) {
  if (node.kind == YamlNode::Kind::list && node.children.empty()) return;
  for (const YamlNode& entry : reader.one_or_more(node))
    reader.checked(entry, [&](const Snippet& name) { allow_warning(scenario, name); });
}

void read_queries(Scenario& scenario, const NodeReader& reader, const YamlNode& node) {
  if (node.kind == YamlNode::Kind::text) {
    scenario.query_file = reader.path_of(node);
    return;
  }
  if (node.kind != YamlNode::Kind::list) {
    reader.fail(node.origin, Code::bad_value, "'queries' takes a list, or the name of a .q file",
                "start each query with '- '; write [] for none, or leave the key out for the model's own");
  }
  scenario.queries.emplace();
  for (const YamlNode& entry : node.children) {
    ListedQuery& query = scenario.queries->emplace_back();
    if (entry.kind == YamlNode::Kind::map) {
      read_query(scenario, reader, entry);
    } else {
      query.form = reader.text_of(entry);
    }
  }
}

void read_stimuli(Scenario& scenario, const NodeReader& reader, const YamlNode& node) {
  for (const YamlNode& entry : reader.maps_of(node, "stimuli")) {
    scenario.stimuli.emplace_back();
    read_stimulus(scenario, reader, entry);
  }
}

void read_stimulus_times(Scenario& scenario, const NodeReader& reader, const YamlNode& node) {
  StimulusSpec& stimulus = scenario.stimuli.back();
  StimulusEvent event = stimulus.events.front();
  stimulus.events.clear();
  for (const YamlNode& time : stimulus.every ? std::vector{node} : reader.one_or_more(node)) {
    event.time = {reader.parsed(time, parse_moment), time.origin};
    stimulus.events.push_back(event);
  }
}

void read_script(Scenario& scenario, const NodeReader& reader, const YamlNode& node) {
  for (const YamlNode& entry : reader.maps_of(node, "script")) {
    const bool follows_take = !scenario.script.empty() && !scenario.script.back().edges.empty();
    scenario.script.push_back({.origin = entry.origin});
    MapReader map(scenario, reader, entry, common_keys("script"));
    const bool is_pause = map.has("wait") && entry.children.size() == 1;
    if (!is_pause && map.one_of(string_array("take", "with", "await"), "a line of a script") != "take")
      map.forbid("wait", "goes with 'take', or on a line of its own");
    if (!follows_take) map.forbid("with", "must follow a 'take'");
    map.read_rest();
  }
  if (node.children.empty()) reader.fail(node.origin, Code::bad_value, "a script needs at least one line");
}

void read_script_edges(Scenario& scenario, const NodeReader& reader, const YamlNode& node) {
  ScriptLineSpec& line = scenario.script.back();
  line.joins = node.key == "with";
  for (const YamlNode& edge : reader.one_or_more(node)) line.edges.push_back(reader.text_of(edge));
}

void read_devices(Scenario& scenario, const NodeReader& reader, const YamlNode& node) {
  for (const YamlNode& entry : reader.maps_of(node, "devices")) {
    scenario.devices.emplace_back();
    read_device(scenario, reader, entry);
  }
}

void read_processes(Scenario& scenario, const NodeReader& reader, const YamlNode& node) {
  for (const YamlNode& process : reader.one_or_more(node))
    scenario.devices.back().processes.push_back(reader.text_of(process));
}

void read_parameters(Scenario& scenario, const NodeReader& reader, const YamlNode& node) {
  reader.check_map(node);
  for (const YamlNode& entry : node.children) {
    const Snippet name{entry.key, entry.key_origin};
    reader.check_identifier(name);
    scenario.devices.back().parameters.push_back({name, reader.parsed(entry, parse_model_value)});
  }
}

void read_header(Scenario& scenario, const NodeReader& reader, const YamlNode& node) {
  for (const YamlNode& pin : reader.one_or_more(node))
    scenario.devices.back().ports.back().header.push_back(reader.text_of(pin));
}

void read_ports(Scenario& scenario, const NodeReader& reader, const YamlNode& node) {
  for (const YamlNode& entry : reader.maps_of(node, "devices.ports")) {
    scenario.devices.back().ports.emplace_back();
    read_port(scenario, reader, entry);
  }
  if (node.children.empty()) reader.fail(node.origin, Code::bad_value, "a device needs at least one port");
}

}  // namespace taemu
