#include "runtime/driver/board/board_design.hpp"

#include <fmt/format.h>

#include "model/hardware/circuit/cost.hpp"
#include "model/network/text.hpp"
#include "model/support/strings.hpp"
#include "model/tester/signals.hpp"
#include "runtime/driver/hardware/folder.hpp"
#include "runtime/driver/load/devices.hpp"
#include "runtime/hardware/board/link.hpp"

namespace taemu::driver {
namespace {

/// A circuit for the top, and why the LEDs cannot show a pass with it. That is empty if they can.
struct Variant {
  hardware::Circuit circuit;
  bool has_monitors = true;
  std::string no_pass;
};

/// The variants to try, the best first.
std::vector<Variant> variants_of(const LoadedScenario& loaded, const hardware::BoardTester& tester) {
  if (loaded.scenario.devices.empty() || tester.lowering_input.has_checker) return {{tester.circuit}};
  try {
    return {{tester.with_checker()},
            {tester.circuit, false, "the board has no room or time for the conformance checker"}};
  } catch (const Refusal& refusal) {
    return {{tester.circuit, false,
             fmt::format("{}: {}", text_of(loaded.network(), refusal.origin), refusal.what())}};
  }
}

/// Works out what the LEDs judge, and notes in the variant what they cannot.
hardware::OwnRun own_run_of(const LoadedScenario& loaded, const BoardDesign& design, Variant& variant) {
  const Settings& settings = loaded.settings;
  const auto lacks = [&](const std::string& reason) {
    if (variant.no_pass.empty()) variant.no_pass = reason;
  };
  // The flags of a cycle show a few cycles later.
  hardware::OwnRun run{
      .cycles = design.cycles() + (loaded.scenario.devices.empty() ? 1 : settings.checker_lag()),
      .fails_on_fault = !loaded.scenario.run.expect_fault};
  if (!run.fails_on_fault)
    lacks("the scenario expects a fault, and the board cannot tell one kind from another");
  if (loaded.scenario.run.max_slips) lacks("the board counts no slips");
  int bit = 0;
  for (std::size_t query = 0; query < loaded.requirements.size(); ++query) {
    const Requirement& requirement = loaded.requirements[query];
    const std::optional<Verdict> shown = verdict_of_witness(requirement.query);
    if (!has_monitor(loaded.network(), requirement.query)) {
      if (shown || !requirement.error.empty())
        lacks(fmt::format("for '{}', {}", requirement.title(), why_no_monitor(requirement)));
    } else if (variant.has_monitors) {
      (shown == requirement.expect ? run.required : run.forbidden).push_back(bit++);
      if (shown != requirement.expect && std::holds_alternative<Deadline>(requirement.query.form))
        run.must_be_met.push_back(query);
    }
  }
  for (const DeviceId device : settings.wiring.devices.ids()) {
    std::vector<PortId> outputs;
    bool has_others = false;
    for (const PortId id : settings.ports.ids()) {
      const Port& port = settings.ports[id];
      if (port.device != device || (!port.from_device && !port.line)) continue;
      const bool is_shared =
          port.line && (!settings.wiring.lines[port.line].drives.empty() || settings.wiring.is_wired(port));
      has_others |= is_shared;
      if (!is_shared) outputs.push_back(id);
    }
    if (loaded.scenario.allows_untested) continue;
    if (outputs.empty() && has_others)
      lacks("the board cannot tell who moves a line, and so would pass a dead device");
    if (!outputs.empty()) run.must_move.push_back(std::move(outputs));
  }
  run.is_whole = variant.no_pass.empty();
  return run;
}

HardwareReport report_on(const LoadedScenario& loaded, const BoardDesign& design,
                         const HardwareRequest& request, const Variant& variant) {
  HardwareReport report = driver::report_on(loaded, design.design.options, request);
  report.readback = false;
  if (!variant.has_monitors) report.monitors.clear();
  if (!variant.no_pass.empty())
    report.notes.push_back("with no host, the LEDs cannot show a pass: " + variant.no_pass);
  for (const std::string& note : variant.circuit.notes) report.notes.push_back("with no host: " + note);
  return report;
}

std::string device_title(const hardware::Fpga& fpga) {
  std::string title(fpga.name);
  std::ranges::transform(title, title.begin(), [](unsigned char letter) { return std::toupper(letter); });
  return "iCE40 " + title;
}

}  // namespace

bool fit_to_board(const Sources& sources, UnwiredScenario& loaded, std::int64_t hertz) {
  const std::optional<hardware::ClockFit> fit = hardware::fit_clock(sources, loaded.scenario, hertz);
  if (!fit) return false;
  loaded.scenario.clock = fit->clock;
  if (fit->warning.empty()) return true;
  const std::optional<Located<std::int64_t>>& unit = fit->clock.time_unit;
  std::vector warnings{diagnose(sources, unit ? unit->origin : Origin{}, Code::board_clock, fit->warning)};
  loaded.allowances.drop_silenced(warnings);
  loaded.warnings.insert(loaded.warnings.end(), warnings.begin(), warnings.end());
  return true;
}

BoardDesign::BoardDesign(const Sources& sources, const LoadedScenario& loaded, const HardwareRequest& request)
    : design(sources, loaded, request, /*has_host=*/true),
      tester(design.lowering_input, loaded.scenario.devices) {
  if (cycles() <= hardware::max_board_cycles - loaded.settings.checker_lag()) return;
  throw BadInput(
      diagnose(sources, {}, Code::limit,
               fmt::format("a run on a board is past the limit of {} cycles", hardware::max_board_cycles),
               "shorten the run"));
}

BuiltBitstream build_bitstream(const Sources& sources, const LoadedScenario& loaded,
                               const BoardDesign& design, const HardwareRequest& request,
                               const hardware::Board& board, const hardware::BoardClock& clock) {
  const std::vector<WireReport> wires = hardware::assign_pins(sources, design.tester.ports, board);
  BuiltBitstream built;
  for (Variant& variant : variants_of(loaded, design.tester)) {
    const hardware::Top top{design.tester, variant.circuit, &board, clock,
                            own_run_of(loaded, design, variant)};
    std::vector<hardware::ExportFile> files = hardware::print_top(top);
    files.push_back({"top.pcf", hardware::pcf_text(design.tester.ports, wires, board)});
    auto [result, bytes] = hardware::make_bitstream(sources, top, files, request.stop_rule());
    built.report = report_on(loaded, design, request, variant);
    built.report.work = BitstreamReport{board.name,
                                        device_title(board.fpga),
                                        board.fpga.logic_cells,
                                        clock.hertz,
                                        result,
                                        hardware::costliest_part(variant.circuit),
                                        wires};
    if (!result.finished) break;
    if (bytes.empty()) continue;
    files.insert(files.begin(), {{std::string(hardware::bitstream_file), std::move(bytes)},
                                 {"wiring.txt", hardware::wiring_text(wires, board)}});
    built.files = std::move(files);
    break;
  }
  return built;
}

ScenarioReport write_bitstream(const HardwareRequest& request, const std::string& board_name) {
  return attempt_hardware("bitstream", request, [&](Sources& sources) {
    const hardware::Board board = hardware::read_board(sources, board_name);
    UnwiredScenario unwired = load_tuned(sources, request);
    const hardware::BoardClock clock = hardware::choose_clock(sources, unwired.scenario, board);
    fit_to_board(sources, unwired, clock.hertz);
    const WiredScenario loaded = attach_devices(sources, std::move(unwired));
    BuiltBitstream built =
        build_bitstream(sources, loaded, BoardDesign(sources, loaded, request), request, board, clock);
    auto& work = std::get<BitstreamReport>(built.report.work);
    work.folder = request.folder;
    if (!built.files.empty()) work.files = write_files(loaded.scenario, request, built.files);
    return std::move(built.report);
  });
}

HardwareReport export_top(Sources& sources, const HardwareRequest& request) {
  const WiredScenario loaded = load_tester(sources, request);
  const std::int64_t hertz = loaded.scenario.clock.hertz;
  if (!hardware::cycles_per_bit(hertz)) {
    throw BadInput(
        diagnose(sources, {}, Code::conflicting_settings,
                 fmt::format("a UART of 1 Mbaud cannot run on a base clock of {}", frequency_text(hertz)),
                 "give 'clock' a frequency from 8 MHz to 1 GHz, within 2% of a whole number of MHz"));
  }
  const BoardDesign design(sources, loaded, request);
  Variant variant = variants_of(loaded, design.tester).front();
  std::vector<hardware::ExportFile> files = hardware::print_top(
      {design.tester, variant.circuit, nullptr, {hertz}, own_run_of(loaded, design, variant)});
  files.push_back({"top.xdc", hardware::constraints_template(design.tester.ports, hertz)});
  if (request.stop_rule()())
    throw std::system_error(std::make_error_code(std::errc::operation_canceled),
                            "the export was interrupted");
  HardwareReport report = report_on(loaded, design, request, variant);
  report.work = ExportReport{"top", request.folder, write_files(loaded.scenario, request, files)};
  return report;
}

}  // namespace taemu::driver
