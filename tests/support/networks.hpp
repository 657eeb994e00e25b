#pragma once

#include <string>
#include <utility>
#include <vector>

#include "frontend/uppaal/model.hpp"
#include "model/tester/settings.hpp"

namespace taemu::testing {

/// A model and its queries, from text.
struct Example {
  explicit Example(std::string text, const std::vector<std::string>& formulas = {})
      : model(sources, sources.add("model.xta", std::move(text))) {
    for (const std::string& formula : formulas) queries.push_back(model.read_query(snippet(formula)));
  }

  Snippet snippet(const std::string& text) { return {text, {sources.add("query", text), 1, 1}}; }
  const Network& network() const { return model.network(); }
  Settings settings(Policy policy = Policy::eager, Timers timers = Timers::wide) const {
    return {.timers = timers, .policies = Table<ProcessId, Policy>(network().processes.size(), policy)};
  }

  Sources sources;
  Model model;
  std::vector<Query> queries;
};

}  // namespace taemu::testing
