#pragma once

#include <span>
#include <vector>

#include "frontend/lint/write_times.hpp"
#include "frontend/source/diagnostic.hpp"
#include "model/network/network.hpp"
#include "model/network/query.hpp"
#include "model/tester/settings.hpp"

namespace taemu {

/// Warns of what the tester will do differently from what the model suggests, and of likely mistakes.
std::vector<Diagnostic> lint(const Sources& sources, const Network& network, const Settings& settings,
                             std::span<const Query> queries, const StimulusWrites& stimuli);

}  // namespace taemu
