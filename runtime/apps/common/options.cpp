#include "runtime/apps/common/options.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <limits>
#include <set>
#include <string_view>
#include <utility>

#include <boost/program_options/errors.hpp>
#include <boost/program_options/options_description.hpp>
#include <boost/program_options/parsers.hpp>
#include <fmt/format.h>

#include "runtime/os/worker_pool.hpp"

namespace taemu::apps {
namespace {

namespace po = boost::program_options;

constexpr auto headings =
    string_array("The scenario", "The hardware", "The run (these override the scenario)",
                 "Limits of the checker, past which a query is unknown", "Campaigns", "Queries and warnings",
                 "Output (a FILE of - is standard output)", "General");

struct OptionSpec {
  Section section{};
  std::string_view name;
  std::string_view value;  // empty for a switch
  std::string_view help;
  /// Stores the option's value. If it is null, the option overrides the scenario's setting of the same name.
  void (*take)(Options& options, const std::string& text) = nullptr;
  bool repeatable = false;
};

template <bool Options::* flag>
void turn_on(Options& options, const std::string& /*text*/) {
  options.*flag = true;
}

template <auto path>
void keep(Options& options, const std::string& text) {
  options.*path = text;
}

void take_time_limit(Options& options, const std::string& text) {
  options.time_limit = parse_time_limit(text);
}

void take_jobs(Options& options, const std::string& text) {
  options.jobs = parse_integer(text, 1, os::max_jobs);
}

void take_max_states(Options& options, const std::string& text) {
  options.max_states = parse_integer(text, 1, std::numeric_limits<std::int32_t>::max());
}

void take_max_memory(Options& options, const std::string& text) {
  constexpr std::int64_t highest = 1 << 24;
  options.max_mebibytes = parse_integer(text, 1, highest);
}

void take_shard(Options& options, const std::string& text) {
  constexpr std::int64_t max_shards = 1'000'000;
  const std::size_t slash = text.find('/');
  try {
    const std::int64_t count =
        parse_integer(slash == std::string::npos ? "" : text.substr(slash + 1), 1, max_shards);
    options.shard = {parse_integer(text.substr(0, slash), 1, count), count};
  } catch (const BadValue&) {
    throw BadValue(
        fmt::format("must be I/N, with I from 1 to N and N at most {}, not '{}'", max_shards, text),
        "the shards of --shard 1/3, 2/3 and 3/3 make one campaign");
  }
}

void take_format(Options& options, const std::string& text) {
  std::vector<std::string_view> names;
  for (const driver::ExportFormat& format : driver::export_formats()) names.push_back(format.name);
  options.format = &driver::export_formats()[parse_choice(text, names)];
}

void take_protocol(Options& options, const std::string& text) {
  std::vector<std::string_view> names;
  for (const driver::Protocol& protocol : driver::protocols()) names.push_back(protocol.name);
  options.protocol = &driver::protocols()[parse_choice(text, names)];
}

void take_simulator(Options& options, const std::string& text) {
  options.simulator = parse_enum<hardware::Simulator>(text);
}

constexpr std::array specs{
    OptionSpec{Section::scenario, "protocol", "PROTOCOL", "uart, spi, i2c or half-bridge", take_protocol},

    OptionSpec{Section::hardware, "to", "FORMAT", "the format; required", take_format},
    OptionSpec{Section::hardware, "with", "SIMULATOR", "icarus, verilator, ghdl or octave; required",
               take_simulator},
    OptionSpec{Section::hardware, "from", "DIR", "check the export in this folder, not a new one",
               keep<&Options::from>},
    OptionSpec{Section::hardware, "board", "NAME", "icebreaker, icestick, or a .yaml file for another",
               keep<&Options::board>},
    OptionSpec{Section::hardware, "port", "DEVICE", "the board's serial port, such as /dev/ttyUSB1",
               keep<&Options::port>},
    OptionSpec{Section::hardware, "program", "", "first put the bitstream on the board; needs --board",
               turn_on<&Options::program>},
    OptionSpec{Section::hardware, "simulate", "", "simulate the board and the devices; needs --board",
               turn_on<&Options::simulate>},
    OptionSpec{Section::hardware, "no-readback", "", "leave out the ports addr and rdata",
               turn_on<&Options::no_readback>},

    OptionSpec{Section::run, "ticks", "N", "length of the run (default 1000)"},
    OptionSpec{Section::run, "divider", "N|auto", "cycles in a tick (default 50); auto finds the least"},
    OptionSpec{Section::run, "resolution", "N", "ticks in a model time unit (default 1)"},
    OptionSpec{Section::run, "timers", "wide|narrow", "64-bit stamps (default), or saturating counters"},
    OptionSpec{Section::run, "policy", "[PROCESS=]POLICY", "eager (default), lazy or random; repeatable",
               nullptr, true},
    OptionSpec{Section::run, "constant", "NAME=N", "new value for a global constant; repeatable", nullptr,
               true},
    OptionSpec{Section::run, "seed", "N", "seed of the random policy (default 1)"},
    OptionSpec{Section::run, "capture", "FILE", "judge this VCD, FST, .sr or CSV in place of the devices"},
    OptionSpec{Section::run, "engine", "auto|systemc|native",
               "default auto: systemc for a short run, else native"},
    OptionSpec{Section::run, "compile", "auto|first|never", "when to make machine code (default auto)"},
    OptionSpec{Section::run, "every-cycle", "", "clock every module on every edge; slow, same result",
               turn_on<&Options::every_cycle>},
    OptionSpec{Section::run, "time-limit", "SECONDS", "stop early, fail, and still write the reports",
               take_time_limit},
    OptionSpec{Section::run, "replay", "STEPS", "take the transitions of this --steps file",
               keep<&Options::replay>},

    OptionSpec{Section::limits, "max-states", "N", "stored in one search (default no limit)",
               take_max_states},
    OptionSpec{Section::limits, "max-memory", "MIB", "for one search (default 4096)", take_max_memory},
    OptionSpec{Section::limits, "no-symmetry", "", "do not use the symmetry of scalar sets",
               turn_on<&Options::no_symmetry>},

    OptionSpec{Section::campaigns, "runs", "N", "run N seeds, from --seed on (default 1)"},
    OptionSpec{Section::campaigns, "jobs", "N", "runs at a time (default: one for each core)", take_jobs},
    OptionSpec{Section::campaigns, "shard", "I/N", "run only part I of N, from 1; see taemu merge",
               take_shard},

    OptionSpec{Section::queries, "queries", "FILE.q", "read these queries in place of the scenario's"},
    OptionSpec{Section::queries, "reference", "SOURCE",
               "auto (default), none, verifyta, log, checker or model"},
    OptionSpec{Section::queries, "strict", "", "fail on warnings", turn_on<&Options::strict>},
    OptionSpec{Section::queries, "allow", "CODE",
               "silence a warning, or accept untested or undecided; repeatable", nullptr, true},

    OptionSpec{Section::output, "out", "DIR", "folder for the files (default taemu-out)",
               keep<&Options::out>},
    OptionSpec{Section::output, "force", "", "replace files that taemu did not write",
               turn_on<&Options::force>},
    OptionSpec{Section::output, "no-trace", "", "write no trace", turn_on<&Options::no_trace>},
    OptionSpec{Section::output, "json", "FILE", "write the JSON report", keep<&Options::json>},
    OptionSpec{Section::output, "junit", "FILE", "write the JUnit report", keep<&Options::junit>},
    OptionSpec{Section::output, "html", "FILE", "write the report as one web page", keep<&Options::html>},
    OptionSpec{Section::output, "steps", "FILE", "write a line of JSON for each transition",
               keep<&Options::steps>},
    OptionSpec{Section::output, "xtr", "FILE", "write the run as a trace for UPPAAL's simulator",
               keep<&Options::xtr>},

    OptionSpec{Section::general, "quiet", "", "print only warnings, failures and errors",
               turn_on<&Options::quiet>},
    OptionSpec{Section::general, "help", "", "print this help", turn_on<&Options::help>},
    OptionSpec{Section::general, "version", "", "print the version", turn_on<&Options::version>},
    OptionSpec{Section::general, "man-page", "", "print the man page, as roff", turn_on<&Options::man_page>},
    OptionSpec{Section::general, "bash-completion", "", "print the completion script for bash",
               turn_on<&Options::bash_completion>},
    OptionSpec{Section::general, "schema", "", "print the JSON Schema of scenarios",
               turn_on<&Options::schema>},
};

/// Gives the table's rows for a command's options, in the order of the help and with the command's own help
/// texts. An unlisted option has an empty help.
std::vector<OptionSpec> specs_of(std::span<const OptionUse> own) {
  std::vector<OptionUse> uses{{"quiet"}, {"help"}, {"version"}};
  uses.insert(uses.end(), own.begin(), own.end());
  std::vector<OptionSpec> rows;
  for (const OptionUse& use : uses) {
    const auto* found = std::ranges::find(specs, use.name, &OptionSpec::name);
    if (found == specs.end()) throw std::logic_error(fmt::format("the table has no option --{}", use.name));
    OptionSpec& row = rows.emplace_back(*found);
    row.section = use.section.value_or(row.section);
    if (!use.help.empty() || !use.is_listed) row.help = use.help;
  }
  std::ranges::stable_sort(rows, {}, &OptionSpec::section);
  return rows;
}

std::string_view letter_of(const OptionSpec& spec) {
  return spec.name == "help" || spec.name == "quiet" ? spec.name.substr(0, 1) : "";
}

std::string advice_for_unknown(std::string_view option, std::string_view command,
                               std::span<const OptionSpec> taken) {
  const std::string_view name = option.substr(std::min(option.find_first_not_of('-'), option.size()));
  std::vector<std::string> names;
  for (const OptionSpec& spec : taken) {
    if (!spec.help.empty()) names.emplace_back(spec.name);
  }
  std::string best = nearest(name.substr(0, name.find('=')), names);
  for (const std::string& candidate : names) {
    if (best.empty() && name.size() > 1 && candidate.starts_with(name)) best = candidate;
  }
  return best.empty() ? help_advice(command) : fmt::format("did you mean '--{}'?", best);
}

std::vector<po::option> split(std::span<const std::string> arguments, std::string_view command,
                              std::span<const OptionSpec> taken) {
  // The options of the other commands are known too, so that they get a better message.
  po::options_description known;
  for (const OptionSpec& spec : specs) {
    const std::string name =
        fmt::format("{}{}{}", spec.name, letter_of(spec).empty() ? "" : ",", letter_of(spec));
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
    throw driver::usage_error(fmt::format("unknown option '{}'", problem.get_option_name()),
                              advice_for_unknown(problem.get_option_name(), command, taken));
  } catch (const po::error& problem) {
    throw driver::usage_error(problem.what(), help_advice(command));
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
    throw driver::usage_error(fmt::format("--{} {}", spec.name, problem.what()), problem.advice);
  }
}

}  // namespace

std::vector<OptionUse> run_options() {
  return {{"ticks"},
          {"divider"},
          {"resolution"},
          {"timers"},
          {"policy"},
          {"constant"},
          {"seed"},
          {"capture"},
          {"engine"},
          {"compile"},
          {"every-cycle"},
          {"time-limit"},
          {"replay"},
          {"max-states"},
          {"max-memory"},
          {"no-symmetry"},
          {"runs"},
          {"jobs"},
          {"shard"},
          {"queries", "check these queries in place of all others"},
          {"reference"},
          {"strict", "fail on warnings, slips and untested queries"},
          {"allow"},
          {"out", "folder for the traces (default taemu-out)"},
          {"force"},
          {"no-trace"},
          {"json"},
          {"junit"},
          {"html"},
          {"steps"},
          {"xtr"},
          {"man-page"},
          {"bash-completion"}};
}

Options parse_options(std::span<const std::string> arguments, std::string_view command,
                      std::span<const OptionUse> uses) {
  const std::vector<OptionSpec> taken = specs_of(uses);
  Options options{.command = command};
  std::set<std::string> seen;
  for (const po::option& option : split(arguments, command, taken)) {
    const std::string text = option.value.empty() ? "" : option.value.front();
    if (option.string_key.empty()) {
      options.files.push_back(text);
      continue;
    }
    const auto spec = std::ranges::find(taken, option.string_key, &OptionSpec::name);
    if (spec == taken.end()) {
      throw driver::usage_error(fmt::format("--{} has no meaning for {}", option.string_key, command),
                                help_advice(command));
    }
    if (!seen.insert(option.string_key).second && !spec->repeatable && !spec->value.empty())
      throw driver::usage_error(fmt::format("--{} is given twice", spec->name));
    if (options.first_setting.empty() && spec->name != "quiet") options.first_setting = spec->name;
    take(options, *spec, text);
  }
  check_overrides(options.overrides);
  return options;
}

std::string help_advice(std::string_view command) {
  return command == "run" ? "see taemu --help" : fmt::format("see taemu {} --help", command);
}

std::string OptionHelp::usage() const {
  if (!letter.empty()) return fmt::format("--{}, -{}", name, letter);
  return value.empty() ? fmt::format("--{}", name) : fmt::format("--{} {}", name, value);
}

std::vector<OptionHelp> describe_options(std::span<const OptionUse> uses) {
  std::vector<OptionHelp> listed;
  std::optional<Section> last;
  for (const OptionSpec& spec : specs_of(uses)) {
    if (spec.help.empty()) continue;
    const bool is_first = std::exchange(last, spec.section) != spec.section;
    listed.push_back({is_first ? headings.at(static_cast<std::size_t>(spec.section)) : "", spec.name,
                      letter_of(spec), spec.value, spec.help});
  }
  return listed;
}

}  // namespace taemu::apps
