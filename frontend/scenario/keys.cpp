#include "frontend/scenario/keys.hpp"

#include <algorithm>
#include <array>
#include <limits>

#include "frontend/scenario/sections.hpp"
#include "frontend/scenario/stimulus_table.hpp"
#include "model/support/strings.hpp"

namespace taemu {
namespace {

constexpr std::int64_t max_int32 = std::numeric_limits<std::int32_t>::max();
constexpr std::int64_t max_sync_registers = 1000;
constexpr std::int64_t longest_pulse = 1'000'000'000;
constexpr std::int64_t longest_wait = 1'000'000'000'000;
constexpr std::int32_t usual_sync_registers = 2;

constexpr auto fault_reactions = string_array("stop", "continue");
constexpr auto trace_formats = string_array("vcd", "fst");
constexpr auto directions = string_array("in", "out", "inout");
constexpr auto pulls = string_array("up", "down");
template <class Enum>
constexpr auto choices_of = enum_names(Enum{});

constexpr ValueShape integer_shape(std::int64_t low, std::int64_t high = max_cycles) {
  return {.type = ValueType::integer, .low = low, .high = high};
}

constexpr ValueShape choice_shape(std::span<const std::string_view> choices,
                                  ValueForm form = ValueForm::single) {
  return {.type = ValueType::choice, .form = form, .choices = choices};
}

ListedQuery& last_query(Scenario& scenario) { return scenario.queries->back(); }
ListedDeadline& last_deadline(Scenario& scenario) {
  return std::get<ListedDeadline>(last_query(scenario).form);
}
PortSpec& last_port(Scenario& scenario) { return scenario.devices.back().ports.back(); }

std::chrono::milliseconds milliseconds_of(const KeyValue& limit) {
  return std::chrono::ceil<std::chrono::milliseconds>(parse_time_limit(limit.text));
}

void set_divider(Scenario& scenario, const KeyValue& value) {
  scenario.clock.auto_divider = lower_case(value.text) == "auto";
  if (scenario.clock.auto_divider) return;
  scenario.clock.divider = {value.integer(), value.origin};
  const bool from_option = !value.origin.file;
  if (from_option) scenario.clock.time_unit.reset();
}

/// Resolves verifyta's path against the scenario's folder. A bare name that is no file there is left for the
/// PATH.
void set_verifyta(Scenario& scenario, const KeyValue& value) {
  const std::filesystem::path name = value.text;
  std::error_code ignored;
  const bool is_path = name.has_parent_path() || is_regular_file(value.path().value, ignored);
  scenario.verifyta = {is_path ? absolute(value.path().value, ignored) : name, value.origin};
}

void set_within(Scenario& scenario, const KeyValue& value) {
  try {
    last_deadline(scenario).within = value.integer();
  } catch (BadValue& problem) {
    if (problem.advice.empty()) problem.advice = "it counts model time units";
    throw;
  }
}

void set_direction(Scenario& scenario, const KeyValue& value) {
  PortSpec& port = last_port(scenario);
  const std::string_view direction = directions.at(value.choice());
  port.from_device = direction != "in";
  port.is_inout = direction == "inout";
  port.sync = port.from_device ? usual_sync_registers : 0;
}

template <bool is_low>
void set_enable(Scenario& scenario, const KeyValue& value) {
  last_port(scenario).inout.enable = value;
  last_port(scenario).inout.enable_is_low = is_low;
}

template <bool is_channel>
void set_stimulus_target(Scenario& scenario, const KeyValue& value) {
  scenario.stimuli.back() = {.origin = value.origin, .events = {{.target = {value, is_channel}}}};
}

/// Sets a stimulus's period, which is also its first time unless `at` gives that.
void set_period(Scenario& scenario, const KeyValue& value) {
  StimulusSpec& stimulus = scenario.stimuli.back();
  stimulus.every = stimulus.events.front().time = {parse_duration(value.text), value.origin};
}

using Given = const KeyValue&;

// The sections stand in the order of the top level, and then the ports. The advice for a key in the wrong
// place names the first section that has it.
// clang-format off
constexpr auto key_rows = std::to_array<ScenarioKey>({
    {"", "model", "A UPPAAL model, XML or XTA.",
     {ValueType::text}, [](Scenario& s, Given v) { s.model = v.path(); }},
    {"", "extends", "In place of model: a scenario that gives all but the run, the script and the trace.",
     {ValueType::text}, read_extended},
    {"", "constants", "New values for the model's global constants.",
     {ValueType::model_value, ValueForm::by_name}, read_constants},
    {"", "clock", "The tester's clock: divider = frequency * time_unit / resolution.",
     {ValueType::map}, read_section},
    {"", "run", "How long and in what way the tester runs.",
     {ValueType::map}, read_section},
    {"", "uppaal", "Where UPPAAL's verdicts come from.",
     {ValueType::map}, read_section},
    {"", "queries", "A list of queries, or the name of a .q file. Left out, the model's own apply.",
     {ValueType::map, ValueForm::text_or_list}, read_queries},
    {"", "devices", "Real controllers, each in the place of a process.",
     {ValueType::map, ValueForm::list}, read_devices},
    {"", "stimuli", "Sends and writes at given times.",
     {ValueType::map, ValueForm::list}, read_stimuli},
    {"", "script", "The choices of a directed test, each timed from the line before.",
     {ValueType::map, ValueForm::nonempty_list}, read_script},
    {"", "values", "With devices: a variable whose values the report lists, or a list of them.",
     {ValueType::text, ValueForm::one_or_more}, read_values},
    {"", "trace", "The waveform.",
     {ValueType::map}, read_section},
    {"", "allow", "The code of a warning to silence, or `untested` or `undecided` to accept that failure; "
                  "or a list of them.",
     {ValueType::text, ValueForm::zero_or_more}, read_allowed},

    {"clock", "frequency", "The base clock. The default is 50 MHz.",
     {ValueType::frequency}, [](Scenario& s, Given v) { s.clock.hertz = parse_hertz(v.text); }},
    {"clock", "time_unit", "The real length of one model time unit, such as 1 us.",
     {ValueType::real_time},
     [](Scenario& s, Given v) { s.clock.time_unit = {parse_picoseconds(v.text), v.origin}; }},
    {"clock", "divider", "Cycles in a tick, or auto for the least that fits the run. The default is 50.",
     {.type = ValueType::cycles_or_auto, .low = 1}, set_divider},
    {"clock", "resolution", "Ticks in a model time unit. The default is 1.",
     integer_shape(1, max_resolution), [](Scenario& s, Given v) { s.clock.resolution = v.integer(); }},
    {"clock", "timers", "64-bit stamps (wide, the default), or saturating counters (narrow).",
     choice_shape(choices_of<Timers>),
     [](Scenario& s, Given v) { s.clock.timers = parse_enum<Timers>(v.text); }},

    {"run", "ticks", "The length of the run. The default is 1000.",
     integer_shape(1), [](Scenario& s, Given v) { s.run.ticks = {v.integer(), v.origin}; }},
    {"run", "duration", "In place of ticks: real time (1 ms), or whole model time units (500).",
     {ValueType::duration},
     [](Scenario& s, Given v) { s.run.duration = {parse_duration(v.text), v.origin}; }},
    {"run", "policy", "When an edge fires; or a map from default, processes and templates to that.",
     choice_shape(choices_of<Policy>, ValueForm::single_or_by_name), read_policies},
    {"run", "seed", "The seed of the random policy. The default is 1.",
     {ValueType::unsigned_integer}, [](Scenario& s, Given v) { s.run.seed = parse_unsigned(v.text); }},
    {"run", "runs", "More than 1 makes a campaign, in which run i, from 0, uses seed + i.",
     integer_shape(1), [](Scenario& s, Given v) { s.run.runs = v.integer(); }},
    {"run", "on_fault", "Whether a fault ends the run. It fails the run either way.",
     choice_shape(fault_reactions), [](Scenario& s, Given v) { s.run.stop_on_fault = v.choice() == 0; }},
    {"run", "expect_fault", "The run passes only with this fault, and no other.",
     choice_shape(choices_of<Fault::Kind>),
     [](Scenario& s, Given v) { s.run.expect_fault = parse_enum<Fault::Kind>(v.text); }},
    {"run", "max_slips", "The run fails with more slips than this.",
     integer_shape(0), [](Scenario& s, Given v) { s.run.max_slips = v.integer(); }},

    {"uppaal", "log", "The saved output of verifyta.",
     {ValueType::text}, [](Scenario& s, Given v) { s.log = v.path(); }},
    {"uppaal", "verifyta", "The path of verifyta, to run it now.",
     {ValueType::text}, set_verifyta},
    {"uppaal", "time_limit", "How long verifyta may take. The default is 300 s.",
     {ValueType::time_limit}, [](Scenario& s, Given v) { s.verifyta_time_limit = milliseconds_of(v); }},

    {"queries", "name", "What the reports call it.",
     {ValueType::text}, [](Scenario& s, Given v) { last_query(s).name = v.text; }},
    {"queries", "formula", "A UPPAAL query.",
     {ValueType::text}, [](Scenario& s, Given v) { last_query(s).form = Snippet{v.text, v.origin}; }},
    {"queries", "expect", "The verdict that passes. The default is satisfied.",
     choice_shape(choices_of<Verdict>),
     [](Scenario& s, Given v) { last_query(s).expect = {parse_enum<Verdict>(v.text), v.origin}; }},
    {"queries", "trigger", "What opens a deadline: a predicate, or a channel's name with !.",
     {ValueType::text}, [](Scenario& s, Given v) { last_query(s).form = ListedDeadline{.trigger = v}; }},
    {"queries", "response", "What meets the deadline, in the same form.",
     {ValueType::text}, [](Scenario& s, Given v) { last_deadline(s).response = v; }},
    {"queries", "within", "The deadline, in whole model time units.",
     integer_shape(0, max_int32), set_within},

    // KeyTable adds the keys of the kinds of device after `process` and after `latency`.
    {"devices", "process", "The process that specifies it, or a list of them.",
     {ValueType::text, ValueForm::one_or_more}, read_processes, "a device"},
    {"devices", "latency", "How much later than the specification gives it an output may reach its pin.",
     {ValueType::moment},
     [](Scenario& s, Given v) { s.devices.back().latency = {parse_moment(v.text), v.origin}; }},
    {"devices", "parameters", "Verilog parameters, VHDL generics, C macros, or Lua's table parameters.",
     {ValueType::model_value, ValueForm::by_identifier}, read_parameters},
    {"devices", "time_limit", "How long it may take for one answer. The default is 10 s.",
     {ValueType::time_limit}, [](Scenario& s, Given v) { s.devices.back().time_limit = milliseconds_of(v); }},
    {"devices", "ports", "How its pins map to the model.",
     {ValueType::map, ValueForm::nonempty_list}, read_ports, "a device"},

    {"stimuli", "send", "A channel to send on.",
     {ValueType::text}, set_stimulus_target<true>},
    {"stimuli", "set", "In place of send: a variable to write.",
     {ValueType::text}, set_stimulus_target<false>},
    {"stimuli", "value", "What set writes.",
     {ValueType::model_value},
     [](Scenario& s, Given v) { s.stimuli.back().events.front().value = parse_model_value(v.text); }},
    {"stimuli", "at", "A time or a sorted list of times. With every, the first time.",
     {ValueType::moment, ValueForm::one_or_more}, read_stimulus_times},
    {"stimuli", "every", "A period.",
     {ValueType::duration}, set_period},
    {"stimuli", "count", "With every: how many times in all.",
     integer_shape(1, max_int32),
     [](Scenario& s, Given v) { s.stimuli.back().count = static_cast<std::int32_t>(v.integer()); }},
    {"stimuli", "csv", "In place of all other keys: a file of rows time,channel or time,variable,value.",
     {ValueType::text},
     [](Scenario& s, const NodeReader& reader, const YamlNode& node) {
       s.stimuli.back() = read_stimulus_table(reader, node);
     }},

    {"script", "wait", "Ticks after the line before. Alone it is a pause, which as the last line ends the run.",
     integer_shape(0, longest_wait), [](Scenario& s, Given v) { s.script.back().wait = v.integer(); }},
    {"script", "take", "An edge, such as 'Env: a -> b, req!'; or a list that also has its listeners' edges.",
     {ValueType::text, ValueForm::one_or_more}, read_script_edges},
    {"script", "with", "In place of take: the same, in the round of the line before.",
     {ValueType::text, ValueForm::one_or_more}, read_script_edges},
    {"script", "await", "In place of take: a device's output. Its n-th await is for its n-th event.",
     {ValueType::text}, [](Scenario& s, Given v) { s.script.back().output = v; }},

    {"trace", "format", "vcd (the default), or the much smaller fst.",
     choice_shape(trace_formats), [](Scenario& s, Given v) { s.trace.fst = v.choice() == 1; }},
    {"trace", "signals", "Patterns for the signals to keep; * stands for any text.",
     {ValueType::text, ValueForm::one_or_more}, read_signals},
    {"trace", "from", "The first tick of the window. The default is 0.",
     integer_shape(0), [](Scenario& s, Given v) { s.trace.from = v.integer(); }},
    {"trace", "to", "The first tick after the window. The default is from + 2000.",
     integer_shape(1), [](Scenario& s, Given v) { s.trace.to = {v.integer(), v.origin}; }},

    {"devices.ports", "pin", "The device's name for the pin.",
     {ValueType::text}, [](Scenario& s, Given v) { last_port(s).pin = v; }, "a port"},
    {"devices.ports", "direction", "As the device sees it.",
     choice_shape(directions), set_direction, "a port"},
    {"devices.ports", "channel", "The channel whose events it carries.",
     {ValueType::text}, [](Scenario& s, Given v) { last_port(s).target = {v, /*is_channel=*/true}; }},
    {"devices.ports", "variable", "In place of channel: the variable whose value it carries.",
     {ValueType::text}, [](Scenario& s, Given v) { last_port(s).target = {v, /*is_channel=*/false}; }},
    {"devices.ports", "constant", "In place of channel: the value to which an input is tied.",
     {ValueType::model_value},
     [](Scenario& s, Given v) { last_port(s).constant = parse_model_value(v.text); }},
    {"devices.ports", "sync", "The registers of its synchroniser. The default is 0 for in, and otherwise 2.",
     integer_shape(0, max_sync_registers),
     [](Scenario& s, Given v) { last_port(s).sync = static_cast<std::int32_t>(v.integer()); }},
    {"devices.ports", "pulse", "The cycles for which an event holds the pin high. The default is 1.",
     integer_shape(1, longest_pulse), [](Scenario& s, Given v) { last_port(s).pulse = v.integer(); }},
    {"devices.ports", "header", "On a board: its header pin, or one for each bit, the lowest first.",
     {ValueType::text, ValueForm::one_or_more}, read_header},
    {"devices.ports", "drive", "The environment's variable that drives an inout. Alone, 0 pulls it low.",
     {ValueType::text}, [](Scenario& s, Given v) { last_port(s).inout.drive = v; }},
    {"devices.ports", "drive_enable", "The variable that turns drive on, which is then push-pull.",
     {ValueType::text}, [](Scenario& s, Given v) { last_port(s).inout.drive_enable = v; }},
    {"devices.ports", "pull", "The level of an inout that nothing drives. The default is up.",
     choice_shape(pulls),
     [](Scenario& s, Given v) { last_port(s).inout.pulls_up = {v.choice() == 0, v.origin}; }},
    {"devices.ports", "input", "The pin on which a module with no real inout reads the line.",
     {ValueType::identifier}, [](Scenario& s, Given v) { last_port(s).inout.input = v; }},
    {"devices.ports", "output", "The pin with the value that it drives. With none, it drives 0.",
     {ValueType::identifier}, [](Scenario& s, Given v) { last_port(s).inout.output = v; }},
    {"devices.ports", "enable", "The pin that is high while it drives the line.",
     {ValueType::identifier}, set_enable<false>},
    {"devices.ports", "enable_low", "In place of enable, active low.",
     {ValueType::identifier}, set_enable<true>},
});
// clang-format on

ValueShape shape_of(DeviceSyntax::Files files) {
  switch (files) {
    case DeviceSyntax::Files::none: return {ValueType::only_true};
    case DeviceSyntax::Files::one: return {ValueType::text};
    case DeviceSyntax::Files::one_or_more: break;
  }
  return {ValueType::text, ValueForm::one_or_more};
}

bool adds_key(const DeviceSyntax& syntax, std::string_view name) {
  return std::ranges::count(syntax.keys, name, &ScenarioKey::name) > 0;
}

/// The keys that the kinds of device add, each once.
std::vector<ScenarioKey> added_keys(const std::vector<DeviceSyntax>& kinds) {
  std::vector<ScenarioKey> added;
  for (const DeviceSyntax& syntax : kinds) {
    for (const ScenarioKey& key : syntax.keys) {
      if (std::ranges::count(added, key.name, &ScenarioKey::name) == 0) added.push_back(key);
    }
  }
  return added;
}

}  // namespace

std::vector<ScenarioKey> common_keys(std::string_view section) {
  std::vector<ScenarioKey> keys;
  for (const ScenarioKey& key : key_rows) {
    if (key.section == section) keys.push_back(key);
  }
  return keys;
}

bool DeviceSyntax::is_module() const { return adds_key(*this, module_key); }

KeyTable::KeyTable(std::vector<DeviceSyntax> kinds) : kinds_(std::move(kinds)) {
  for (const ScenarioKey& key : key_rows) {
    keys_.push_back(key);
    if (key.section != "devices") continue;
    if (key.name == "process") {
      for (const DeviceSyntax& syntax : kinds_)
        keys_.push_back({key.section, syntax.kind.key, syntax.description, shape_of(syntax.files)});
    } else if (key.name == "latency") {
      for (const ScenarioKey& added : added_keys(kinds_)) keys_.push_back(added);
    }
  }
}

std::vector<std::string> KeyTable::names_in(std::string_view section) const {
  std::vector<std::string> names;
  for (const ScenarioKey& key : keys_) {
    if (key.section == section) names.emplace_back(key.name);
  }
  return names;
}

std::vector<std::string_view> KeyTable::foreign_keys(const DeviceSyntax& own) const {
  std::vector<std::string_view> names;
  for (const ScenarioKey& key : added_keys(kinds_)) {
    if (!adds_key(own, key.name)) names.push_back(key.name);
  }
  return names;
}

std::string KeyTable::kinds_with(std::string_view key) const {
  std::vector<std::string> titles;
  for (const DeviceSyntax& syntax : kinds_) {
    if (adds_key(syntax, key)) titles.emplace_back(syntax.title);
  }
  return joined(titles, " or ");
}

}  // namespace taemu
