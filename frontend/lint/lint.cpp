#include "frontend/lint/lint.hpp"

#include "frontend/lint/checks.hpp"

namespace taemu {

std::vector<Diagnostic> lint(const Sources& sources, const Network& network, const Settings& settings,
                             std::span<const Query> queries) {
  checks::Survey survey(network, settings);
  check_races(survey);
  check_choices(survey);
  check_guards(survey);
  check_timeouts(survey);
  check_channels(survey, queries);
  check_loops(survey);
  check_locations(survey);
  check_ranges(survey);
  return survey.findings.diagnostics(sources, network);
}

}  // namespace taemu
