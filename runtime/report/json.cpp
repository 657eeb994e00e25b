#include "runtime/report/json.hpp"

#include <cmath>

#include <nlohmann/json.hpp>

#include "runtime/report/phrases.hpp"

namespace taemu {
namespace {

using Json = nlohmann::ordered_json;

constexpr int format_version = 1;

template <class Value>
Json or_null(const std::optional<Value>& value) {
  return value ? Json(*value) : Json();
}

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

void add_setup(Json& json, const RunSetup& setup) {
  json["model"] = setup.model;
  json["engine"] = "systemc";
  json["frequency"] = setup.hertz;
  json["divider"] = setup.divider;
  json["resolution"] = setup.resolution;
  json["seed"] = setup.seed;
}

void add_run(Json& json, const RunReport& run) {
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
  for (const FaultReport& raised : run.faults) {
    json["faults"].push_back({{"kind", word_for(raised.fault.kind)},
                              {"tick", raised.fault.tick.count},
                              {"cycle", raised.fault.cycle.count},
                              {"message", raised.fault.message}});
  }
  json["queries"] = Json::array();
  for (const QueryReport& query : run.queries) json["queries"].push_back(query_json(run, query));
  json["final"]["locations"] = object_of(run.final.locations);
  json["final"]["variables"] = object_of(run.final.variables);
  json["final"]["clocks"] = object_of(run.final.clocks);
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
          {"instance", diagnostic.instance.empty() ? Json() : Json(diagnostic.instance)},
          {"more_instances", diagnostic.more_instances}};
}

Json scenario_json(const ScenarioReport& report) {
  Json json{{"name", report.name}, {"file", report.file}, {"passed", report.passed()}};
  if (!report.error.empty()) json["error"] = report.error;
  if (report.linted) {
    json["diagnostics"] = Json::array();
    for (const Diagnostic& found : report.diagnostics) json["diagnostics"].push_back(diagnostic_json(found));
  }
  if (!report.run) return json;
  add_setup(json, report.run->setup);
  add_run(json, *report.run);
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
