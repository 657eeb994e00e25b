#include <algorithm>

#include <fmt/format.h>

#include "frontend/lint/checks.hpp"

// Edges that are never enabled, or only between two ticks.

namespace taemu::checks {
namespace {

/// True if constants alone turn the guard off, as `N > 2` does. That is how a model is configured.
bool is_switched_off(const Network& network, ExprId guard) {
  if (!guard) return false;
  const Expr::Node& node = network.expressions[guard].node;
  if (const auto* literal = std::get_if<Literal>(&node)) return literal->value == 0;
  const auto* both = std::get_if<Binary>(&node);
  return both != nullptr && both->op == BinaryOp::logical_and &&
         (is_switched_off(network, both->left) || is_switched_off(network, both->right));
}

Wording impossible(Survey& survey, EdgeId id) {
  const Edge& edge = survey.network.edges[id];
  Reasoner& reasoner = survey.reasoner;
  const Condition guard = reasoner.condition(edge.guard);
  if (is_switched_off(survey.network, edge.guard))
    return {fmt::format("the guard of {} is false for these constants", survey.name(id))};
  if (guard.empty()) return {fmt::format("the guard of {} can never hold", survey.name(id))};
  const Location& source = survey.network.source_of(edge);
  const bool leaves = !reasoner.both(guard, reasoner.condition(source.invariant)).empty();
  return {fmt::format("{} can never fire, because the invariant of `{}` rules it out", survey.name(id),
                      leaves ? survey.network.target_of(edge).name : source.name),
          "correct the guard or the invariant, or remove the edge"};
}

}  // namespace

void check_guards(Survey& survey) {
  for (const EdgeId id : survey.network.edges.ids()) {
    const Edge& edge = survey.network.edges[id];
    const Condition& enabled = survey.enabled[id];
    if (enabled.empty()) {
      survey.findings.add({Code::impossible_guard, edge.origin, edge.process},
                          [&] { return impossible(survey, id); });
      continue;
    }
    survey.findings.refute(Code::impossible_guard, edge.origin);
    if (std::any_of(enabled.begin(), enabled.end(),
                    [&](const Case& one) { return survey.reasoner.has_whole_tick(one); }))
      continue;
    survey.findings.add(
        {Code::no_whole_tick, edge.origin, edge.process, survey.network.source_of(edge).origin}, [&] {
          return Wording{fmt::format("{} is enabled only between two ticks, so the tester never takes it",
                                     survey.name(id))};
        });
  }
}

}  // namespace taemu::checks
