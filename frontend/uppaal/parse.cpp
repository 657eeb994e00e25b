#include "frontend/uppaal/parse.hpp"

#include <utility>

#include "frontend/uppaal/feed.hpp"

namespace taemu::uppaal {
namespace {

using syntax::Feed;
using syntax::Parsed;
using Terminal = syntax::Parser::token;

Parsed parse(const Errors& errors, Feed::Entry entry, std::function<Token()> source) {
  Feed feed(errors, entry, std::move(source));
  const syntax::Nodes nodes{errors};
  Parsed parsed;
  syntax::Parser(feed, nodes, parsed).parse();
  return parsed;
}

Parsed parse(const Errors& errors, Feed::Entry entry, const Passage& text) {
  Scanner scanner(text);
  return parse(errors, entry, [&] { return scanner.next(); });
}

Parsed parse(const Errors& errors, Feed::Entry entry, const syntax::QueryText& text) {
  Token end{.origin = text.tokens.back().origin};
  end.origin.column += static_cast<std::int32_t>(text.tokens.back().text.size());
  auto token = text.tokens.begin();
  return parse(errors, entry, [&] { return token == text.tokens.end() ? end : *token++; });
}

}  // namespace

syntax::Document parse_document(const Errors& errors, const Passage& text) {
  return parse(errors, Terminal::T_READ_DOCUMENT, text).document;
}

std::vector<syntax::Declaration> parse_declarations(const Errors& errors, const Passage& text) {
  return parse(errors, Terminal::T_READ_DECLARATIONS, text).document.declarations;
}

std::vector<syntax::Parameter> parse_parameters(const Errors& errors, const Passage& text) {
  return parse(errors, Terminal::T_READ_PARAMETERS, text).parameters;
}

std::vector<syntax::Binder> parse_selects(const Errors& errors, const Passage& text) {
  return parse(errors, Terminal::T_READ_SELECTS, text).selects;
}

std::optional<syntax::Expr> parse_expression(const Errors& errors, const Passage& text) {
  return parse(errors, Terminal::T_READ_EXPRESSION, text).expression;
}

std::optional<syntax::Sync> parse_sync(const Errors& errors, const Passage& text) {
  return parse(errors, Terminal::T_READ_SYNC, text).sync;
}

std::optional<syntax::Expr> parse_update(const Errors& errors, const Passage& text) {
  return parse(errors, Terminal::T_READ_UPDATE, text).expression;
}

syntax::Query parse_query(const Errors& errors, const syntax::QueryText& text) {
  return parse(errors, Terminal::T_READ_QUERY, text).query;
}

syntax::Condition parse_condition(const Errors& errors, const syntax::QueryText& text) {
  return parse(errors, Terminal::T_READ_CONDITION, text).condition;
}

}  // namespace taemu::uppaal
