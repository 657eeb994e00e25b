#include "runtime/results/margins.hpp"

#include <map>
#include <tuple>

#include "frontend/scenario/units.hpp"
#include "model/support/least.hpp"

namespace taemu {

std::int64_t TimingParameter::worst(std::int64_t margin) const {
  const std::int64_t distance = margin + (is_strict ? 1 : 0);
  return is_upper ? limit - distance : limit + distance;
}

void Margin::keep_least(std::optional<std::int64_t> other) { cycles = least_of(cycles, other); }

std::vector<Margin> parameter_margins(std::span<const Margin> margins) {
  std::map<std::string, std::size_t> processes;
  std::map<std::tuple<std::size_t, std::int64_t, bool, bool>, Margin> rows;
  for (const Margin& margin : margins) {
    if (!margin.parameter) continue;
    const std::size_t process = processes.try_emplace(margin.process, processes.size()).first->second;
    const TimingParameter& parameter = *margin.parameter;
    rows.try_emplace({process, parameter.position, parameter.is_upper, parameter.is_strict}, margin)
        .first->second.keep_least(margin.cycles);
  }
  std::vector<Margin> least;
  least.reserve(rows.size());
  for (auto& [key, margin] : rows) least.push_back(std::move(margin));
  return least;
}

std::string signed_time_text(std::int64_t cycles, std::int64_t hertz) {
  return (cycles < 0 ? "-" : "") + real_time_text(std::abs(cycles), hertz);
}

}  // namespace taemu
