#include "frontend/uppaal/automaton.hpp"

#include <unordered_map>
#include <utility>

#include <fmt/format.h>

#include "frontend/uppaal/checker.hpp"
#include "frontend/uppaal/combinations.hpp"
#include "frontend/uppaal/functions.hpp"
#include "frontend/uppaal/limits.hpp"
#include "frontend/uppaal/types.hpp"
#include "frontend/uppaal/variables.hpp"

namespace taemu::uppaal {
namespace {

using Use = Frame::Use;

std::int32_t conjuncts_of(const syntax::Expr& guard) {
  if (guard.kind != syntax::Expr::Kind::chain || guard.op != BinaryOp::logical_and) return 1;
  std::int32_t count = 0;
  for (const syntax::Expr& operand : guard.operands) count += conjuncts_of(operand);
  return count;
}

class AutomatonBuilder {
 public:
  AutomatonBuilder(Builder& builder, Scope& scope, const syntax::Template& automaton)
      : builder_(builder), scope_(scope), automaton_(automaton) {}

  void build() {
    for (const syntax::Declaration& declaration : automaton_.declarations) declare(declaration);
    for (const syntax::Location& location : automaton_.locations) add_location(location);
    for (const syntax::Mark& mark : automaton_.marks) apply(mark);
    for (std::size_t i = 0; i < automaton_.edges.size(); ++i) add_edges(automaton_.edges[i], i);
    name_locations();
    if (!automaton_.initial) {
      builder_.reject(automaton_.name.origin, Code::bad_system,
                      fmt::format("`{}` has no initial location", automaton_.name.text));
      return;
    }
    builder_.network.complete(builder_.owner, find(*automaton_.initial), std::move(edges_));
  }

 private:
  Table<LocationId, Location>& locations() { return builder_.network.processes[builder_.owner].locations; }

  void declare(const syntax::Declaration& declaration) {
    const auto misplaced = [&](Origin origin) {
      builder_.fail(origin, Code::syntax, "this belongs in the global declarations, not in a template");
    };
    std::visit(Overloaded{[&](const syntax::Variables& node) { declare_variables(builder_, scope_, node); },
                          [&](const syntax::Function& node) { declare_function(builder_, scope_, node); },
                          [&](const syntax::ChannelPriorities& node) { misplaced(node.origin); },
                          [&](const auto& node) { misplaced(node.name.origin); }},
               declaration.node);
  }

  void add_location(const syntax::Location& written) {
    builder_.spend(written.id.origin);
    Location location{.name = written.name.empty() ? written.id.text : written.name,
                      .origin = written.id.origin};
    if (written.invariant) {
      Frame frame(Use::invariant, builder_.network);
      Constraint invariant = Checker(builder_, scope_, frame).constraint(*written.invariant);
      location.invariant = invariant.id;
      location.rates = std::move(invariant.rates);
    }
    if (!ids_.emplace(written.id.text, locations().add(std::move(location))).second) {
      builder_.fail(written.id.origin, Code::duplicate_name,
                    fmt::format("there is already a location `{}`", written.id.text));
    }
  }

  void apply(const syntax::Mark& mark) {
    Location& location = locations()[find(mark.location)];
    if (location.kind != Location::Kind::ordinary && location.kind != mark.kind) {
      builder_.fail(mark.location.origin, Code::bad_system,
                    fmt::format("`{}` cannot be both urgent and committed", location.name));
    }
    location.kind = mark.kind;
  }

  /// Only queries can mention a location, so these names come last.
  void name_locations() {
    for (const syntax::Location& location : automaton_.locations) {
      if (!location.name.empty())
        builder_.declare(scope_, location.name, location.id.origin, find(location.id));
    }
    // Reports call an unnamed location by its id, so queries may too, unless that name is taken.
    for (const syntax::Location& location : automaton_.locations) {
      if (location.name.empty()) scope_.add(location.id.text, location.id.origin, find(location.id));
    }
  }

  LocationId find(const syntax::Name& id) const {
    if (const auto found = ids_.find(id.text); found != ids_.end()) return found->second;
    std::vector<std::string> known;
    known.reserve(automaton_.locations.size());
    for (const syntax::Location& location : automaton_.locations) known.push_back(location.id.text);
    builder_.unknown(id, fmt::format("`{}` has no location `{}`", automaton_.name.text, id.text), known);
  }

  void add_edges(const syntax::Edge& written, std::size_t number) {
    Edge edge{.source = find(written.source),
              .target = find(written.target),
              .conditions = (written.guard ? conjuncts_of(*written.guard) : 0) + (written.sync ? 1 : 0),
              .number = static_cast<std::int32_t>(number),
              .origin = written.origin};
    Combinations choices = choices_of(written);
    builder_.limit(written.origin, builder_.network.edges.size() + edges_.size() + choices.count(), max_edges,
                   "edges");
    do {
      Scope chosen(&scope_);
      edge.selection.clear();
      for (std::size_t i = 0; i < written.selects.size(); ++i) {
        const syntax::Name& name = written.selects[i].name;
        builder_.declare(chosen, name, choices.constant(i));
        edge.selection += fmt::format("{}{} = {}", i == 0 ? "" : ", ", name.text, choices.values()[i]);
      }
      edges_.push_back(with_labels(edge, written, chosen));
    } while (choices.advance() && !builder_.rehearsing());
  }

  Combinations choices_of(const syntax::Edge& written) {
    Combinations choices;
    Scope earlier(&scope_);
    for (const syntax::Binder& select : written.selects) {
      choices.add(resolve_range(builder_, earlier, select.range));
      builder_.limit(select.name.origin, choices.count(), max_selections, "combinations of `select` values");
      builder_.declare(earlier, select.name, Unchosen{});
    }
    return choices;
  }

  Edge with_labels(Edge edge, const syntax::Edge& written, const Scope& scope) {
    bool timed = false;
    if (written.guard) {
      Frame frame(Use::guard, builder_.network);
      Checker checker(builder_, scope, frame);
      const Value guard = checker.value(*written.guard);
      timed = std::holds_alternative<Constraint>(guard);
      edge.guard = checker.as_constraint(guard, written.guard->origin).id;
    }
    if (written.sync) {
      Frame frame(Use::sync, builder_.network);
      Checker checker(builder_, scope, frame);
      const syntax::Expr& expr = written.sync->channel;
      Object channel = checker.object(expr, "a channel");
      if (channel.type->kind != Type::Kind::channel) checker.mismatch("a channel", channel, expr.origin);
      if (timed && channel.type->urgent) {
        builder_.warn(written.guard->origin, Code::urgent_clock_guard,
                      "UPPAAL's manual forbids a clock guard on an edge with an urgent channel");
      }
      edge.sync = {std::move(channel.place), written.sync->sends};
    }
    if (written.update) {
      Frame frame(Use::update, builder_.network);
      edge.update = Checker(builder_, scope, frame).effect(*written.update);
    }
    return edge;
  }

  Builder& builder_;
  Scope& scope_;
  const syntax::Template& automaton_;
  std::unordered_map<std::string_view, LocationId> ids_;
  std::vector<Edge> edges_;
};

}  // namespace

void build_automaton(Builder& builder, Scope& scope, const syntax::Template& automaton) {
  AutomatonBuilder(builder, scope, automaton).build();
}

}  // namespace taemu::uppaal
