#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <functional>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>

#include "grammar.hh"

namespace taemu::uppaal::syntax {

/// Hands tokens to the grammar. It decides which words are keywords, since that depends on their neighbours.
class Feed {
 public:
  using Entry = Parser::token_kind_type;

  Feed(const Errors& errors, Entry entry, std::function<Token()> source);

  Parser::symbol_type next(std::size_t stack_height);
  /// Reports the grammar's message about the last token.
  [[noreturn]] void fail(Origin origin, const std::string& message) const;

 private:
  /// The tokens to come, without the blank ones.
  const Token& peek(std::size_t distance);
  Token take();
  /// Takes these tokens if they come next.
  bool skip(std::initializer_list<std::string_view> texts);

  std::optional<Parser::symbol_type> query_head();
  Parser::symbol_type word(const std::string& previous);
  Parser::symbol_type symbol();
  Parser::symbol_type number() const;
  Parser::symbol_type query_block();

  const Errors& errors_;
  Entry entry_;
  bool in_query_;
  bool started_ = false;
  bool lacks_form_ = false;  // a query that so far is only a predicate
  std::function<Token()> source_;
  std::deque<Token> ahead_;
  Token current_;
  std::optional<Token> extension_;  // an unsupported keyword since the last `;`
  std::int64_t taken_ = 0;
};

}  // namespace taemu::uppaal::syntax
