#include "frontend/scenario/scenario.hpp"

#include <algorithm>
#include <limits>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "frontend/scenario/settings.hpp"
#include "frontend/scenario/timing.hpp"
#include "frontend/scenario/yaml.hpp"

namespace taemu {
namespace {

using Kind = YamlNode::Kind;

constexpr auto top_keys = words("model", "constants", "clock", "run", "uppaal", "queries", "trace", "allow");
constexpr auto query_keys = words("name", "formula", "expect", "trigger", "response", "within");

/// The keys of a section; those of the top level for an empty name.
std::vector<std::string> keys_of(std::string_view section) {
  if (section.empty()) return {top_keys.begin(), top_keys.end()};
  if (section == "queries") return {query_keys.begin(), query_keys.end()};
  std::vector<std::string> keys;
  for (const Setting& setting : all_settings()) {
    if (setting.section == section) keys.emplace_back(setting.key);
  }
  return keys;
}

bool holds(const std::vector<std::string>& keys, std::string_view key) {
  return std::find(keys.begin(), keys.end(), key) != keys.end();
}

const YamlNode* child(const YamlNode& map, std::string_view key) {
  const auto found = std::find_if(map.children.begin(), map.children.end(),
                                  [&](const YamlNode& node) { return node.key == key; });
  return found == map.children.end() ? nullptr : &*found;
}

/// Names the cause where a stray key comes from punctuation that YAML took as its own.
std::string advice_for_stray(const YamlNode& entry, std::string_view section) {
  const std::string& key = entry.key;
  if (key.find("\u00A0") != std::string::npos) return std::string(no_break_advice);
  if (entry.kind == Kind::nothing && key.find_first_of("0123456789") == 0)
    return "a comma ends a value here; write decimals as 0.5, and thousands as 1000 or 1_000";
  if (entry.kind == Kind::nothing && key.find(':') != std::string::npos) return "put a space after the colon";
  if (section == "queries" &&
      (key.find_first_of(" (){") != std::string::npos || key == "sup" || key == "inf"))
    return "put the formula in double quotes; YAML takes its ':' or ',' as punctuation";
  return {};
}

std::string advice_for_unknown(const YamlNode& entry, std::string_view section) {
  if (std::string advice = advice_for_stray(entry, section); !advice.empty()) return advice;
  if (holds(keys_of(""), entry.key)) return fmt::format("'{}' belongs at the top level", entry.key);
  for (const std::string_view other : top_keys) {
    if (holds(keys_of(other), entry.key)) return fmt::format("'{}' belongs under '{}'", entry.key, other);
  }
  const std::vector<std::string> keys = keys_of(section);
  const std::string advice = suggestion(entry.key, keys);
  return advice.empty() ? fmt::format("the keys here are {}", fmt::join(keys, ", ")) : advice;
}

class Reader {
 public:
  Reader(const Sources& sources, std::filesystem::path folder)
      : sources_(sources), folder_(std::move(folder)) {}

  Scenario read(const YamlNode& root) {
    if (const YamlNode* devices = child(root, "devices"))
      fail(devices->key_origin, Code::bad_value,
           fmt::format("the scenario {}", unavailable("devices").what()));
    if (root.kind == Kind::text || root.kind == Kind::list)
      fail(root.origin, Code::bad_value, "a scenario is a map of keys", "start with 'model: FILE'");
    check_keys(root, "");
    scenario_.model = path_of(required(root, "model", "the scenario"));
    for (const YamlNode& entry : root.children) {
      if (entry.key == "constants") {
        read_named(entry, set_constant);
      } else if (entry.key == "queries") {
        read_queries(entry);
      } else if (entry.key == "allow") {
        read_allowed(entry);
      } else if (entry.key != "model") {
        read_section(entry);
      }
    }
    if (scenario_.log) scenario_.log->value = beside(scenario_.log->value);
    if (scenario_.verifyta) scenario_.verifyta->value = program_beside(scenario_.verifyta->value);
    check_conflicts();
    return std::move(scenario_);
  }

 private:
  /// A bare name that is no file beside the scenario is left for the PATH.
  std::filesystem::path program_beside(const std::filesystem::path& name) const {
    std::error_code ignored;
    const bool is_path = name.has_parent_path() || is_regular_file(beside(name), ignored);
    return is_path ? absolute(beside(name), ignored) : name;
  }

  [[noreturn]] void fail(Origin origin, Code code, std::string message, std::string advice = {}) const {
    throw BadInput(diagnose(sources_, origin, code, std::move(message), std::move(advice)));
  }

  Snippet text_of(const YamlNode& node) const {
    const std::string name = node.key.empty() ? "this entry" : fmt::format("'{}'", node.key);
    if (node.kind == Kind::list || node.kind == Kind::map)
      fail(node.origin, Code::bad_value, name + " takes a single value");
    const std::size_t last = node.text.find_last_not_of(" \t\r\n");
    if (last == std::string::npos) fail(node.origin, Code::bad_value, name + " has no value");
    return {node.text.substr(0, last + 1), node.origin};
  }

  /// Hands a node's text to a rule, and gives the rule's complaint its place.
  template <class Rule>
  auto checked(const YamlNode& node, const Rule& rule) const -> decltype(rule(Snippet{})) {
    try {
      return rule(text_of(node));
    } catch (const BadValue& problem) {
      fail(node.origin, Code::bad_value, fmt::format("'{}' {}", node.key, problem.what()), problem.advice);
    }
  }

  std::filesystem::path beside(const std::filesystem::path& path) const { return folder_ / path; }
  PlacedPath path_of(const YamlNode& node) const { return {beside(text_of(node).text), node.origin}; }

  const YamlNode& required(const YamlNode& map, std::string_view key, std::string_view owner) const {
    const YamlNode* found = child(map, key);
    if (found == nullptr) fail(map.origin, Code::missing_key, fmt::format("{} needs a '{}'", owner, key));
    return *found;
  }

  /// A section with nothing in it counts as an empty map.
  void check_map(const YamlNode& node) const {
    if (node.kind == Kind::map || node.kind == Kind::nothing) return;
    fail(node.origin, Code::bad_value, fmt::format("'{}' takes a map of keys and values", node.key),
         fmt::format("write {}: {{KEY: VALUE}}, with a space after each colon", node.key));
  }

  void check_keys(const YamlNode& map, std::string_view section) const {
    const std::vector<std::string> keys = keys_of(section);
    for (const YamlNode& entry : map.children) {
      if (holds(keys, entry.key)) continue;
      fail(entry.key_origin, Code::unknown_key,
           fmt::format("unknown key '{}'{}", entry.key,
                       section.empty() ? "" : fmt::format(" in '{}'", section)),
           advice_for_unknown(entry, section));
    }
  }

  /// Reads a map whose keys are names from the model.
  void read_named(const YamlNode& map, void (*set)(Scenario&, const Snippet&, std::string_view)) {
    check_map(map);
    for (const YamlNode& entry : map.children) {
      if (const std::string advice = advice_for_stray(entry, map.key); !advice.empty())
        fail(entry.origin, Code::bad_value, fmt::format("'{}' is not a name with a value", entry.key),
             advice);
      checked(entry, [&](const Snippet& value) {
        set(scenario_, {entry.key, entry.key_origin}, value.text);
      });
    }
  }

  void read_section(const YamlNode& section) {
    check_map(section);
    check_keys(section, section.key);
    for (const Setting& setting : all_settings()) {
      const YamlNode* entry = setting.section == section.key ? child(section, setting.key) : nullptr;
      if (entry == nullptr) continue;
      if (entry->key == "policy" && entry->kind == Kind::map) {
        read_named(*entry, set_policy);
      } else if (entry->key == "signals" && entry->kind == Kind::list) {
        read_signals(*entry);
      } else {
        checked(*entry, [&](const Snippet& value) { setting.set(scenario_, value); });
      }
    }
  }

  void read_signals(const YamlNode& list) {
    if (list.children.empty())
      fail(list.origin, Code::bad_value, "'signals' is empty", "use --no-trace to write no trace");
    scenario_.trace.signals.clear();
    for (const YamlNode& pattern : list.children) scenario_.trace.signals.push_back(text_of(pattern));
  }

  void read_allowed(const YamlNode& node) {
    const auto allow = [&](const Snippet& name) { allow_warning(scenario_, name); };
    if (node.kind != Kind::list) return checked(node, allow);
    for (YamlNode name : node.children) {
      name.key = node.key;
      checked(name, allow);
    }
  }

  void read_queries(const YamlNode& node) {
    if (node.kind == Kind::text) {
      scenario_.query_file = path_of(node);
      return;
    }
    if (node.kind != Kind::list) {
      fail(node.origin, Code::bad_value, "'queries' takes a list, or the name of a .q file",
           "start each query with '- '; write [] for none, or leave the key out for the model's own");
    }
    scenario_.queries.emplace();
    for (const YamlNode& entry : node.children) scenario_.queries->push_back(read_query(entry));
  }

  ListedQuery read_query(const YamlNode& node) const {
    if (node.kind != Kind::map) return {.form = text_of(node)};
    check_keys(node, "queries");
    ListedQuery query;
    if (const YamlNode* name = child(node, "name")) query.name = text_of(*name).text;
    if (const YamlNode* expect = child(node, "expect")) {
      query.expect = {checked(*expect, [](const Snippet& word) { return parse_word<Verdict>(word.text); }),
                      expect->origin};
    }
    const bool deadline = child(node, "trigger") || child(node, "response") || child(node, "within");
    if (!deadline) {
      query.form = text_of(required(node, "formula", "a query"));
    } else if (const YamlNode* formula = child(node, "formula")) {
      fail(formula->key_origin, Code::conflicting_settings,
           "a query has either a 'formula', or a 'trigger', a 'response' and 'within'");
    } else {
      query.form = read_deadline(node);
    }
    return query;
  }

  ListedDeadline read_deadline(const YamlNode& node) const {
    const auto time_units = [](const Snippet& value) {
      try {
        return parse_integer(value.text, 0, std::numeric_limits<std::int32_t>::max());
      } catch (BadValue& problem) {
        if (problem.advice.empty()) problem.advice = "it counts model time units";
        throw;
      }
    };
    ListedDeadline deadline;
    deadline.trigger = text_of(required(node, "trigger", "a deadline"));
    deadline.response = text_of(required(node, "response", "a deadline"));
    deadline.within = checked(required(node, "within", "a deadline"), time_units);
    return deadline;
  }

  void check_conflicts() const {
    const ClockSpec& clock = scenario_.clock;
    const RunSpec& run = scenario_.run;
    const TraceSpec& trace = scenario_.trace;
    if (run.ticks && run.duration)
      fail(run.duration->origin, Code::conflicting_settings, "give 'ticks' or 'duration', not both");
    if (clock.auto_divider && clock.time_unit) {
      fail(clock.time_unit->origin, Code::conflicting_settings,
           "'time_unit' fixes the divider, so that cannot be 'auto'", "leave one of the two out");
    }
    if (clock.auto_divider && run.duration && run.duration->value.real) {
      fail(run.duration->origin, Code::conflicting_settings,
           "a duration in real time needs a fixed divider, not 'auto'",
           "give 'ticks', or a duration in model time units");
    }
    if (trace.to && trace.to->value <= trace.from) {
      fail(trace.to->origin, Code::conflicting_settings, "'to' must be greater than 'from'",
           "'to' is the first tick after the window");
    }
  }

  const Sources& sources_;
  std::filesystem::path folder_;
  Scenario scenario_;
};

}  // namespace

bool is_scenario_file(const std::filesystem::path& path) {
  const std::string extension = lower_case(path.extension().string());
  return extension == ".yaml" || extension == ".yml";
}

Scenario load_scenario(Sources& sources, const std::filesystem::path& path,
                       std::span<const Override> overrides) {
  Scenario scenario{.model = {path}};
  if (is_scenario_file(path))
    scenario = Reader(sources, path.parent_path()).read(parse_yaml(sources, sources.read(path)));
  const bool divider_replaced = std::any_of(
      overrides.begin(), overrides.end(), [](const Override& option) { return option.option == "divider"; });
  if (!divider_replaced) check_agreement(sources, scenario.clock);
  for (const Override& option : overrides) apply(scenario, option);
  return scenario;
}

std::vector<std::string> scenario_keys() {
  std::vector<std::string> keys = keys_of("");
  for (const std::string_view section : top_keys) {
    for (const std::string& key : keys_of(section)) keys.push_back(fmt::format("{}.{}", section, key));
  }
  return keys;
}

}  // namespace taemu
