#pragma once

#include <span>

#include "frontend/lint/context.hpp"
#include "frontend/lint/write_times.hpp"
#include "model/network/query.hpp"

// The lint checks, each in a file of its own. docs/lint.md says when each one warns.

namespace taemu::checks {

void check_races(LintContext& context, const StimulusWrites& stimuli);
void check_choices(LintContext& context);
void check_guards(LintContext& context);
void check_timeouts(LintContext& context);
void check_channels(LintContext& context, std::span<const Query> queries);
void check_loops(LintContext& context);
void check_locations(LintContext& context);
void check_ranges(LintContext& context);

}  // namespace taemu::checks
