#include "runtime/report/json.hpp"

#include <cmath>

#include <nlohmann/json.hpp>

#include "runtime/report/hardware.hpp"
#include "runtime/report/phrases.hpp"

namespace taemu {
namespace {

using Json = nlohmann::ordered_json;

constexpr int format_version = 1;

template <class Value>
Json or_null(const std::optional<Value>& value) {
  return value ? Json(*value) : Json();
}

Json text_or_null(const std::string& text) { return text.empty() ? Json() : Json(text); }

/// The names are distinct, so this skips the search that makes each insertion linear.
template <class Value>
Json object_of(const Named<Value>& entries) {
  Json::object_t object;
  object.reserve(entries.size());
  for (const auto& [name, value] : entries) object.emplace_back(name, value);
  return object;
}

Json values_json(const std::vector<double>& values) {
  Json list = Json::array();
  for (const double value : values)
    list.push_back(value == std::floor(value) ? Json(static_cast<std::int64_t>(value)) : Json(value));
  return list;
}

void add_measures(Json& json, const QueryReport& query) {
  const Query::Form& form = query.requirement.query.form;
  if (std::holds_alternative<Extremum>(form)) json["values"] = values_json(query.observation.values);
  if (!std::holds_alternative<Deadline>(form)) return;
  const DeadlineCounts& counts = query.observation.deadline;
  json["met"] = counts.met;
  json["pending"] = counts.pending;
  json["min_latency"] = or_null(counts.min_latency);
  json["max_latency"] = or_null(counts.max_latency);
}

Json query_json(const RunReport& run, const QueryReport& query) {
  const Requirement& requirement = query.requirement;
  const std::optional<Witness>& witness = query.observation.witness;
  const std::optional<Reference>& reference = requirement.reference;
  Json json;
  if (!requirement.name.empty()) json["name"] = requirement.name;
  json["formula"] = requirement.query.formula;
  json["expect"] = word_for(requirement.expect);
  json["listed"] = requirement.listed;
  json["observed"] = query.judgement.observed ? word_for(*query.judgement.observed) : "open";
  json["tick"] = witness ? Json(witness->tick.count) : Json();
  json["cycle"] = witness ? Json(witness->cycle.count) : Json();
  json["monitor_cycle"] = query.observation.bit ? Json(query.observation.bit->count) : Json();
  json["monitor_misses"] = query.monitor_misses;
  add_measures(json, query);
  json["reference"] = reference ? word_for(reference->verdict) : "unknown";
  json["source"] = reference ? Json(word_for(reference->source)) : Json();
  json["status"] = word_for(query.judgement.status);
  json["passed"] = query.judgement.passed;
  if (query.judgement.objection == Objection::error) {
    json["error"] = query.error();
  } else if (query.judgement.objection != Objection::none) {
    json["message"] = objection_text(run, query);
  }
  return json;
}

Json fault_json(const Fault& fault) {
  return {{"kind", word_for(fault.kind)},
          {"tick", fault.tick.count},
          {"cycle", fault.cycle.count},
          {"message", fault.message}};
}

void add_clock(Json& json, const RunSetup& setup) {
  json["frequency"] = setup.hertz;
  json["divider"] = setup.divider;
  json["resolution"] = setup.resolution;
  json["seed"] = setup.seed;
}

void add_run(Json& json, const RunReport& run) {
  json["model"] = run.setup.model;
  json["engine"] = word_for(run.setup.engine);
  add_clock(json, run.setup);
  json["finished"] = run.finished;
  json["ticks"] = run.ticks;
  json["cycles"] = run.ticks * run.setup.divider;
  json["transitions"] = run.transitions;
  json["min_divider"] = run.min_divider;
  json["slips"] = run.slips;
  json["warnings"] = run.warnings;
  json["notes"] = run.notes;
  json["trace"] = run.trace ? Json(run.trace->vcd) : Json();
  json["trace_window"] =
      run.trace ? Json{{"from", run.trace->from.count}, {"to", run.trace->to.count}} : Json();
  json["failures"] = Json::array();
  for (const RunFailure failure : run.failures)
    json["failures"].push_back({{"kind", word_for(failure)}, {"message", failure_text(run, failure)}});
  json["faults"] = Json::array();
  for (const FaultReport& raised : run.faults) json["faults"].push_back(fault_json(raised.fault));
  json["queries"] = Json::array();
  for (const QueryReport& query : run.queries) json["queries"].push_back(query_json(run, query));
  json["final"]["locations"] = object_of(run.final.locations);
  json["final"]["variables"] = object_of(run.final.variables);
  json["final"]["clocks"] = object_of(run.final.clocks);
}

void add_work(Json& json, const RunSetup& /*setup*/, const ExportReport& exported) {
  json["export"] = {{"to", exported.to}, {"files", exported.files}};
}

void add_work(Json& json, const RunSetup& setup, const CosimReport& cosim) {
  Json faults = Json::array();
  for (const Fault& fault : cosim.faults) faults.push_back(fault_json(fault));
  Json signals = Json::array();
  for (const SignalDifference& found : cosim.differences) {
    signals.push_back({{"signal", found.signal},
                       {"meaning", found.meaning},
                       {"emulator", found.emulator},
                       {"exported", found.exported}});
  }
  const Json difference{
      {"cycle", cosim.cycles}, {"tick", cosim.cycles / setup.divider}, {"signals", signals}};
  json["cosim"] = {{"simulator", cosim.simulator},
                   {"finished", cosim.finished},
                   {"cycles", cosim.cycles},
                   {"signals", cosim.signals},
                   {"transitions", cosim.transitions},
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

void add_work(Json& json, const RunSetup& /*setup*/, const SynthReport& synth) {
  const SynthResult& result = synth.result;
  const std::optional<Area>& area = result.area;
  json["synth"] = {{"device", synth_device},
                   {"finished", result.finished},
                   {"fits", result.finished ? Json(result.misfit.empty()) : Json()},
                   {"luts", area ? Json(area->luts) : Json()},
                   {"flip_flops", area ? Json(area->flip_flops) : Json()},
                   {"carries", area ? Json(area->carries) : Json()},
                   {"block_rams", area ? Json(area->block_rams) : Json()},
                   {"logic_cells", area ? or_null(area->logic_cells) : Json()},
                   {"max_frequency_hz", result.timing ? Json(result.timing->max_hertz) : Json()},
                   {"critical_path", path_json(result.timing)},
                   {"folder", synth.folder}};
}

void add_hardware(Json& json, const HardwareReport& report) {
  json["model"] = report.setup.model;
  if (report.is_circuit()) {
    add_clock(json, report.setup);
    json["readback"] = report.readback;
    json["monitors"] = Json::array();
    for (const MonitorReport& monitor : report.monitors)
      json["monitors"].push_back({{"formula", monitor.formula}, {"bit", or_null(monitor.bit)}});
  }
  json["warnings"] = report.warnings;
  json["notes"] = report.notes;
  if (!report.passed()) json["message"] = outcome_text(report);
  std::visit([&](const auto& work) { add_work(json, report.setup, work); }, report.work);
}

Json diagnostic_json(const Diagnostic& diagnostic) {
  const bool placed = !diagnostic.file.empty();
  return {{"severity", word_for(diagnostic.severity())},
          {"code", info(diagnostic.code).name},
          {"file", placed ? Json(diagnostic.file) : Json()},
          {"line", placed ? Json(diagnostic.line) : Json()},
          {"column", placed ? Json(diagnostic.column) : Json()},
          {"message", diagnostic.message},
          {"advice", advice_of(diagnostic)},
          {"instance", text_or_null(diagnostic.instance)},
          {"more_instances", diagnostic.more_instances}};
}

Json scenario_json(const ScenarioReport& report) {
  Json json{{"name", report.name}, {"file", report.file}, {"passed", report.passed()}};
  if (!report.error.empty()) json["error"] = report.error;
  if (report.linted()) {
    json["diagnostics"] = Json::array();
    for (const Diagnostic& found : report.diagnostics) json["diagnostics"].push_back(diagnostic_json(found));
  }
  if (report.run) add_run(json, *report.run);
  if (report.hardware) add_hardware(json, *report.hardware);
  return json;
}

}  // namespace

std::string json_report(std::span<const ScenarioReport> batch) {
  Json json{{"format", format_version},
            {"passed", highest_status(batch) == ExitStatus::passed},
            {"scenarios", Json::array()}};
  for (const ScenarioReport& report : batch) json["scenarios"].push_back(scenario_json(report));
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace taemu
