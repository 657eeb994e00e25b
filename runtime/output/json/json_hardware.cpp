#include <nlohmann/json.hpp>

#include "runtime/output/json/json_parts.hpp"
#include "runtime/output/terminal/hardware.hpp"

namespace taemu::output {
namespace {

using Json = OrderedJson;

void add_work(Json& json, const RunSetup& /*setup*/, const ExportReport& exported) {
  json["export"] = {{"to", exported.to}, {"files", exported.files}};
}

void add_work(Json& json, const RunSetup& setup, const CosimReport& cosim) {
  Json faults = Json::array();
  for (const Fault& fault : cosim.result.faults) faults.push_back(fault_json(fault));
  Json signals = Json::array();
  for (const Mismatch& found : cosim.result.differences) {
    signals.push_back({{"signal", found.signal},
                       {"meaning", found.meaning},
                       {"emulator", found.emulator},
                       {"exported", found.exported}});
  }
  const Json difference{
      {"cycle", cosim.result.cycles}, {"tick", cosim.result.cycles / setup.divider}, {"signals", signals}};
  json["cosim"] = {{"simulator", cosim.simulator},
                   {"finished", cosim.result.finished},
                   {"cycles", cosim.result.cycles},
                   {"signals", cosim.result.signals},
                   {"transitions", cosim.result.transitions},
                   {"faults", faults},
                   {"difference", signals.empty() ? Json() : difference},
                   {"folder", text_or_null(cosim.folder)},
                   {"waveform", text_or_null(cosim.waveform)}};
}

Json path_json(const std::optional<Timing>& timing) {
  Json path = Json::array();
  if (!timing) return path;
  for (const PathPoint& point : timing->critical_path) {
    path.push_back({{"signal", point.signal},
                    {"meaning", text_or_null(point.meaning)},
                    {"delay_ps", point.picoseconds}});
  }
  return path;
}

Json synthesis_json(const SynthResult& result, std::string_view device, const std::string& folder) {
  const std::optional<Area>& area = result.area;
  return {{"device", device},
          {"finished", result.finished},
          {"fits", result.finished ? Json(result.misfit.empty()) : Json()},
          {"luts", area ? Json(area->luts) : Json()},
          {"flip_flops", area ? Json(area->flip_flops) : Json()},
          {"carries", area ? Json(area->carries) : Json()},
          {"block_rams", area ? Json(area->block_rams) : Json()},
          {"logic_cells", area ? or_null(area->logic_cells) : Json()},
          {"max_frequency_hz", result.timing ? Json(result.timing->max_hertz) : Json()},
          {"critical_path", path_json(result.timing)},
          {"folder", folder}};
}

void add_work(Json& json, const RunSetup& /*setup*/, const SynthReport& synth) {
  json["synth"] = synthesis_json(synth.result, synth_device, synth.folder);
}

void add_work(Json& json, const RunSetup& /*setup*/, const BitstreamReport& bitstream) {
  Json wires = Json::array();
  for (const WireReport& wire : bitstream.wires) {
    wires.push_back({{"header", wire.header},
                     {"package_pin", wire.package_pin},
                     {"port", wire.port},
                     {"meaning", wire.meaning}});
  }
  Json& own = json["bitstream"] = synthesis_json(bitstream.result, bitstream.device, bitstream.folder);
  own["board"] = bitstream.board;
  own["frequency_hz"] = bitstream.hertz;
  own["costliest"] = text_or_null(bitstream.costliest);
  own["wiring"] = wires;
  own["files"] = bitstream.files;
}

}  // namespace

void add_hardware(Json& json, const HardwareReport& report) {
  json["model"] = report.setup.model;
  if (report.is_circuit()) {
    add_clock(json, report.setup);
    json["readback"] = report.readback;
    for (const PortText& port : report.setup.ports) json["ports"].push_back(port_json(port));
    json["monitors"] = Json::array();
    for (const MonitorReport& monitor : report.monitors)
      json["monitors"].push_back({{"formula", monitor.formula}, {"bit", or_null(monitor.bit)}});
  }
  json["warnings"] = warnings_json(report.warnings);
  json["notes"] = report.notes;
  if (!report.passed()) json["message"] = outcome_text(report);
  std::visit([&](const auto& work) { add_work(json, report.setup, work); }, report.work);
}

}  // namespace taemu::output
