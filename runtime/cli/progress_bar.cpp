#include "runtime/cli/progress_bar.hpp"

#include <cmath>

#include <fmt/format.h>

namespace taemu {
namespace {

constexpr std::string_view erase_line = "\r\x1B[K";

std::string time_text(double seconds) {
  if (seconds < 100) return fmt::format("{:.0f} s", std::ceil(seconds));
  return seconds < 6000 ? fmt::format("{:.0f} min", seconds / 60) : fmt::format("{:.0f} h", seconds / 3600);
}

}  // namespace

void ProgressBar::show(std::string_view title, std::int64_t done, std::int64_t total) {
  constexpr int width = 20;
  const Clock::time_point now = Clock::now();
  if (title != title_) {
    title_ = title;
    start_ = drawn_ = now;
  }
  const double share = static_cast<double>(done) / static_cast<double>(total);
  const double seconds = std::chrono::duration<double>(now - start_).count();
  show(fmt::format("{} [{:<{}}] {} of {}{}", title, std::string(static_cast<std::size_t>(share * width), '#'),
                   width, done, total,
                   done == 0 ? "" : fmt::format(", {} left", time_text(seconds / share - seconds))));
}

void ProgressBar::show(std::string_view line) {
  constexpr std::chrono::milliseconds pause{100};
  const Clock::time_point now = Clock::now();
  if (now - drawn_ < pause) return;
  drawn_ = now;
  visible_ = true;
  // With wrapping off, a narrow terminal cuts the line and does not scroll.
  terminal_ << fmt::format("{}\x1B[?7l{}\x1B[?7h", erase_line, line) << std::flush;
}

void ProgressBar::clear() {
  if (visible_) terminal_ << erase_line << std::flush;
  visible_ = false;
}

}  // namespace taemu
