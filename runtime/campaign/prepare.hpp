#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "frontend/diagnostics/allowances.hpp"
#include "frontend/scenario/scenario.hpp"
#include "runtime/verdicts/verdicts.hpp"

namespace taemu {

/// A scenario with all its files read and checked: where every command starts.
struct Prepared {
  Scenario scenario;
  Model model;
  Settings settings;
  std::vector<Requirement> requirements;
  Allowances allowances;
  std::vector<Diagnostic> warnings;  // without the silenced ones
  std::vector<std::string> notes;

  const Network& network() const { return model.network(); }
  std::vector<Query> queries() const;
};

/// `sources` must outlive the result. Throws BadInput.
Prepared prepare(Sources& sources, const std::filesystem::path& path, std::span<const Override> overrides);

}  // namespace taemu
