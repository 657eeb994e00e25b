#include "runtime/output/json/json.hpp"

#include <nlohmann/json.hpp>

#include "runtime/output/json/json_parts.hpp"
#include "runtime/output/json/tally_codec.hpp"
#include "runtime/results/shard_digest.hpp"

namespace taemu::output {
namespace {

using Json = OrderedJson;

Json diagnostic_json(const Diagnostic& diagnostic) {
  const bool placed = !diagnostic.file.empty();
  return {{"severity", enum_name(diagnostic.severity())},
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
  Json json{{"name", report.name},
            {"file", report.file},
            {"passed", report.undecided() ? Json() : Json(report.passed())}};
  if (!report.error.empty()) json["error"] = report.error;
  if (report.linted()) {
    json["diagnostics"] = Json::array();
    for (const Diagnostic& found : report.diagnostics) json["diagnostics"].push_back(diagnostic_json(found));
  }
  if (report.run) add_run(json, *report.run);
  if (report.hardware) add_hardware(json, *report.hardware);
  if (report.verify) add_verification(json, *report.verify);
  if (report.generate) json["generate"] = generate_json(*report.generate);
  if (report.mutate) json["mutate"] = mutate_json(*report.mutate);
  if (report.shrink) json["shrink"] = shrink_json(*report.shrink);
  if (report.shard) json["exit_status"] = static_cast<int>(report.status);
  if (report.shard_result) json["tally"] = Json(shard_result_json(*report.shard_result));
  return json;
}

std::string text_of(const Json& json) {
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace

std::string json_report(std::span<const ScenarioReport> batch) {
  const Shard* shard = batch.empty() || !batch.front().shard ? nullptr : &*batch.front().shard;
  const bool passed = highest_status(batch) == ExitStatus::passed;
  Json json{{"format", report_format}, {"passed", shard && passed ? Json() : Json(passed)}};
  if (shard) json["shard"] = {{"number", shard->number}, {"count", shard->count}};
  json["scenarios"] = Json::array();
  for (const ScenarioReport& report : batch) json["scenarios"].push_back(scenario_json(report));
  if (!shard) return text_of(json);
  // The checksum covers the values as a reader gets them, whatever the layout and the order of the keys.
  const std::string checksum = shard_digest(nlohmann::json::parse(text_of(json)).dump());
  json["checksum"] = checksum;
  return text_of(json);
}

}  // namespace taemu::output
