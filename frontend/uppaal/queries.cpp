#include "frontend/uppaal/queries.hpp"

#include <algorithm>
#include <array>
#include <optional>
#include <string_view>

#include "frontend/uppaal/checker.hpp"
#include "frontend/uppaal/globals.hpp"
#include "frontend/uppaal/parse.hpp"

namespace taemu::uppaal {
namespace {

using QueryKind = syntax::Query::Kind;

/// A kind of query that taemu does not judge, known by how it starts.
struct Foreign {
  std::string_view what;
  std::array<std::string_view, 5> start;
  std::string_view mark;  // a token that it must hold besides
};

constexpr std::string_view statistical = "statistical queries";
constexpr std::string_view games = "queries about games and strategies";

constexpr std::array<Foreign, 21> foreign_kinds{{
    {statistical, {"Pr"}, "("},
    {statistical, {"Pmax"}},
    {statistical, {"simulate"}, "{"},
    {statistical, {"E", "["}, "<="},
    {games, {"control", ":"}},
    {games, {"control", "["}},
    {games, {"control_t"}},
    {games, {"E", "<", ">", "control", ":"}},
    {games, {"{"}, "control"},
    {games, {"strategy"}, "="},
    {games, {"saveStrategy", "("}},
    {games, {"loadStrategy"}},
    {games, {"minE", "("}},
    {games, {"maxE", "("}},
    {games, {"minPr", "["}},
    {games, {"maxPr", "["}},

    {"`bounds` queries", {"bounds", ":"}},
    {"`bounds` queries", {"bounds", "{"}},
    {"queries about live sequence charts", {"sat", ":"}},
    {"until queries", {"A", "["}, "U"},
    {"until queries", {"A", "["}, "W"},
}};

bool starts_with(const std::vector<Token>& tokens, std::array<std::string_view, 5> start) {
  for (std::size_t i = 0; i < start.size() && !start.at(i).empty(); ++i) {
    if (i == tokens.size() || tokens[i].text != start.at(i)) return false;
  }
  return true;
}

bool is_balanced(const std::vector<Token>& tokens) {
  constexpr std::string_view opening = "([{";
  constexpr std::string_view closing = ")]}";
  std::string awaited;
  for (const Token& token : tokens) {
    if (token.kind == Token::Kind::open_comment) return false;
    if (token.kind != Token::Kind::symbol) continue;
    if (const std::size_t kind = opening.find(token.text); kind != std::string_view::npos)
      awaited += closing[kind];
    if (closing.find(token.text) == std::string_view::npos) continue;
    if (!awaited.ends_with(token.text)) return false;
    awaited.pop_back();
  }
  return awaited.empty();
}

std::optional<std::string_view> foreign_kind(const std::vector<Token>& tokens) {
  const auto has = [&](std::string_view text) {
    return std::any_of(tokens.begin(), tokens.end(), [&](const Token& token) { return token.text == text; });
  };
  if (tokens.size() < 3 || !is_balanced(tokens)) return {};
  if (tokens.rbegin()[1].text == "under" && tokens.back().kind == Token::Kind::word) return games;
  if (has("-->") || starts_with(tokens, {"A", "[", "]"}) || starts_with(tokens, {"E", "[", "]"})) return {};
  for (const Foreign& kind : foreign_kinds) {
    if (starts_with(tokens, kind.start) && (kind.mark.empty() || has(kind.mark))) return kind.what;
  }
  return {};
}

Extremum::Measure measure_of(Builder& builder, Checker& checker, const syntax::Expr& expr) {
  const Value given = checker.value(expr);
  if (!is_clock_sum(given)) return checker.as_integer(given, expr.origin);
  ClockSum sum = checker.as_sum(given, expr.origin);
  if (sum.offset || !sum.plus.symbol) {
    builder.unsupported(expr.origin, "clock measures other than a clock or the difference of two");
  }
  return ClockTerm{std::move(sum.plus), std::move(sum.minus)};
}

Query::Form form_of(Builder& builder, Checker& checker, const syntax::Query& query) {
  const ExprId premise = query.premise ? checker.constraint(*query.premise).id : ExprId{};
  if (query.kind == QueryKind::sup || query.kind == QueryKind::inf) {
    Extremum extremum{query.kind == QueryKind::sup, premise};
    for (const syntax::Expr& expr : query.operands)
      extremum.measures.push_back(measure_of(builder, checker, expr));
    return extremum;
  }
  const ExprId goal = checker.constraint(query.operands[0]).id;
  switch (query.kind) {
    case QueryKind::eventually: return Liveness{Liveness::Kind::eventually, goal};
    case QueryKind::possibly_always: return Liveness{Liveness::Kind::possibly_always, goal};
    case QueryKind::leads_to: return Liveness{Liveness::Kind::leads_to, goal, premise};
    default: return Reachability{query.kind == QueryKind::invariantly, goal};
  }
}

constexpr const char* misplaced_deadlock = "`deadlock` can be judged only under `E<>` and `A[]`";

}  // namespace

Query::Form check_query(Builder& builder, const Scope& scope, const syntax::QueryText& text) {
  try {
    if (const auto what = foreign_kind(text.tokens)) builder.unsupported(text.tokens.front().origin, *what);
    Frame frame(Frame::Use::query, builder.network);
    Checker checker(builder, scope, frame);
    Query::Form form = form_of(builder, checker, parse_query(builder, text));
    if (frame.deadlock && !std::holds_alternative<Reachability>(form)) return Unsupported{misplaced_deadlock};
    return form;
  } catch (const BadInput& error) {
    if (error.diagnostics.front().code != Code::unsupported) throw;
    return Unsupported{error.diagnostics.front().message};
  }
}

Deadline::Condition check_condition(Builder& builder, const Scope& scope, const syntax::QueryText& text) {
  const syntax::Condition condition = parse_condition(builder, text);
  if (condition.is_channel) return channel_cells(builder, scope, condition.expression);
  Frame frame(Frame::Use::query, builder.network);
  const ExprId predicate = Checker(builder, scope, frame).constraint(condition.expression).id;
  if (frame.deadlock) builder.fail(*frame.deadlock, Code::unsupported, misplaced_deadlock);
  return predicate;
}

}  // namespace taemu::uppaal
