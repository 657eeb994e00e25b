#include "frontend/scenario/settings.hpp"

#include <array>

#include <fmt/format.h>

#include "frontend/scenario/keys.hpp"
#include "frontend/source/allowances.hpp"

namespace taemu {
namespace {

void set_constant_text(Scenario& scenario, const Snippet& value) {
  const std::size_t equals = value.text.find('=');
  if (equals == std::string::npos || equals == 0)
    throw BadValue(fmt::format("must be NAME=N, not '{}'", value.text));
  set_constant(scenario, {without_spaces(value.text.substr(0, equals))}, value.text.substr(equals + 1));
}

/// Gives no engine for `auto`.
std::optional<Engine> parse_engine(std::string_view text) {
  const std::size_t choice = parse_choice(text, string_array("auto", "systemc", "native"));
  return choice == 0 ? std::nullopt : std::optional(parse_enum<Engine>(text));
}

/// An option that is not read like a key of `clock` or `run`.
struct OwnOption {
  std::string_view name;
  void (*set)(Scenario& scenario, const Snippet& value);
};

using Text = const Snippet&;

constexpr std::array own_options{
    OwnOption{"policy", set_policy_text},
    OwnOption{"allow", allow_warning},
    OwnOption{"constant", set_constant_text},
    OwnOption{"engine", [](Scenario& s, Text v) { s.engine = parse_engine(v.text); }},
    OwnOption{"compile", [](Scenario& s, Text v) { s.compile = parse_enum<Compile>(v.text); }},
    OwnOption{"queries", [](Scenario& s, Text v) { s.query_option = {v.text}; }},
    OwnOption{"capture", [](Scenario& s, Text v) { s.capture_option = {v.text}; }},
    OwnOption{"reference", [](Scenario& s, Text v) { s.reference = parse_enum<ReferenceSource>(v.text); }},
};

}  // namespace

void apply(Scenario& scenario, const Override& option) {
  try {
    for (const OwnOption& own : own_options) {
      if (own.name == option.option) return own.set(scenario, {option.text});
    }
    for (const std::string_view section : {"clock", "run"}) {
      for (const ScenarioKey& key : common_keys(section)) {
        if (key.name == option.option)
          return std::get<ScenarioKey::ReadText>(key.read)(scenario, {{option.text}, key.shape});
      }
    }
  } catch (const BadValue& problem) {
    throw BadInput(Diagnostic{.code = Code::bad_value,
                              .message = fmt::format("--{} {}", option.option, problem.what()),
                              .advice = problem.advice});
  }
  throw std::logic_error("no setting for the option " + option.option);
}

void set_constant(Scenario& scenario, const Snippet& name, std::string_view value) {
  const std::int32_t number = parse_model_value(value);
  std::erase_if(scenario.constants, [&](const ConstantOverride& old) { return old.name == name.text; });
  scenario.constants.push_back({name.text, number, name.origin});
}

void set_policy(Scenario& scenario, const Snippet& name, std::string_view value) {
  const PolicyRule rule{{without_spaces(name.text), name.origin}, parse_enum<Policy>(value)};
  if (rule.name.value == "default") {
    scenario.run.policy = rule.policy;
    return;
  }
  std::erase_if(scenario.run.policy_rules,
                [&](const PolicyRule& old) { return old.name.value == rule.name.value; });
  scenario.run.policy_rules.push_back(rule);
}

void set_policy_text(Scenario& scenario, const Snippet& value) {
  const std::size_t equals = value.text.rfind('=');
  if (equals == std::string::npos) return set_policy(scenario, {"default"}, value.text);
  set_policy(scenario, {value.text.substr(0, equals), value.origin},
             without_spaces(value.text.substr(equals + 1)));
}

void allow_warning(Scenario& scenario, const Snippet& name) {
  if (name.text == "untested" || name.text == "undecided") {
    (name.text == "untested" ? scenario.allows_untested : scenario.allows_undecided) = true;
    return;
  }
  try {
    scenario.allowed.push_back(warning_named(name.text));
  } catch (const NoWarning& problem) {
    throw BadValue(problem.message, problem.advice);
  }
}

void check_overrides(std::span<const Override> overrides) {
  Scenario scratch;
  for (const Override& option : overrides) apply(scratch, option);
}

}  // namespace taemu
