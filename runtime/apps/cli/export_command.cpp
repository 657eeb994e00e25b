#include <fmt/format.h>

#include "model/support/strings.hpp"
#include "runtime/apps/cli/hardware_batch.hpp"

namespace taemu::apps::cli {
namespace {

constexpr std::string_view export_head =
    R"(Write the tester as Verilog, VHDL, MCode or GraphML, or the model as flat XTA.

Usage: taemu export FILE... --to FORMAT [OPTION...]

A FILE is a scenario (.yaml), a model (.xml or .xta), or a folder of scenarios.
One file is written into the --out folder, and each of a batch into DIR/NAME.
The format top is what `taemu bitstream` builds, for any FPGA.
)";

constexpr std::string_view export_tail = R"(
Examples:
  taemu export airbag.yaml --to verilog --out rtl
  taemu export model.xml --to vhdl --timers narrow --divider auto --no-readback
  taemu export model.xml --to xta --constant N=4

Exit status: 0 written, 1 warnings under --strict, 2 bad input or usage, or a model
that cannot be exported, 3 taemu or its surroundings broke.
)";

/// Lists the formats, as in "a, b or c".
std::string format_choices() {
  std::vector<std::string> names;
  for (const driver::ExportFormat& format : driver::export_formats()) names.emplace_back(format.name);
  const std::string last = names.back();
  names.pop_back();
  return fmt::format("{} or {}", joined(names), last);
}

ExitStatus do_export(const Options& options, const Console& console) {
  if (options.format == nullptr) throw driver::usage_error("export needs --to", "give " + format_choices());
  if (!options.format->is_circuit() && options.no_readback)
    throw driver::usage_error(
        fmt::format("--no-readback has no meaning for --to {}", options.format->name),
        options.format->is_top() ? "the top has no readback" : "flat XTA is a model, and has no ports");
  const std::filesystem::path out = options.out_folder();
  return run_hardware_batch(
      options, console, "exporting",
      [&](const driver::BatchEntry& entry) { return is_batch(options) ? out / entry.name : out; },
      [&](const driver::HardwareRequest& request) {
        return driver::export_tester(request, *options.format);
      });
}

}  // namespace

Command export_command() {
  static const std::string to_help = format_choices() + "; required";
  return {.name = "export",
          .arguments = "FILE... --to FORMAT",
          .summary = "write the tester as hardware",
          .head = export_head,
          .tail = export_tail,
          .options = hardware_options(
              {{"to", to_help}, {"ticks", "length of the run for --divider auto (default 1000)"}}),
          .run = do_export};
}

}  // namespace taemu::apps::cli
