#include "runtime/devices/avr/prototypes.hpp"

#include <algorithm>
#include <cctype>
#include <map>
#include <span>
#include <utility>

#include <fmt/format.h>

#include "runtime/devices/avr/cpp_tokens.hpp"

namespace taemu::devices {
namespace {

using CppTokens = std::span<const CppToken>;

bool is_one_of(const CppToken& token, std::initializer_list<std::string_view> texts) {
  return std::ranges::find(texts, token.text) != texts.end();
}

/// A declaration at the top level of a file.
struct TopDeclaration {
  CppTokens tokens;
  const CppToken* name = nullptr;  // if it declares a function
  const CppToken* body = nullptr;  // its brace, if it defines the function

  CppTokens head() const { return {tokens.data(), body}; }
};

/// The index after the bracket that closes the one at `open`.
std::size_t past_brackets(CppTokens tokens, std::size_t open) {
  int depth = 0;
  for (std::size_t i = open; i < tokens.size(); ++i) {
    depth += is_one_of(tokens[i], {"(", "[", "{"}) ? 1 : is_one_of(tokens[i], {")", "]", "}"}) ? -1 : 0;
    if (depth == 0) return i + 1;
  }
  return tokens.size();
}

TopDeclaration first_declaration(CppTokens tokens) {
  TopDeclaration it;
  bool has_value = false;
  std::size_t i = 0;
  while (i < tokens.size()) {
    const std::size_t at = std::exchange(i, past_brackets(tokens, i));
    const CppToken& token = tokens[at];
    const CppToken& before = tokens[at == 0 ? 0 : at - 1];
    if (token.text == ";") break;
    if (token.text == "=" && it.name == nullptr) has_value = tokens[0].text != "template";
    const bool is_name = token.text == "(" && !is_one_of(before, {"__attribute__", "decltype", "alignas"});
    if (it.name == nullptr && !has_value && (is_name || token.text == "operator"))
      it.name = is_name ? &before : &token;
    // The braces of a constructor's initialisers are followed by more.
    if (token.text != "{" || (i < tokens.size() && is_one_of(tokens[i], {",", "{"}))) continue;
    if (it.name != nullptr) it.body = &token;
    if (it.name != nullptr || is_one_of(tokens[0], {"namespace", "inline"}) || before.text == "\"C\"") break;
  }
  it.tokens = tokens.first(i);
  return it;
}

std::vector<TopDeclaration> top_declarations(CppTokens tokens) {
  std::vector<TopDeclaration> found;
  for (; !tokens.empty(); tokens = tokens.subspan(found.back().tokens.size()))
    found.push_back(first_declaration(tokens));
  return found;
}

/// False for a member or an operator, and for default arguments, which only one declaration may have.
bool takes_prototype(const TopDeclaration& it) {
  if (it.body == nullptr || it.name == it.tokens.data() || it.name->text == "operator") return false;
  return !is_one_of(it.name[-1], {":", "~"}) &&
         std::ranges::none_of(it.head(), [](const CppToken& token) { return token.text == "="; });
}

/// For each name, the first declaration that uses it, and the first that makes it a type.
struct FirstMentions {
  std::map<std::string_view, std::size_t> uses;
  std::map<std::string_view, std::size_t> types;

  void add(std::size_t index, const TopDeclaration& it) {
    for (const CppToken& token : it.tokens) {
      if (&token != it.name) uses.emplace(token.text, index);
    }
    if (it.body != nullptr || it.tokens.size() < 2) return;
    if (it.tokens[0].text == "typedef") add_type(it.tokens[it.tokens.size() - 2], index);
    for (std::size_t i = 1; i < it.tokens.size(); ++i) {
      if (is_one_of(it.tokens[i - 1], {"struct", "class", "union", "enum", "using", "namespace"}))
        add_type(it.tokens[i], index);
    }
  }

 private:
  void add_type(const CppToken& token, std::size_t index) {
    if (std::isalpha(static_cast<unsigned char>(token.text[0])) != 0) types.emplace(token.text, index);
  }
};

std::string line_marker(const CppToken& token) { return fmt::format("\n# {} {}\n", token.line, token.file); }

}  // namespace

std::string with_prototypes(std::string_view code) {
  std::vector<CppToken> tokens = split_cpp(code);
  std::erase_if(tokens,
                [](const CppToken& it) { return it.depth != 1 || it.file.ends_with("/Arduino.h\""); });
  const std::vector<TopDeclaration> declarations = top_declarations(tokens);
  FirstMentions first;
  std::map<std::size_t, std::string> prototypes;  // by the declaration that they precede
  for (std::size_t i = 0; i < declarations.size(); ++i) {
    const TopDeclaration& it = declarations[i];
    if (takes_prototype(it) && first.uses.contains(it.name->text)) {
      // It comes before the first use, unless a type that it needs comes later.
      std::size_t place = first.uses.at(it.name->text);
      for (const CppToken& token : it.head()) {
        if (first.types.contains(token.text)) place = std::max(place, first.types.at(token.text) + 1);
      }
      prototypes[place] +=
          line_marker(it.tokens[0]) + std::string(it.tokens[0].text.data(), it.body->text.data()) + ';';
    }
    first.add(i, it);
  }
  std::string result;
  const char* copied = code.data();
  for (const auto& [place, text] : prototypes) {
    const CppToken& next = declarations[place].tokens[0];
    result.append(std::exchange(copied, next.text.data()), next.text.data());
    result += text + line_marker(next);
  }
  return result.append(copied, code.data() + code.size());
}

bool defines_entry_point(std::string_view source) {
  const std::vector<CppToken> tokens = split_cpp(source);
  // The source is not preprocessed, so a macro with no semicolon may stand before the definition.
  int depth = 0;
  for (std::size_t i = 1; i + 1 < tokens.size(); ++i) {
    depth += is_one_of(tokens[i], {"{"}) ? 1 : is_one_of(tokens[i], {"}"}) ? -1 : 0;
    const bool is_entry = depth == 0 && is_one_of(tokens[i], {"setup", "main"});
    if (!is_entry || tokens[i - 1].text == ":" || tokens[i + 1].text != "(") continue;
    const std::size_t end = past_brackets(tokens, i + 1);
    if (end < tokens.size() && tokens[end].text == "{") return true;
  }
  return false;
}

}  // namespace taemu::devices
