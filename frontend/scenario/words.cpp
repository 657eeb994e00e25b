#include "frontend/scenario/words.hpp"

#include <algorithm>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "frontend/diagnostics/diagnostic.hpp"
#include "frontend/scenario/units.hpp"

namespace taemu {

std::size_t parse_choice(std::string_view text, std::span<const std::string_view> choices) {
  const auto found = std::find(choices.begin(), choices.end(), lower_case(text));
  if (found != choices.end()) return found - choices.begin();
  throw BadValue(fmt::format("must be {} or {}, not '{}'", fmt::join(choices.first(choices.size() - 1), ", "),
                             choices.back(), text),
                 suggestion(text, std::vector<std::string>(choices.begin(), choices.end())));
}

std::string suggestion(std::string_view name, std::span<const std::string> candidates) {
  const std::string best = nearest(name, candidates);
  return best.empty() ? "" : fmt::format("did you mean '{}'?", best);
}

}  // namespace taemu
