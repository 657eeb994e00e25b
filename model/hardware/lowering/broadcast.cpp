#include "model/hardware/lowering/broadcast.hpp"

#include <fmt/format.h>

#include "model/hardware/lowering/order.hpp"
#include "model/network/errors.hpp"
#include "model/network/text.hpp"

namespace taemu::hardware {
namespace {

/// For each listener, a bit for each of its edges.
using Choices = std::vector<std::vector<NodeId>>;

class Broadcast {
 public:
  Broadcast(LoweringContext& context, Speculator& speculator, EdgeId sender,
            const std::vector<Listener>& listeners)
      : context_(context), speculator_(speculator), sender_(sender), listeners_(listeners) {}

  Speculation resolve(Generators& generators) {
    const bool random =
        context_.plan.settings.policies[context_.network.edges[sender_].process] == Policy::random;
    for (std::size_t i = 0; i < listeners_.size(); ++i) {
      const Listener& listener = listeners_[i];
      const bool chooses = listener.max_at_once > 1;
      if (chooses) choosers_.push_back(i);
      std::vector<Alternative> edges;
      for (std::size_t k = 0; k < listener.edges.size(); ++k)
        edges.push_back({listener.hears[k], 1, context_.network.edges[listener.edges[k]].source.index});
      orders_.emplace_back(context_, std::move(edges),
                           chooses && random ? generators.draw(listener.process) : NodeId(),
                           Draw::listening_edge_bit);
      firsts_.push_back(chooses ? orders_.back().first(listener.hears) : listener.hears);
    }
    Speculation first = attempt(named(firsts_, " first"));
    if (choosers_.empty() || first.all.blocked == Builder::zero) return first;

    Choices choices = firsts_;
    const FailureCondition failure = are_tied() ? try_combinations(choices) : try_each_alone(first, choices);
    Speculation chosen = attempt(named(choices, " chosen"));
    chosen.all = failure;
    return chosen;
  }

 private:
  Speculation attempt(const Choices& choices) {
    std::vector<Part> parts{{sender_}};
    for (std::size_t i = 0; i < listeners_.size(); ++i) {
      for (std::size_t k = 0; k < choices[i].size(); ++k) {
        if (choices[i][k] != Builder::zero) parts.push_back({listeners_[i].edges[k], choices[i][k]});
      }
    }
    return speculator_.attempt(std::move(parts));
  }

  /// Makes each choice a named wire of the arbiter, though the updates that depend on it are in other units.
  Choices named(Choices choices, const char* suffix) {
    for (const std::size_t i : choosers_) {
      for (std::size_t k = 0; k < choices[i].size(); ++k) {
        const EdgeId edge = listeners_[i].edges[k];
        choices[i][k] =
            context_.wire({context_.arbiter, context_.name_of(edge, true) + suffix,
                           context_.describe(edge) + " would answer " + context_.describe(sender_)},
                          choices[i][k]);
      }
    }
    return choices;
  }

  /// True if one listener's choice can reach another process's update or invariant.
  bool are_tied() const {
    const Dependencies& dependencies = context_.plan.dependencies;
    bool tied = false;
    for (const std::size_t i : choosers_) {
      Footprint own;
      for (const EdgeId edge : listeners_[i].edges) own.add(dependencies.updates[edge]);
      own.tidy();
      for (const IdRange<CellId> cells : own.writes) {
        dependencies.invariant_readers.for_each(
            cells, [&](ProcessId reader) { tied = tied || reader != listeners_[i].process; });
      }
      for (std::size_t later = i + 1; later < listeners_.size(); ++later) {
        for (const EdgeId edge : listeners_[later].edges)
          tied = tied || overlap(own.writes, dependencies.updates[edge].reads);
      }
    }
    return tied;
  }

  /// For each listener with a choice, and each of its edges, whether that edge is broken or blocked.
  std::vector<std::vector<FailureCondition>> failures_of_edges() {
    std::vector<std::vector<FailureCondition>> failures(listeners_.size());
    std::size_t most = 0;
    for (const std::size_t i : choosers_) most = std::max(most, listeners_[i].edges.size());
    for (std::size_t k = 0; k < most; ++k) {
      Choices choices = firsts_;
      for (const std::size_t i : choosers_) {
        for (std::size_t j = 0; j < choices[i].size(); ++j)
          choices[i][j] = j == k ? Builder::one : Builder::zero;
      }
      Speculation speculation = attempt(choices);
      for (const std::size_t i : choosers_) {
        if (k < choices[i].size()) failures[i].push_back(speculation.by_process[listeners_[i].process]);
      }
    }
    return failures;
  }

  /// If the choices are independent, each listener takes its first edge that is not blocked.
  FailureCondition try_each_alone(Speculation& first, Choices& choices) {
    const std::vector<std::vector<FailureCondition>> failures = failures_of_edges();
    std::vector<NodeId> broken;
    std::vector<NodeId> blocked;
    std::vector<NodeId> some_edge_breaks;
    NodeId skipped = Builder::zero;
    for (const std::size_t i : choosers_) {
      const std::vector<NodeId>& hears = listeners_[i].hears;
      std::vector<NodeId> passes;
      std::vector<NodeId> breaks;
      for (std::size_t k = 0; k < hears.size(); ++k) {
        breaks.push_back(context_.both(hears[k], failures[i][k].broken));
        passes.push_back(context_.either(breaks.back(), context_.unless(hears[k], failures[i][k].blocked)));
      }
      choices[i] = orders_[i].first(passes);
      some_edge_breaks.push_back(context_.any(breaks));
      // To pass over an earlier listener's edge is to try it with every edge of this one.
      broken.push_back(context_.both(skipped, some_edge_breaks.back()));
      for (std::size_t k = 0; k < hears.size(); ++k) {
        broken.push_back(context_.both(choices[i][k], breaks[k]));
        skipped = context_.either(skipped, context_.unless(firsts_[i][k], passes[k]));
      }
      const NodeId joins = context_.any(hears);
      blocked.push_back(context_.unless(joins, context_.any(passes)));
      // If the listener does not take part, its invariant can still block the broadcast.
      FailureCondition& own = first.by_process[listeners_[i].process];
      own.blocked = context_.unless(own.blocked, joins);
    }
    for (const auto& [process, failure] : first.by_process) blocked.push_back(failure.blocked);
    const NodeId all_blocked = context_.any(std::move(blocked));
    broken.push_back(first.all.broken);
    broken.push_back(context_.both(all_blocked, context_.any(std::move(some_edge_breaks))));
    return {context_.any(std::move(broken)), all_blocked};
  }

  /// For each listener with a choice, selects its first requesting edge, its second, and so on.
  std::vector<Choices> rank_edges() {
    std::vector<Choices> ranked(listeners_.size());
    for (const std::size_t i : choosers_) {
      std::vector<NodeId> left = listeners_[i].hears;
      while (ranked[i].size() < listeners_[i].max_at_once) {
        ranked[i].push_back(orders_[i].first(left));
        for (std::size_t k = 0; k < left.size(); ++k) left[k] = context_.unless(left[k], ranked[i].back()[k]);
      }
    }
    return ranked;
  }

  std::size_t count_combinations() const {
    std::size_t count = 1;
    for (const std::size_t i : choosers_) {
      count *= listeners_[i].max_at_once;
      if (count <= max_tied_choices) continue;
      throw Refusal(
          fmt::format("the listeners of {} choose their edges in ways that affect each other, and that "
                      "gives more than the limit of {} candidates",
                      text_of(context_.network, sender_), max_tied_choices),
          context_.network.edges[sender_].origin);
    }
    return count;
  }

  /// Tries the combinations from last to first, so that an earlier one that is allowed overrides the others.
  FailureCondition try_combinations(Choices& chosen) {
    const std::size_t count = count_combinations();
    const std::vector<Choices> ranked = rank_edges();
    FailureCondition result{Builder::zero, Builder::one};
    for (std::size_t number = count; number-- > 0;) {
      context_.count_candidate(sender_);
      Choices choices = firsts_;
      NodeId exists = Builder::one;
      std::size_t digits = number;
      for (std::size_t place = choosers_.size(); place > 0; --place) {
        const std::size_t i = choosers_[place - 1];
        const std::size_t rank = digits % ranked[i].size();
        digits /= ranked[i].size();
        choices[i] = ranked[i][rank];
        if (rank > 0) exists = context_.both(exists, context_.any(choices[i]));
      }
      const FailureCondition failure = attempt(choices).all;
      const NodeId allowed =
          context_.both(exists, context_.either(failure.broken, context_.invert(failure.blocked)));
      result = {context_.choose(allowed, failure.broken, result.broken),
                context_.unless(result.blocked, allowed)};
      for (const std::size_t i : choosers_) {
        for (std::size_t k = 0; k < chosen[i].size(); ++k)
          chosen[i][k] = context_.choose(allowed, choices[i][k], chosen[i][k]);
      }
    }
    return result;
  }

  LoweringContext& context_;
  Speculator& speculator_;
  EdgeId sender_;
  const std::vector<Listener>& listeners_;
  std::vector<std::size_t> choosers_;  // the listeners that may request several edges at once
  std::vector<Order> orders_;
  Choices firsts_;
};

}  // namespace

Speculation attempt_broadcast(LoweringContext& context, Speculator& speculator, Generators& generators,
                              EdgeId sender, const std::vector<Listener>& listeners) {
  return Broadcast(context, speculator, sender, listeners).resolve(generators);
}

}  // namespace taemu::hardware
