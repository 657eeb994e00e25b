#include "runtime/cli/cli.hpp"

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "runtime/campaign/batch.hpp"
#include "runtime/cli/commands.hpp"
#include "runtime/report/output.hpp"
#include "runtime/report/text.hpp"

namespace taemu {
namespace {

struct Command {
  std::string_view name;
  ExitStatus (*run)(const Options& options, const Console& console);
  Purpose purpose = Purpose::run;
};

/// A name with no function is reserved, so that it is not mistaken for a file.
constexpr std::array commands{
    Command{"run", run_command},
    Command{"init"},
    Command{"lint", lint_command, Purpose::lint},
    Command{"verify"},
    Command{"export"},
    Command{"cosim"},
    Command{"synth"},
    Command{"view"},
    Command{"merge"},
};

ExitStatus print(const Console& console, const std::string& text) {
  Output output("-", console.out);
  output.write(text);
  output.commit();
  return ExitStatus::passed;
}

ExitStatus dispatch(std::span<const std::string> arguments, const Console& console) {
  const auto* command = std::find_if(commands.begin(), commands.end(), [&](const Command& candidate) {
    return !arguments.empty() && arguments.front() == candidate.name;
  });
  if (command == commands.end()) {
    command = commands.begin();
  } else {
    arguments = arguments.subspan(1);
  }
  if (command->run == nullptr)
    throw usage_error(fmt::format("this version of taemu does not have the command '{}'", command->name));
  const Options options = parse_options(arguments, command->purpose);
  if (options.help) return print(console, help_text(command->purpose));
  if (options.version) return print(console, "taemu " TAEMU_VERSION "\n");
  return command->run(options, console);
}

}  // namespace

ExitStatus run_command_line(std::span<const std::string> arguments, const Console& console) {
  try {
    return dispatch(arguments, console);
  } catch (const BadInput& problem) {
    console.err << printable(problem.what()) << '\n';
    return ExitStatus::bad_input;
  } catch (const std::exception& problem) {
    console.err << printable(breakage_text(problem)) << '\n';
    return ExitStatus::broken;
  }
}

}  // namespace taemu
