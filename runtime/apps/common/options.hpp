#pragma once

#include <chrono>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "frontend/scenario/scenario.hpp"
#include "runtime/driver/hardware.hpp"
#include "runtime/driver/init/protocols.hpp"

namespace taemu::apps {

/// A parsed command line.
struct Options {
  std::string_view command = "run";
  std::vector<std::string> files;
  std::vector<Override> overrides;
  std::string first_setting;  // the name of the first option other than --quiet
  bool help = false;
  bool version = false;
  bool man_page = false;
  bool bash_completion = false;
  bool schema = false;
  bool quiet = false;
  bool force = false;
  bool every_cycle = false;
  bool no_symmetry = false;
  bool no_trace = false;
  bool no_readback = false;
  bool strict = false;
  const driver::Protocol* protocol = nullptr;
  const driver::ExportFormat* format = nullptr;
  std::optional<hardware::Simulator> simulator;
  // Each of these three is empty if it is not given.
  std::string from;
  std::string board;
  std::string port;
  bool program = false;
  bool simulate = false;
  std::optional<std::chrono::microseconds> time_limit;
  std::optional<std::int64_t> jobs;
  std::optional<Shard> shard;
  std::optional<std::int64_t> max_states;
  std::optional<std::int64_t> max_mebibytes;
  std::string replay;  // empty if it is not given
  std::optional<std::filesystem::path> out;
  // Each is empty if that report is not wanted.
  std::string json;
  std::string junit;
  std::string html;
  std::string steps;
  std::string xtr;

  std::filesystem::path out_folder() const { return out.value_or(driver::default_out); }
};

/// A heading of the help.
enum class Section : std::uint8_t { scenario, hardware, run, limits, campaigns, queries, output, general };

/// An option that a command takes. The table in options.cpp defines it.
struct OptionUse {
  std::string_view name;
  // These two replace what the table says, for this command.
  std::string_view help;
  std::optional<Section> section;
  bool is_listed = true;  // in the help
};

/// The options of `taemu run`, which a tester module takes too.
std::vector<OptionUse> run_options();

/// Parses a command's arguments. Every command takes --quiet, --help and --version beside its `uses`. Throws
/// BadInput.
Options parse_options(std::span<const std::string> arguments, std::string_view command,
                      std::span<const OptionUse> uses);

/// Points to a command's help, as in "see taemu lint --help".
std::string help_advice(std::string_view command);

/// One option as the help lists it.
struct OptionHelp {
  std::string_view heading;  // only of the first option under it
  std::string_view name;
  std::string_view letter;  // of its short form, if it has one
  std::string_view value;   // empty for a switch
  std::string_view text;

  /// The option's syntax, such as "--ticks N" or "--help, -h".
  std::string usage() const;
};

/// What the help, the man page and the completion list for these options.
std::vector<OptionHelp> describe_options(std::span<const OptionUse> uses);

}  // namespace taemu::apps
