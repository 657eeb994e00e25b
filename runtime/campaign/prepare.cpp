#include "runtime/campaign/prepare.hpp"

#include <fmt/format.h>

#include "frontend/scenario/policies.hpp"
#include "runtime/campaign/requirements.hpp"

namespace taemu {

std::vector<Query> Prepared::queries() const {
  std::vector<Query> all;
  all.reserve(requirements.size());
  for (const Requirement& requirement : requirements) all.push_back(requirement.query);
  return all;
}

Prepared prepare(Sources& sources, const std::filesystem::path& path, std::span<const Override> overrides) {
  Scenario read = load_scenario(sources, path, overrides);
  if (lower_case(read.model.value.extension().string()) == ".q") {
    throw BadInput(diagnose(sources, read.model.origin, Code::cannot_run,
                            fmt::format("{} holds queries, not a model", read.model.value.string()),
                            "name it with --queries, or under 'queries' in a scenario"));
  }
  Model model(sources, sources.read(read.model.value, read.model.origin), read.constants);
  Prepared prepared{.scenario = std::move(read), .model = std::move(model)};
  const Scenario& scenario = prepared.scenario;
  prepared.settings = {.resolution = scenario.clock.resolution,
                       .timers = scenario.clock.timers,
                       .policies = assign_policies(sources, scenario.run, prepared.network())};
  add_requirements(sources, prepared);
  const std::vector<Diagnostic>& found = prepared.model.warnings();
  prepared.warnings.insert(prepared.warnings.begin(), found.begin(), found.end());
  prepared.allowances = Allowances(sources, scenario.allowed);
  const std::vector<Diagnostic>& misspelt = prepared.allowances.problems();
  prepared.warnings.insert(prepared.warnings.end(), misspelt.begin(), misspelt.end());
  prepared.allowances.drop_silenced(prepared.warnings);
  return prepared;
}

}  // namespace taemu
