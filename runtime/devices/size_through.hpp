#pragma once

#include <cstddef>
#include <string_view>

namespace taemu::devices {

/// The size of the text up to and with the first `end` from `start` on; all of it if there is none.
inline std::size_t size_through(std::string_view text, std::size_t start, std::string_view end) {
  const std::size_t found = text.find(end, start);
  return found == std::string_view::npos ? text.size() : found + end.size();
}

}  // namespace taemu::devices
