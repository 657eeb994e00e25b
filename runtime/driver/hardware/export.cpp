#include <system_error>

#include <fmt/format.h>

#include "frontend/formats/flat/flat.hpp"
#include "runtime/driver/board/board_design.hpp"
#include "runtime/driver/hardware.hpp"
#include "runtime/driver/hardware/design.hpp"
#include "runtime/driver/hardware/folder.hpp"
#include "runtime/driver/load/devices.hpp"
#include "runtime/hardware/export/registers.hpp"

namespace taemu::driver {
namespace {

/// The report and the files of an export, before they are written.
struct ExportContents {
  HardwareReport report;
  std::vector<hardware::ExportFile> files;
};

ExportContents circuit_contents(const Sources& sources, const LoadedScenario& loaded,
                                const HardwareRequest& request, const ExportFormat& format) {
  const Design design(sources, loaded, request);
  const hardware::Circuit circuit = hardware::build_circuit(design.lowering_input);
  ExportContents contents{report_on(loaded, design.options, request, circuit.notes), format.print(circuit)};
  if (format.has_register_map) {
    contents.files.push_back({std::string(hardware::register_map_file),
                              hardware::registers_json(loaded.network(), loaded.settings.wiring,
                                                       loaded.requirements, request.readback)});
  }
  return contents;
}

ExportContents flat_contents(const LoadedScenario& loaded, const HardwareRequest& request,
                             const ExportFormat& format) {
  FlatModel flat = flatten(loaded.network(), loaded.queries());
  ExportContents contents{report_on(loaded, {}, request), {{std::string(format.file), std::move(flat.xta)}}};
  contents.report.monitors.clear();
  for (const Requirement& requirement : loaded.requirements) {
    const Query::Form& form = requirement.query.form;
    const bool deadline = std::holds_alternative<Deadline>(form);
    if (!deadline && !std::holds_alternative<Unsupported>(form)) continue;
    contents.report.notes.push_back(
        fmt::format("'{}' is left out: {}", requirement.title(),
                    deadline ? "a query file cannot hold a deadline" : why_no_monitor(requirement)));
  }
  if (!flat.queries.empty()) {
    contents.files.push_back({"tester.q", std::move(flat.queries)});
  } else if (std::error_code ignored; exists(request.folder / "tester.q", ignored)) {
    contents.report.notes.emplace_back(
        "there are no queries, so the tester.q in that folder is not from this export");
  }
  return contents;
}

}  // namespace

ScenarioReport export_tester(const HardwareRequest& request, const ExportFormat& format) {
  return attempt_hardware("export", request, [&](Sources& sources) {
    if (format.is_top()) return export_top(sources, request);
    const LoadedScenario loaded = format.is_circuit() ? load_tester(sources, request)
                                                      : leave_devices_out(load_for_export(sources, request));
    ExportContents contents = format.is_circuit() ? circuit_contents(sources, loaded, request, format)
                                                  : flat_contents(loaded, request, format);
    // The search for a divider gives too small a one when it is cut short.
    if (request.stop_rule()())
      throw std::system_error(std::make_error_code(std::errc::operation_canceled),
                              "the export was interrupted");
    contents.report.work = ExportReport{std::string(format.name), request.folder,
                                        write_files(loaded.scenario, request, contents.files)};
    return std::move(contents.report);
  });
}

}  // namespace taemu::driver
