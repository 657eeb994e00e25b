#pragma once

#include <chrono>
#include <cstdint>
#include <ostream>
#include <string>
#include <string_view>

namespace taemu {

/// One line of a terminal, redrawn in place and gone at the end. Quick work never shows it.
class ProgressBar {
 public:
  explicit ProgressBar(std::ostream& terminal) : terminal_(terminal) {}
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar() { clear(); }

  void show(std::string_view title, std::int64_t done, std::int64_t total);
  /// For work of unknown length.
  void show(std::string_view line);
  void clear();

 private:
  using Clock = std::chrono::steady_clock;

  std::ostream& terminal_;
  std::string title_;
  Clock::time_point start_;
  Clock::time_point drawn_;
  bool visible_ = false;
};

}  // namespace taemu
