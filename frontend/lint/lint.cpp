#include "frontend/lint/lint.hpp"

#include "frontend/lint/checks.hpp"

namespace taemu {

std::vector<Diagnostic> lint(const Sources& sources, const Network& network, const Settings& settings,
                             std::span<const Query> queries, const StimulusWrites& stimuli) {
  checks::LintContext context(network, settings);
  check_races(context, stimuli);
  check_choices(context);
  check_guards(context);
  check_timeouts(context);
  check_channels(context, queries);
  check_loops(context);
  check_locations(context);
  check_ranges(context);
  return context.findings.diagnostics(sources, network);
}

}  // namespace taemu
