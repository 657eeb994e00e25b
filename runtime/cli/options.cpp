#include "runtime/cli/options.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <set>
#include <string_view>

#include <boost/program_options/errors.hpp>
#include <boost/program_options/options_description.hpp>
#include <boost/program_options/parsers.hpp>
#include <fmt/format.h>

namespace taemu {
namespace {

namespace po = boost::program_options;

struct OptionSpec {
  std::string_view heading;  // in the help; empty for the heading above
  std::string_view name;
  std::string_view value;  // empty for a switch
  std::string_view help;   // empty for one that the help leaves out
  /// Without this, the option overrides the scenario's setting of the same name.
  void (*take)(Options& options, const std::string& text) = nullptr;
  bool repeatable = false;
};

template <bool Options::*flag>
void turn_on(Options& options, const std::string& /*text*/) {
  options.*flag = true;
}

template <std::string Options::*path>
void keep(Options& options, const std::string& text) {
  options.*path = text;
}

void take_time_limit(Options& options, const std::string& text) {
  options.time_limit = parse_time_limit(text);
}

void refuse(Options& /*options*/, const std::string& /*text*/) {
  throw BadValue("is not in this version of taemu");
}

constexpr std::array specs{
    OptionSpec{"The run (these override the scenario)", "ticks", "N", "length of the run (default 1000)"},
    OptionSpec{"", "divider", "N|auto", "cycles in a tick (default 50); auto finds the least"},
    OptionSpec{"", "resolution", "N", "ticks in a model time unit (default 1)"},
    OptionSpec{"", "timers", "wide|narrow", "64-bit stamps (default), or saturating counters"},
    OptionSpec{"", "policy", "[PROCESS=]POLICY", "eager (default), lazy or random; repeatable", nullptr,
               true},
    OptionSpec{"", "constant", "NAME=N", "new value for a global constant; repeatable", nullptr, true},
    OptionSpec{"", "seed", "N", "seed of the random policy (default 1)"},
    OptionSpec{"", "engine", "systemc", "the engine that runs the tester"},
    OptionSpec{"", "every-cycle", "", "clock every module on every edge; slow, same result",
               turn_on<&Options::every_cycle>},
    OptionSpec{"", "time-limit", "SECONDS", "stop early, fail, and still write the reports", take_time_limit},
    OptionSpec{"Verdicts", "queries", "FILE.q", "check these queries in place of all others"},
    OptionSpec{"", "reference", "SOURCE", "auto (default), none, verifyta, log or model"},
    OptionSpec{"", "strict", "", "fail on warnings, slips and untested queries", turn_on<&Options::strict>},
    OptionSpec{"", "allow", "CODE", "silence a warning; repeatable", nullptr, true},
    OptionSpec{"Output (a FILE of - is standard output)", "out", "DIR",
               "folder for the traces (default taemu-out)", keep<&Options::out>},
    OptionSpec{"", "no-trace", "", "write no trace", turn_on<&Options::no_trace>},
    OptionSpec{"", "json", "FILE", "write the JSON report", keep<&Options::json>},
    OptionSpec{"", "junit", "FILE", "write the JUnit report", keep<&Options::junit>},
    OptionSpec{"", "steps", "FILE", "write a line of JSON for each transition", keep<&Options::steps>},
    OptionSpec{"", "help", "", "print this help", turn_on<&Options::help>},
    OptionSpec{"", "version", "", "print the version", turn_on<&Options::version>},
    OptionSpec{"", "runs", "N", ""},
    OptionSpec{"", "jobs", "N", "", refuse},
    OptionSpec{"", "shard", "I/N", "", refuse},
    OptionSpec{"", "html", "FILE", "", refuse},
};

/// The options that lint takes, and what they mean to it. Its help leaves out one with no text.
constexpr std::array<std::pair<std::string_view, std::string_view>, 11> lint_options{{
    {"resolution", "ticks in a model time unit (default 1)"},
    {"policy", "eager (default), lazy or random; repeatable"},
    {"constant", "new value for a global constant; repeatable"},
    {"queries", "read these queries in place of the scenario's"},
    {"strict", "fail on warnings"},
    {"allow", "silence a warning; repeatable"},
    {"out", ""},  // lint writes nothing there, but scripts pass it to every command
    {"json", "write the JSON report; - is standard output"},
    {"junit", "write the JUnit report"},
    {"help", "print this help"},
    {"version", ""},
}};

std::optional<std::string_view> lint_help(const OptionSpec& spec) {
  for (const auto& [name, help] : lint_options) {
    if (name == spec.name) return help;
  }
  return std::nullopt;
}

constexpr std::string_view lint_head =
    R"(Check UPPAAL models without running them, and say where the hardware will differ.

Usage: taemu lint FILE... [OPTION...]

A FILE is a scenario (.yaml), a model, or a folder of scenarios or of models.

Options:
)";

constexpr std::string_view lint_tail = R"(
To silence a warning in the model, write a comment on its line, on the line above, or
anywhere in its edge or location in UPPAAL's editor:
  // taemu: allow race, overlapping-guards
  // taemu: allow-everywhere unheard-channel

Examples:
  taemu lint model.xml
  taemu lint scenarios/ --strict --allow race --junit lint.xml

Exit status: 0 no errors, 1 warnings under --strict, 2 errors or bad usage,
3 taemu or its surroundings broke.
)";

constexpr std::string_view help_head =
    R"(Run UPPAAL timed automata as a cycle-accurate SystemC tester, and check the queries.

Usage: taemu [run] FILE... [OPTION...]
       taemu lint FILE... [OPTION...]   check without running; see taemu lint --help

A FILE is a scenario (.yaml), a model (.xml or .xta), or a folder of scenarios.
)";

constexpr std::string_view help_tail = R"(
Examples:
  taemu airbag.yaml
  taemu airbag.yaml --constant DELAY=21
  taemu model.xml --ticks 100000 --divider auto --policy random --seed 7
  taemu model.xml --queries model.q --policy lazy --policy Monitor=eager
  taemu scenarios/ --no-trace --junit report.xml

Exit status: 0 all checks passed, 1 a check failed, 2 bad input or usage,
3 taemu or its surroundings broke.
)";

std::vector<std::string> option_names() {
  std::vector<std::string> names;
  for (const OptionSpec& spec : specs) {
    if (!spec.help.empty()) names.emplace_back(spec.name);
  }
  return names;
}

std::string advice_for_unknown(std::string_view option) {
  const std::string_view name = option.substr(std::min(option.find_first_not_of('-'), option.size()));
  const std::vector<std::string> names = option_names();
  std::string best = nearest(name.substr(0, name.find('=')), names);
  for (const std::string& candidate : names) {
    if (best.empty() && name.size() > 1 && candidate.starts_with(name)) best = candidate;
  }
  return best.empty() ? "see taemu --help" : fmt::format("did you mean '--{}'?", best);
}

std::vector<po::option> split(std::span<const std::string> arguments) {
  po::options_description known;
  for (const OptionSpec& spec : specs) {
    const std::string name = std::string(spec.name) + (spec.name == "help" ? ",h" : "");
    known.add_options()(name.c_str(), new po::untyped_value(spec.value.empty()));
  }
  // An abbreviation that works today would break a script when a longer option arrives.
  const int style = po::command_line_style::unix_style & ~po::command_line_style::allow_guessing &
                    ~po::command_line_style::allow_sticky;
  try {
    return po::command_line_parser(std::vector(arguments.begin(), arguments.end()))
        .options(known)
        .style(style)
        .run()
        .options;
  } catch (const po::unknown_option& problem) {
    throw usage_error(fmt::format("unknown option '{}'", problem.get_option_name()),
                      advice_for_unknown(problem.get_option_name()));
  } catch (const po::error& problem) {
    throw usage_error(problem.what());
  }
}

void take(Options& options, const OptionSpec& spec, const std::string& text) {
  try {
    // Otherwise `--json --strict` would write a file of that name, and not be strict.
    if (!spec.value.empty() && (text.empty() || text.starts_with("--")))
      throw BadValue(fmt::format("needs a value, {}", spec.value));
    if (spec.take != nullptr) return spec.take(options, text);
    options.overrides.push_back({std::string(spec.name), text});
  } catch (const BadValue& problem) {
    throw usage_error(fmt::format("--{} {}", spec.name, problem.what()), problem.advice);
  }
}

}  // namespace

Options parse_options(std::span<const std::string> arguments, Purpose purpose) {
  Options options;
  std::set<std::string> seen;
  for (const po::option& option : split(arguments)) {
    const std::string text = option.value.empty() ? "" : option.value.front();
    const auto* spec = std::find_if(specs.begin(), specs.end(), [&](const OptionSpec& candidate) {
      return candidate.name == option.string_key;
    });
    if (spec == specs.end()) {
      options.files.push_back(text);
      continue;
    }
    if (purpose == Purpose::lint && !lint_help(*spec))
      throw usage_error(fmt::format("--{} has no meaning for lint", spec->name), "see taemu lint --help");
    if (!seen.insert(option.string_key).second && !spec->repeatable && !spec->value.empty())
      throw usage_error(fmt::format("--{} is given twice", spec->name));
    take(options, *spec, text);
  }
  check_overrides(options.overrides);
  return options;
}

BadInput usage_error(std::string message, std::string advice) {
  return BadInput(
      Diagnostic{.code = Code::usage, .message = std::move(message), .advice = std::move(advice)});
}

std::string help_text(Purpose purpose) {
  const bool lint = purpose == Purpose::lint;
  std::string text(lint ? lint_head : help_head);
  for (const OptionSpec& spec : specs) {
    if (!lint && !spec.heading.empty()) text += fmt::format("\n{}:\n", spec.heading);
    const std::string_view help = lint ? lint_help(spec).value_or("") : spec.help;
    if (!help.empty())
      text += fmt::format("  {:<27}{}\n", fmt::format("--{} {}", spec.name, spec.value), help);
  }
  return text.append(lint ? lint_tail : help_tail);
}

}  // namespace taemu
