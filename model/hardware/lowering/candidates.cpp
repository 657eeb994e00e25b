#include "model/hardware/lowering/candidates.hpp"

#include <algorithm>

#include "model/hardware/lowering/broadcast.hpp"

namespace taemu::hardware {
namespace {

/// Enumerates the candidates, and builds the logic that says which are enabled.
class CandidateBuilder {
 public:
  CandidateBuilder(LoweringContext& context, Storage& storage, Processes& processes, Generators& generators)
      : context_(context),
        network_(context.network),
        processes_(processes),
        generators_(generators),
        speculator_(context, storage, processes),
        urgent_(network_.processes.size()) {}

  CandidateSet find() && {
    for (const EdgeId edge : network_.edges.ids()) {
      result_.by_owner_edge.add({});
      if (!network_.edges[edge].listens() && context_.weight(edge) > 0) add_candidates(edge);
    }
    context_.charge("the arbiter");
    respect_committed();
    if (network_.has_priorities) respect_priorities();
    for (const ProcessId process : network_.processes.ids()) {
      urgent_[process].push_back(processes_.ports[process].holds_time);
      result_.holds_time.add(context_.any(urgent_[process]));
    }
    return std::move(result_);
  }

 private:
  const EdgePort& port(EdgeId edge) const { return processes_.edges[edge]; }

  void add_candidates(EdgeId id) {
    const Edge& edge = network_.edges[id];
    const NodeId req = port(id).req;
    context_.charge(id);
    if (!edge.sync) {
      // An edge that changes nothing is never offered, but it may block those of a lower priority.
      if (!edge.changes_nothing() || network_.has_priorities)
        add(speculator_.attempt({{id}}), req, Builder::zero);
      return;
    }
    const Type& channel = network_.types[edge.sync->channel.type];
    const NodeId sends = context_.unless(req, port(id).bad_channel);
    const NodeId priority = priority_of(port(id).channel);
    const std::vector<Listener> listeners = listeners_of(id);
    if (channel.broadcast) {
      add_broadcast(id, listeners, sends, priority);
    } else {
      for (const Listener& listener : listeners) {
        for (std::size_t k = 0; k < listener.edges.size(); ++k)
          add(speculator_.attempt({{id}, {listener.edges[k]}}), context_.both(sends, listener.hears[k]),
              priority);
      }
    }
    if (port(id).bad_channel != Builder::zero)
      add({.parts = {{id}}, .all = {Builder::one}}, context_.both(req, port(id).bad_channel), Builder::zero);
    if (!channel.urgent) return;
    for (const Candidate& candidate : result_.by_owner_edge[id]) {
      urgent_[edge.process].push_back(candidate.requested);
      if (!channel.broadcast) urgent_[candidate.movers.back().first].push_back(candidate.requested);
    }
  }

  void add_broadcast(EdgeId id, const std::vector<Listener>& listeners, NodeId sends, NodeId priority) {
    Candidate& candidate =
        add(attempt_broadcast(context_, speculator_, generators_, id, listeners), sends, priority);
    // Who listens does not depend on the edges that they choose.
    candidate.movers.resize(1);
    std::vector<NodeId> expiring{port(id).expiring};
    for (const Listener& listener : listeners) {
      candidate.movers.emplace_back(listener.process, context_.any(listener.hears));
      for (std::size_t k = 0; k < listener.edges.size(); ++k)
        expiring.push_back(context_.both(listener.hears[k], port(listener.edges[k]).expiring));
    }
    candidate.expiring = context_.any(std::move(expiring));
  }

  Candidate& add(Speculation speculation, NodeId requested, NodeId priority) {
    const EdgeId own = speculation.parts.front().edge;
    context_.count_candidate(own);
    Candidate candidate{
        .parts = std::move(speculation.parts),
        .requested = requested,
        .enabled = context_.both(
            requested, context_.either(speculation.all.broken, context_.invert(speculation.all.blocked))),
        .broken = speculation.all.broken,
        .expiring = Builder::zero,
        .channel_priority = priority};
    for (const Part& part : candidate.parts) {
      candidate.movers.emplace_back(network_.edges[part.edge].process, Builder::one);
      candidate.expiring = context_.either(candidate.expiring, port(part.edge).expiring);
    }
    return result_.by_owner_edge[own].emplace_back(std::move(candidate));
  }

  std::vector<Listener> listeners_of(EdgeId sender) {
    std::vector<EdgeId> edges;
    context_.plan.conflicts.receiver_index().for_each(network_.edges[sender],
                                                      [&](EdgeId edge) { edges.push_back(edge); });
    std::sort(edges.begin(), edges.end());
    context_.spend(std::ssize(edges), network_.edges[sender].origin);
    std::vector<Listener> listeners;
    for (const EdgeId edge : edges) {
      const NodeId matches = same_channel(port(sender).channel, port(edge).channel);
      const NodeId hears = context_.both(context_.unless(port(edge).req, port(edge).bad_channel), matches);
      if (hears == Builder::zero) continue;
      const ProcessId process = network_.edges[edge].process;
      if (listeners.empty() || listeners.back().process != process) listeners.push_back({process});
      listeners.back().edges.push_back(edge);
      listeners.back().hears.push_back(hears);
    }
    for (Listener& listener : listeners) listener.max_at_once = max_at_once(listener.edges);
    return listeners;
  }

  NodeId same_channel(const Address& sent, const Address& heard) {
    if (sent.offsets.size() == 1)
      return context_.equal(heard.offset, std::int64_t{sent.base} + sent.offsets.front() - heard.base);
    if (heard.offsets.size() == 1) return same_channel(heard, sent);
    return context_.apply(Op::equal, context_.plus(sent.offset, sent.base - heard.base), heard.offset);
  }

  /// How many of these edges can hear one sender at once. Edges from different locations, or on different
  /// channels, never do.
  std::size_t max_at_once(const std::vector<EdgeId>& edges) const {
    std::map<std::pair<LocationId, std::int32_t>, std::size_t> fixed;
    std::map<LocationId, std::size_t> computed;
    for (const EdgeId edge : edges) {
      const Address& channel = port(edge).channel;
      const LocationId source = network_.edges[edge].source;
      fixed[{source, channel.base + channel.offsets.front()}] += channel.offsets.size() == 1 ? 1 : 0;
      computed[source] += channel.offsets.size() == 1 ? 0 : 1;
    }
    std::size_t most = 0;
    for (const auto& [key, count] : fixed) most = std::max(most, count + computed[key.first]);
    return most;
  }

  NodeId priority_of(const Address& channel) {
    std::vector<Arm> arms;
    if (!network_.has_priorities) return Builder::zero;
    for (const std::int32_t offset : channel.offsets) {
      arms.push_back({context_.equal(channel.offset, offset),
                      context_.constant(network_.cells[CellId(channel.base + offset)].priority)});
    }
    return context_.choose(arms, arms.back().value);
  }

  template <class Visit>
  void for_each_candidate(const Visit& visit) {
    for (std::vector<Candidate>& candidates : result_.by_owner_edge) {
      for (Candidate& candidate : candidates) visit(candidate);
    }
  }

  void respect_committed() {
    std::vector<NodeId> committed;
    for (const ProcessPort& process : processes_.ports) committed.push_back(process.committed);
    const NodeId free = context_.invert(context_.wire(
        {context_.arbiter, "committed", "some process is in a committed location"}, context_.any(committed)));
    for_each_candidate([&](Candidate& candidate) {
      std::vector<NodeId> may_go{free};
      for (const Part& part : candidate.parts) {
        if (network_.source_of(network_.edges[part.edge]).kind == Location::Kind::committed)
          may_go.push_back(part.taken);
      }
      candidate.enabled = context_.both(candidate.enabled, context_.any(std::move(may_go)));
    });
  }

  /// One number that orders by the channel's priority, then by that of the highest process.
  NodeId priority_of(const Candidate& candidate, Bounds of_processes) {
    NodeId highest = context_.constant(of_processes.low);
    for (const auto& [process, moves] : candidate.movers) {
      const NodeId own = context_.constant(network_.processes[process].priority);
      highest = context_.choose(context_.both(moves, context_.apply(Op::less, highest, own)), own, highest);
    }
    const NodeId levels = context_.constant(of_processes.high - of_processes.low + 1);
    return context_.apply(Op::add, context_.apply(Op::multiply, candidate.channel_priority, levels), highest);
  }

  void respect_priorities() {
    Bounds of_processes{0, 0};
    for (const Process& process : network_.processes)
      of_processes = hull(of_processes, {process.priority, process.priority});
    std::map<NodeId, std::vector<NodeId>> enabled_at;
    std::int64_t lowest = 0;
    for_each_candidate([&](const Candidate& candidate) {
      const NodeId priority = priority_of(candidate, of_processes);
      enabled_at[priority].push_back(candidate.enabled);
      lowest = std::min(lowest, context_.bounds(priority).low);
    });
    NodeId top = context_.constant(lowest);
    for (const auto& [priority, enabled] : enabled_at)
      top = context_.choose(context_.all({context_.any(enabled), context_.apply(Op::less, top, priority)}),
                            priority, top);
    top = context_.wire(
        {context_.arbiter, "top_priority", "the highest priority among the enabled transitions"}, top);
    for_each_candidate([&](Candidate& candidate) {
      candidate.enabled = context_.unless(
          candidate.enabled, context_.apply(Op::less, priority_of(candidate, of_processes), top));
    });
  }

  LoweringContext& context_;
  const Network& network_;
  Processes& processes_;
  Generators& generators_;
  Speculator speculator_;
  Table<ProcessId, std::vector<NodeId>> urgent_;
  CandidateSet result_;
};

}  // namespace

CandidateSet find_candidates(LoweringContext& context, Storage& storage, Processes& processes,
                             Generators& generators) {
  return CandidateBuilder(context, storage, processes, generators).find();
}

}  // namespace taemu::hardware
