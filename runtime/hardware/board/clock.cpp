#include "runtime/hardware/board/clock.hpp"

#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "frontend/scenario/timing.hpp"
#include "runtime/os/serial_port.hpp"

namespace taemu::hardware {
namespace {

constexpr std::int64_t megahertz = 1'000'000;

int filter_range_for(std::int64_t compared) {
  constexpr std::array limits{17, 26, 44, 66, 101};
  return 1 + static_cast<int>(
                 std::ranges::count_if(limits, [&](int limit) { return compared >= limit * megahertz; }));
}

/// All frequencies that the board can make and that suit the link. The PLL's ranges are those of its data
/// sheet.
std::map<std::int64_t, BoardClock> clocks_of(const Board& board) {
  std::map<std::int64_t, BoardClock> clocks{{board.hertz, {board.hertz}}};
  const auto is_within = [](std::int64_t hertz, int low, int high) {
    return low * megahertz <= hertz && hertz <= high * megahertz;
  };
  for (int divr = 0; divr < 16 && board.pll != Pll::none; ++divr) {
    const std::int64_t compared = board.hertz / (divr + 1);
    for (int divf = 0; divf < 128 && is_within(compared, 10, 133); ++divf) {
      for (int divq = 1; divq <= 6 && is_within(compared * (divf + 1), 533, 1066); ++divq) {
        const auto [hertz, rest] = std::div(board.hertz * (divf + 1), std::int64_t{divr + 1} << divq);
        if (rest == 0 && is_within(hertz, 16, 275))
          clocks.try_emplace(hertz,
                             BoardClock{hertz, PllSetting{divr, divf, divq, filter_range_for(compared)}});
      }
    }
  }
  std::erase_if(clocks, [](const auto& entry) { return !cycles_per_bit(entry.first); });
  return clocks;
}

/// With all devices on the base clock, a run is the same cycle by cycle at any frequency.
std::optional<ClockFit> with_same_cycles(const Sources& sources, const Scenario& scenario,
                                         std::int64_t hertz) {
  const ClockSpec& clock = scenario.clock;
  if (!std::ranges::all_of(scenario.devices, is_on_base_clock) ||
      std::abs(hertz - clock.hertz) > clock.hertz / 100)
    return std::nullopt;
  std::string warning = fmt::format("the board runs at {}, and not at {}. Each cycle is as in the emulator",
                                    frequency_text(hertz), frequency_text(clock.hertz));
  if (const std::optional<std::int64_t> divider = fixed_divider(sources, clock, 0)) {
    const Wide cycles = Wide{*divider} * clock.resolution;
    warning += fmt::format(", so a time unit lasts {} where the reports say {}",
                           real_time_text(cycles, hertz), real_time_text(cycles, clock.hertz));
  }
  return ClockFit{clock, warning};
}

/// A device with a clock of its own needs the time unit to keep its length.
std::optional<ClockFit> with_same_time(const Sources& sources, const Scenario& scenario, std::int64_t hertz) {
  constexpr std::int64_t two_rounds = 6;
  ClockSpec clock = scenario.clock;
  const std::optional<std::int64_t> divider = fixed_divider(sources, clock, 0);
  if (scenario.devices.empty() || std::ranges::any_of(scenario.devices, is_on_base_clock) || !divider)
    return std::nullopt;
  const Wide cycles = Wide{*divider} * hertz;
  if (cycles % clock.hertz != 0 || cycles / clock.hertz < two_rounds || cycles / clock.hertz > max_cycles)
    return std::nullopt;
  clock.divider = {static_cast<std::int64_t>(cycles / clock.hertz)};
  clock.hertz = hertz;
  return ClockFit{
      clock, fmt::format(
                 "the board runs at {}, and not at {}. A time unit keeps its length, so a tick has {} cycles "
                 "and not {}, and what is given in cycles lasts {} for each",
                 frequency_text(hertz), frequency_text(scenario.clock.hertz), clock.divider->value, *divider,
                 real_time_text(1, hertz))};
}

}  // namespace

std::optional<std::int64_t> cycles_per_bit(std::int64_t hertz) {
  constexpr std::int64_t fewest = 8;
  constexpr std::int64_t highest = 1000 * megahertz;
  const std::int64_t cycles = (hertz + os::serial_baud / 2) / os::serial_baud;
  const bool is_close = std::abs(cycles * os::serial_baud - hertz) <= hertz / 50;
  return is_close && cycles >= fewest && hertz <= highest ? std::optional(cycles) : std::nullopt;
}

bool is_on_base_clock(const DeviceSpec& device) { return !device.top.text.empty() && device.hertz == 0; }

std::optional<ClockFit> fit_clock(const Sources& sources, const Scenario& scenario, std::int64_t hertz) {
  if (hertz == scenario.clock.hertz) return ClockFit{scenario.clock};
  std::optional<ClockFit> fit = with_same_cycles(sources, scenario, hertz);
  return fit ? fit : with_same_time(sources, scenario, hertz);
}

BoardClock choose_clock(const Sources& sources, const Scenario& scenario, const Board& board) {
  const std::int64_t wanted = scenario.clock.hertz;
  std::vector<BoardClock> clocks;
  for (const auto& [hertz, clock] : clocks_of(board)) clocks.push_back(clock);
  std::ranges::stable_sort(clocks, {},
                           [&](const BoardClock& clock) { return std::abs(clock.hertz - wanted); });
  std::string advice = "the link needs a base clock from 8 MHz to 1 GHz, within 2% of a whole number of MHz";
  if (!clocks.empty()) {
    const std::int64_t example = wanted > 2 * clocks.front().hertz ? board.hertz : clocks.front().hertz;
    advice = fmt::format(
        "give 'clock' a frequency that it can make, such as {}, and a time unit of at least 6 cycles",
        frequency_text(example));
  }
  // Where time keeps its length, a slower clock is the easier one to meet.
  if (std::ranges::none_of(scenario.devices, is_on_base_clock) && !scenario.devices.empty())
    std::ranges::stable_partition(clocks, [&](const BoardClock& clock) { return clock.hertz <= wanted; });
  for (const BoardClock& clock : clocks) {
    if (fit_clock(sources, scenario, clock.hertz)) return clock;
  }
  throw BadInput(diagnose(
      sources, scenario.clock.time_unit ? scenario.clock.time_unit->origin : Origin{},
      Code::conflicting_settings,
      fmt::format(
          "the {} cannot make {}, and no frequency that it can make keeps the timing of this scenario",
          board.name, frequency_text(wanted)),
      advice));
}

}  // namespace taemu::hardware
