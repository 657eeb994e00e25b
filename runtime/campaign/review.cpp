#include "runtime/campaign/review.hpp"

#include <algorithm>
#include <tuple>

#include "frontend/lint/lint.hpp"

namespace taemu {

std::vector<Diagnostic> unreadable_queries(Prepared& prepared) {
  std::vector<Diagnostic> found;
  for (const ReadQuery& read : prepared.model.own_queries()) {
    for (Diagnostic problem : read.errors) {
      problem.code = Code::bad_query;
      problem.message = "this query cannot be read: " + problem.message;
      found.push_back(std::move(problem));
    }
  }
  prepared.allowances.drop_silenced(found);
  return found;
}

std::vector<Diagnostic> review(Sources& sources, const std::filesystem::path& path,
                               std::vector<Override> overrides) {
  Prepared prepared = prepare_without_references(sources, path, std::move(overrides));
  std::vector<Diagnostic> found = lint(sources, prepared.network(), prepared.settings, prepared.queries());
  prepared.allowances.drop_silenced(found);
  const std::vector<Diagnostic> unread = unreadable_queries(prepared);
  found.insert(found.end(), unread.begin(), unread.end());
  found.insert(found.end(), prepared.warnings.begin(), prepared.warnings.end());
  std::stable_sort(found.begin(), found.end(), [](const Diagnostic& a, const Diagnostic& b) {
    return std::tie(a.file, a.line, a.column) < std::tie(b.file, b.line, b.column);
  });
  return found;
}

}  // namespace taemu
