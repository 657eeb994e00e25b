#include "runtime/devices/vhdl/tokens.hpp"

#include <algorithm>
#include <cctype>

#include "model/support/strings.hpp"
#include "runtime/devices/size_through.hpp"

namespace taemu::devices::vhdl {
namespace {

bool is_in_word(unsigned char letter) { return std::isalnum(letter) != 0 || letter == '_' || letter >= 0x80; }

/// The size of the white space or the comment with which the text starts.
std::size_t gap_size(std::string_view text) {
  if (text.starts_with("--")) return std::min(text.find_first_of("\r\n"), text.size());
  if (text.starts_with("/*")) return size_through(text, 2, "*/");
  return std::isspace(static_cast<unsigned char>(text.front())) != 0 ? 1 : 0;
}

std::size_t token_size(std::string_view text, bool follows_word) {
  if (text.starts_with('"') || text.starts_with('\\')) return size_through(text, 1, text.substr(0, 1));
  if (text.starts_with(":=")) return 2;
  // In std_logic'('1'), the first three characters after the word are no literal.
  if (text.size() > 2 && text[0] == '\'' && text[2] == '\'' && !(follows_word && text[1] == '(')) return 3;
  return std::max<std::size_t>(1, std::ranges::find_if_not(text, is_in_word) - text.begin());
}

}  // namespace

std::vector<Token> tokenize(std::string_view source) {
  std::vector<Token> tokens;
  for (std::size_t at = 0; at < source.size();) {
    const std::string_view rest = source.substr(at);
    if (const std::size_t gap = gap_size(rest)) {
      at += gap;
      continue;
    }
    const std::string_view text = rest.substr(0, token_size(rest, at > 0 && is_in_word(source[at - 1])));
    tokens.push_back({text, lower_case(text)});
    at += text.size();
  }
  return tokens;
}

Tokens until(Tokens tokens, std::initializer_list<std::string_view> ends) {
  int depth = 0;
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    if (depth == 0 && (tokens[i] == ")" || std::ranges::count(ends, tokens[i].word) > 0))
      return tokens.first(i);
    depth += (tokens[i] == "(" ? 1 : 0) - (tokens[i] == ")" ? 1 : 0);
  }
  return tokens;
}

std::string spelled(Tokens tokens) {
  std::string text;
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    if (i > 0 && tokens[i - 1].text.end() != tokens[i].text.begin()) text += ' ';
    text += tokens[i].text;
  }
  return text;
}

}  // namespace taemu::devices::vhdl
