#include "runtime/devices/avr/cpp_tokens.hpp"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <string>

#include "runtime/devices/size_through.hpp"

namespace taemu::devices {
namespace {

bool is_in_cpp_word(char c) {
  return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_' || c == '$';
}

/// The length of `text` before the first `end` or newline that has no backslash before it.
std::size_t unescaped_length(std::string_view text, char end) {
  std::size_t length = 1;
  while (length < text.size() && text[length] != end && text[length] != '\n')
    length += text.substr(length).starts_with("\\\r\n") ? 3 : text[length] == '\\' ? 2 : 1;
  return std::min(length, text.size());
}

std::size_t cpp_token_length(std::string_view text) {
  if (text.starts_with("/*")) return size_through(text, 2, "*/");
  if (text.starts_with("//") || text[0] == '#') return unescaped_length(text, '\n');
  if (text[0] == '"' || text[0] == '\'') return std::min(unescaped_length(text, text[0]) + 1, text.size());
  const std::size_t word = std::ranges::find_if_not(text, is_in_cpp_word) - text.begin();
  if (word == 0) return 1;
  if (text[word - 1] != 'R' || !text.substr(word).starts_with('"')) return word;
  const std::string delimiter(text.substr(word + 1, text.find('(', word) - word - 1));
  return size_through(text, word + 1, ')' + delimiter + '"');
}

/// Follows a line marker such as `# 12 "file" 1`, whose flag 1 enters an included file and 2 returns from
/// one.
void follow_line_marker(std::string_view marker, CppToken& place) {
  const std::size_t open = marker.find('"');
  int line = 0;
  if (!marker.starts_with("# ") || open == std::string_view::npos ||
      std::from_chars(marker.begin() + 2, marker.end(), line).ec != std::errc())
    return;
  const std::size_t end = marker.rfind('"') + 1;
  place.file = marker.substr(open, end - open);
  place.line = line - 1;
  if (marker.substr(end).starts_with(" 1")) ++place.depth;
  if (marker.substr(end).starts_with(" 2")) --place.depth;
}

}  // namespace

std::vector<CppToken> split_cpp(std::string_view code) {
  std::vector<CppToken> tokens;
  CppToken place;
  for (; !code.empty(); code.remove_prefix(place.text.size())) {
    const std::string_view text = place.text = code.substr(0, cpp_token_length(code));
    if (text[0] == '#') {
      follow_line_marker(text, place);
    } else if (std::isspace(static_cast<unsigned char>(text[0])) == 0 && !text.starts_with("/*") &&
               !text.starts_with("//")) {
      tokens.push_back(place);
    }
    place.line += static_cast<int>(std::ranges::count(text, '\n'));
  }
  return tokens;
}

}  // namespace taemu::devices
