#include "runtime/apps/cli/command.hpp"

#include <array>

#include <fmt/format.h>

namespace taemu::apps::cli {

Command run_command();
Command init_command();
Command view_command();
Command lint_command();
Command verify_command();
Command generate_command();
Command shrink_command();
Command mutate_command();
Command export_command();
Command cosim_command();
Command synth_command();
Command bitstream_command();
Command board_command();
Command merge_command();

std::span<const Command> commands() {
  static const std::array all{run_command(),    init_command(),     view_command(),   lint_command(),
                              verify_command(), generate_command(), shrink_command(), mutate_command(),
                              export_command(), cosim_command(),    synth_command(),  bitstream_command(),
                              board_command(),  merge_command()};
  return all;
}

driver::BatchEntry only_file(const Options& options, std::string_view kind) {
  std::error_code ignored;
  if (options.files.size() == 1 && !std::filesystem::is_directory(options.files.front(), ignored))
    return driver::collect_batch(options.files).front();
  throw driver::usage_error(fmt::format("{} takes one {}", options.command, kind),
                            help_advice(options.command));
}

}  // namespace taemu::apps::cli
