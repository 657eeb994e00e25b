#pragma once

#include <filesystem>
#include <vector>

#include "frontend/scenario/scenario.hpp"

namespace taemu {

/// All warnings about a scenario or a model that are not silenced, in file order. Throws BadInput.
std::vector<Diagnostic> review(Sources& sources, const std::filesystem::path& path,
                               std::vector<Override> overrides);

}  // namespace taemu
