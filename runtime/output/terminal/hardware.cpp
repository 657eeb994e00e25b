#include "runtime/output/terminal/hardware.hpp"

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "frontend/scenario/units.hpp"
#include "model/support/strings.hpp"
#include "runtime/output/phrases.hpp"

namespace taemu::output {
namespace {

/// Writes a frequency in MHz, rounded down, so that a design that just misses its target never seems to meet
/// it.
std::string megahertz_text(std::int64_t hertz) {
  return fmt::format("{}.{:02} MHz", hertz / 1'000'000, hertz / 10'000 % 100);
}

std::string nanoseconds_text(std::int64_t picoseconds) {
  return fmt::format("{:.2f} ns", static_cast<double>(picoseconds) / 1e3);
}

std::string difference_text(const RunSetup& setup, const CosimReport& cosim) {
  return fmt::format("cycle {}, in {}", cosim.result.cycles,
                     moment_text(setup, Tick{cosim.result.cycles / setup.divider}));
}

std::string outcome_of(const RunSetup& /*setup*/, const ExportReport& exported) {
  return fmt::format("{} written to {}", counted(std::ssize(exported.files), "file"),
                     one_line(exported.folder));
}

std::string outcome_of(const RunSetup& setup, const CosimReport& cosim) {
  if (!cosim.result.differences.empty())
    return fmt::format("{} differs from the emulator at {}", cosim.simulator, difference_text(setup, cosim));
  if (!cosim.result.finished) {
    return fmt::format("unfinished: stopped after {} of {}", cosim.result.cycles,
                       counted(setup.ticks * setup.divider, "cycle"));
  }
  return fmt::format("{} agrees with the emulator on all {}", cosim.simulator,
                     counted(cosim.result.cycles, "cycle"));
}

std::string synthesis_text(const SynthResult& result, std::string_view device, std::int64_t hertz) {
  if (!result.finished || !result.area)
    return fmt::format("unfinished: stopped while {} ran", result.area ? "nextpnr" : "Yosys");
  if (!result.misfit.empty()) return fmt::format("does not fit the {}: {}", device, one_line(result.misfit));
  const std::string luts = counted(result.area->luts, "LUT");
  if (!result.timing) return luts + ", and no path between registers to limit the frequency";
  return fmt::format("{}, up to {}, which {} {}", luts, megahertz_text(result.timing->max_hertz),
                     result.timing->max_hertz < hertz ? "is below" : "meets", frequency_text(hertz));
}

std::string outcome_of(const RunSetup& setup, const SynthReport& synth) {
  return synthesis_text(synth.result, synth_device, setup.hertz);
}

std::string outcome_of(const RunSetup& /*setup*/, const BitstreamReport& bitstream) {
  const std::string text = synthesis_text(bitstream.result, bitstream.board, bitstream.hertz);
  if (!bitstream.files.empty()) return fmt::format("a bitstream for the {}: {}", bitstream.board, text);
  return bitstream.result.finished && !bitstream.costliest.empty()
             ? text + "; " + one_line(bitstream.costliest)
             : text;
}

class HardwareSummary {
 public:
  HardwareSummary(const std::string& name, const HardwareReport& report, Painter paint)
      : report_(report), paint_(paint), writer_(name, paint) {}

  std::string write() {
    writer_.model(report_.setup);
    if (report_.is_circuit()) writer_.clock_and_policy(report_.setup);
    std::visit([this](const auto& work) { add_work(work); }, report_.work);
    return writer_.finish();
  }

 private:
  using Row = std::array<std::string, 4>;

  /// Adds the rows as aligned columns. The last is free text, so it is not padded.
  void table(const std::vector<Row>& rows) {
    std::array<std::size_t, 3> widths{};
    for (const Row& row : rows) {
      for (std::size_t i = 0; i < widths.size(); ++i) widths[i] = std::max(widths[i], width_of(row[i]));
    }
    for (const Row& row : rows) {
      std::string line;
      for (std::size_t i = 0; i < widths.size(); ++i) line += padded(row[i], widths[i] + 2);
      line = one_line(line.append(row.back()));
      writer_.detail(line.substr(0, line.find_last_not_of(' ') + 1));
    }
  }

  void remarks() {
    writer_.paragraph();
    writer_.remarks(report_.warnings, report_.notes);
  }

  void monitors() {
    writer_.paragraph();
    for (const MonitorReport& monitor : report_.monitors) {
      if (monitor.bit) writer_.field(fmt::format("bit {}", *monitor.bit), one_line(monitor.title));
    }
    for (const MonitorReport& monitor : report_.monitors) {
      if (!monitor.bit)
        writer_.field("no bit", one_line(fmt::format("{}  ({})", monitor.title, monitor.why_none)),
                      Style::yellow);
    }
  }

  void add_work(const ExportReport& exported) {
    writer_.field("export", exported.to + (report_.readback ? "" : ", no readback"));
    monitors();
    for (const PortText& port : report_.setup.ports)
      writer_.field(port.from_device ? "input" : "output",
                    fmt::format("{}: {}", port.exported, route_text(port)));
    remarks();
    writer_.field("files", joined(exported.files, "\n"));
  }

  void differences(const CosimReport& cosim) {
    constexpr std::size_t max_signals = 20;
    writer_.line(
        fmt::format("  {} {}", paint_.mark(false),
                    paint_(Style::bold, "first difference at " + difference_text(report_.setup, cosim))));
    std::vector<Row> rows{{"signal", "emulator", cosim.simulator, "meaning"}};
    for (const Mismatch& signal : cosim.result.differences) {
      if (rows.size() <= max_signals)
        rows.push_back({signal.signal, signal.emulator, signal.exported, signal.meaning});
    }
    table(rows);
    if (cosim.result.differences.size() > max_signals)
      writer_.detail(
          fmt::format("and {} more, which --json lists", cosim.result.differences.size() - max_signals));
  }

  void add_work(const CosimReport& cosim) {
    writer_.field("cosim", fmt::format("{}{}{}", cosim.simulator,
                                       cosim.from.empty() ? "" : ", on the export in " + cosim.from,
                                       report_.readback ? "" : ", no readback"));
    writer_.field("run", fmt::format("{} ({}), {}", counted(report_.setup.ticks, "tick"),
                                     real_time(report_.setup, report_.setup.ticks),
                                     counted(cosim.result.transitions, "transition")));
    writer_.paragraph();
    if (!cosim.result.differences.empty()) {
      differences(cosim);
    } else if (cosim.result.finished) {
      writer_.line(fmt::format("  {} {} agree on each of {}", paint_.mark(true),
                               counted(cosim.result.signals, "signal"),
                               counted(cosim.result.cycles, "cycle")));
    }
    writer_.paragraph();
    for (const Fault& fault : cosim.result.faults)
      writer_.field("fault", fault_text(report_.setup, fault) + "\n" + fault.message, Style::yellow);
    writer_.remarks(report_.warnings, report_.notes);
    if (!cosim.folder.empty()) writer_.field("files", cosim.folder);
    if (!cosim.waveform.empty()) writer_.view(cosim.waveform);
  }

  void area(const Area& area, std::int64_t capacity) {
    std::vector<std::string> parts{counted(area.luts, "LUT"), counted(area.flip_flops, "flip-flop"),
                                   counted(area.carries, "carry", "carries")};
    if (area.block_rams > 0) parts.push_back(counted(area.block_rams, "block RAM"));
    writer_.field("area", joined(parts));
    if (!area.logic_cells) return;
    writer_.field("cells", fmt::format("{} of {} logic cells ({}%)", *area.logic_cells, capacity,
                                       *area.logic_cells * 100 / capacity));
  }

  void critical_path(const Timing& timing) {
    writer_.paragraph();
    writer_.line("  " +
                 paint_(Style::faint, fmt::format("The critical path, with {} in logic and {} in routing:",
                                                  nanoseconds_text(timing.logic_picoseconds),
                                                  nanoseconds_text(timing.routing_picoseconds))));
    std::vector<Row> rows;
    for (const PathPoint& point : timing.critical_path) {
      const bool last = &point == &timing.critical_path.back();
      const char* role = last ? "to" : "through";
      rows.push_back({fmt::format("{:>8}", nanoseconds_text(point.picoseconds)), rows.empty() ? "from" : role,
                      point.signal, point.meaning.empty() ? "made by synthesis" : point.meaning});
    }
    table(rows);
  }

  void add_work(const SynthReport& synth) {
    const SynthResult& result = synth.result;
    writer_.field("device", fmt::format("{}{}", synth_device, report_.readback ? "" : ", no readback"));
    writer_.paragraph();
    if (result.area) area(*result.area, device_logic_cells);
    if (result.timing) {
      writer_.field("speed", "up to " + megahertz_text(result.timing->max_hertz));
      critical_path(*result.timing);
    }
    remarks();
    writer_.field("logs", synth.folder);
  }

  void add_work(const BitstreamReport& bitstream) {
    const SynthResult& result = bitstream.result;
    writer_.field("board", fmt::format("{}, with an {} at {}", bitstream.board, bitstream.device,
                                       frequency_text(bitstream.hertz)));
    writer_.paragraph();
    if (result.area) area(*result.area, bitstream.logic_cells);
    if (result.timing) writer_.field("speed", "up to " + megahertz_text(result.timing->max_hertz));
    if (result.timing && result.timing->max_hertz < bitstream.hertz) critical_path(*result.timing);
    if (!bitstream.files.empty() && !bitstream.wires.empty()) {
      writer_.paragraph();
      std::vector<Row> rows{{"header", "FPGA", "port", "wire it to"}};
      for (const WireReport& wire : bitstream.wires)
        rows.push_back({wire.header, wire.package_pin, wire.port, wire.meaning});
      table(rows);
    }
    remarks();
    if (!bitstream.files.empty()) writer_.field("files", joined(bitstream.files, "\n"));
  }

  const HardwareReport& report_;
  Painter paint_;
  SummaryWriter writer_;
};

}  // namespace

std::string hardware_text(const std::string& name, const HardwareReport& report, Painter paint) {
  return HardwareSummary(name, report, paint).write();
}

std::string outcome_text(const HardwareReport& report) {
  std::string text =
      std::visit([&](const auto& work) { return outcome_of(report.setup, work); }, report.work);
  if (report.warnings.empty()) return text;
  return fmt::format("{}; {}{}", text, counted(std::ssize(report.warnings), "warning"),
                     report.setup.rules.strict ? " under --strict" : "");
}

}  // namespace taemu::output
