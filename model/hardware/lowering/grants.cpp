#include "model/hardware/lowering/grants.hpp"

#include "model/hardware/lowering/conflicts.hpp"

namespace taemu::hardware {
namespace {

/// Builds the logic of `grant_offers`.
class GrantBuilder {
 public:
  GrantBuilder(LoweringContext& context, const Timebase& timebase, const CandidateSet& candidate_set,
               const OfferSet& offer_set, const DeviceRules& devices, NodeId overflows)
      : context_(context),
        timebase_(timebase),
        candidate_set_(candidate_set),
        owners_(offer_set.owners),
        offer_set_(offer_set),
        devices_(devices),
        overflows_(overflows) {}

  Grants grant(Storage& storage, const Processes& processes, Generators& generators) && {
    add_flags(processes);
    choose_owners();
    decide_round();
    acknowledge_owners(storage);
    acknowledge_listeners(storage, generators);
    update_served();
    return std::move(result_);
  }

 private:
  const std::string& name_of(const OwnerOffer& owner) const {
    return context_.network.processes[owner.owner].name;
  }
  NodeId wire(std::string name, std::string meaning, NodeId value) {
    return context_.wire({context_.arbiter, std::move(name), std::move(meaning)}, value);
  }

  void add_flags(const Processes& processes) {
    const auto flag = [&](Tap::Kind kind, const std::string& name, const std::string& faults) {
      return context_.tapped_register(
          kind, 0, {context_.arbiter, "fault_" + name, "the sticky flag of " + faults}, one_bit);
    };
    overrun_ = flag(Tap::Kind::overrun, "overrun", "overrun and zeno");
    timelock_ = flag(Tap::Kind::timelock, "timelock", "timelock");
    result_.halted = flag(Tap::Kind::evaluation, "evaluation", "evaluation faults; it halts the tester");
    if (context_.plan.settings.wiring.delivery)
      result_.refused =
          context_.stored({context_.arbiter, "refused", "the environment has refused an output"}, one_bit);
    result_.faulted =
        context_.wire({{}, "faulted", "some fault has been raised"},
                      context_.either(context_.any({overrun_, timelock_, result_.halted}), result_.refused));
    std::vector<NodeId> is_false;
    std::vector<NodeId> is_broken;
    for (const ProcessPort& port : processes.ports) {
      is_false.push_back(port.invariant_false);
      is_broken.push_back(port.invariant_broken);
    }
    broken_invariant_ = context_.any(std::move(is_broken));
    bad_invariant_ =
        wire("bad_invariant", "an invariant is broken, or false before any fault",
             context_.either(broken_invariant_,
                             context_.unless(context_.any(std::move(is_false)), result_.faulted)));
  }

  void choose_owners() {
    std::vector<NodeId> offers;
    std::vector<NodeId> waiting;
    for (const OwnerOffer& owner : owners_) {
      served_.push_back(context_.tapped_register(
          Tap::Kind::served, owner.owner.index,
          {context_.arbiter, name_of(owner) + " served", name_of(owner) + " has had its turn"}, one_bit));
      offers.push_back(owner.offers);
      waiting.push_back(context_.unless(owner.admitted, served_.back()));
    }
    any_offer_ = wire("any_offer", "something is on offer", context_.any(offers));
    any_waiting_ =
        wire("any_waiting", "an owner that is not served has an offer", context_.any(std::move(waiting)));
    std::vector<NodeId> remaining;
    for (std::size_t i = 0; i < owners_.size(); ++i) {
      remaining.push_back(
          wire(name_of(owners_[i]) + " remains", "fairness keeps the offer of " + name_of(owners_[i]),
               context_.unless(owners_[i].admitted, context_.both(any_waiting_, served_[i]))));
    }
    const std::vector<NodeId> conflicts = find_conflicts(context_, candidate_set_, offer_set_, remaining);
    for (std::size_t i = 0; i < owners_.size(); ++i) {
      wins_.push_back(wire(name_of(owners_[i]) + " wins",
                           "the offer of " + name_of(owners_[i]) + " conflicts with none that ranks ahead",
                           context_.unless(remaining[i], conflicts[i])));
    }
  }

  NodeId offer_is_broken(const OwnerOffer& owner) {
    std::vector<NodeId> edges;
    for (const OwnerEdge& own : owner.edges) {
      std::vector<NodeId> broken;
      for (std::size_t i = 0; i < own.picks.size(); ++i)
        broken.push_back(context_.both(own.picks[i], candidate_set_.by_owner_edge[own.edge][i].broken));
      edges.push_back(context_.both(own.picked, context_.any(std::move(broken))));
    }
    return context_.any(std::move(edges));
  }

  void decide_round() {
    std::vector<NodeId> broken;
    for (std::size_t i = 0; i < owners_.size(); ++i)
      broken.push_back(context_.both(wins_[i], offer_is_broken(owners_[i])));
    const NodeId fire = timebase_.fire;
    const NodeId may_grant = context_.unless(context_.both(fire, timebase_.has_room), bad_invariant_);
    const NodeId aborts = wire("aborts", "this round ends in an evaluation fault",
                               context_.any({context_.both(fire, broken_invariant_),
                                             context_.both(may_grant, context_.any(broken))}));
    grants_ = wire("grants", "the offers that win are granted", context_.unless(may_grant, aborts));
    result_.commits = context_.unless(fire, aborts);

    // If time cannot pass without a send, the rest of the tick is spent on waiting for its proxy.
    const NodeId wanted = context_.either(any_offer_, devices_.awaits);
    const NodeId is_stopped = context_.unless(offer_set_.time_held, wanted);
    const NodeId would_force = context_.both(is_stopped, devices_.could_force);
    const NodeId waits = context_.both(may_grant, context_.both(is_stopped, devices_.proxy_requested));
    result_.forces = context_.both(may_grant, would_force);
    result_.granting =
        wire("granting", "another round follows", context_.either(context_.both(grants_, wanted), waits));

    const NodeId sound = context_.unless(fire, bad_invariant_);
    const NodeId unfinished =
        context_.either(context_.unless(would_force, devices_.latched),
                        context_.both(wanted, context_.either(offer_set_.time_held, devices_.latched)));
    const NodeId dead_end =
        context_.unless(is_stopped, context_.any({devices_.latched, devices_.could_force, waits}));
    const NodeId stuck = context_.both(fire, context_.either(bad_invariant_, dead_end));
    const NodeId overruns = context_.unless(context_.both(sound, unfinished), timebase_.has_room);
    result_.refuses = context_.unless(context_.both(sound, devices_.latched), context_.either(wanted, waits));
    context_.drive(overrun_, {{context_.either(overruns, overflows_), Builder::one}});
    context_.drive(timelock_, {{context_.unless(stuck, broken_invariant_), Builder::one}});
    context_.drive(result_.halted, {{aborts, Builder::one}});
    context_.drive(result_.refused, {{result_.refuses, Builder::one}});
  }

  NodeId ack(EdgeId edge, NodeId high) {
    if (context_.weight(edge) == 0) return result_.acks[edge] = Builder::zero;
    result_.acks[edge] = context_.tapped_wire(
        Tap::Kind::ack, edge.index,
        {context_.arbiter, context_.name_of(edge, true) + " ack", "ack of " + context_.describe(edge)}, high);
    context_.circuit().taps.back().count = context_.weight(edge);
    return result_.acks[edge];
  }

  void write(Storage& storage, const Writes& writes, NodeId when) {
    for (const auto& [cell, write] : writes)
      storage.write(cell, {context_.both(when, write.when), write.value});
  }

  void acknowledge_owners(Storage& storage) {
    result_.acks = Table<EdgeId, NodeId>(context_.network.edges.size());
    for (std::size_t i = 0; i < owners_.size(); ++i) {
      for (const OwnerEdge& own : owners_[i].edges) {
        const NodeId high = ack(own.edge, context_.both(context_.both(grants_, wins_[i]), own.picked));
        const std::vector<Candidate>& candidates = candidate_set_.by_owner_edge[own.edge];
        // The owner's update runs first, so it is the same with every listener.
        if (!candidates.empty()) write(storage, candidates.front().parts.front().writes, high);
      }
    }
  }

  /// For each edge, the conditions under which it is granted as a listener, grouped by what it then writes.
  using ListenerGrants = Table<EdgeId, std::map<Writes, std::vector<NodeId>>>;

  void add_listener_grants(ListenerGrants& listener_grants, const OwnerEdge& own, Generators& generators) {
    const Edge& edge = context_.network.edges[own.edge];
    const bool draws = context_.network.is_broadcast(edge) &&
                       context_.plan.settings.policies[edge.process] == Policy::random;
    for (std::size_t i = 0; i < own.picks.size(); ++i) {
      const Candidate& candidate = candidate_set_.by_owner_edge[own.edge][i];
      const NodeId granted = context_.both(result_.acks[own.edge], own.picks[i]);
      for (const Part& part : std::span(candidate.parts).subspan(1))
        listener_grants[part.edge][part.writes].push_back(context_.both(granted, part.taken));
      if (!draws) continue;
      for (const auto& [listener, moves] : std::span(candidate.movers).subspan(1))
        generators.step(listener, context_.both(granted, moves));
    }
  }

  /// Builds the listeners' acks and writes. These follow the owners' writes in system-line order, as the
  /// updates do.
  void acknowledge_listeners(Storage& storage, Generators& generators) {
    ListenerGrants listener_grants(context_.network.edges.size());
    for (const OwnerOffer& owner : owners_) {
      for (const OwnerEdge& own : owner.edges) add_listener_grants(listener_grants, own, generators);
    }
    for (const EdgeId edge : context_.network.edges.ids()) {
      if (result_.acks[edge]) continue;
      std::vector<NodeId> cases;
      for (const auto& [writes, whens] : listener_grants[edge]) {
        cases.push_back(context_.any(whens));
        if (listener_grants[edge].size() == 1) continue;
        cases.back() =
            wire(context_.name_of(edge, true) + " case",
                 context_.describe(edge) + " is granted, after certain updates of others", cases.back());
        write(storage, writes, cases.back());
      }
      const NodeId high = ack(edge, context_.any(cases));
      if (cases.size() == 1) write(storage, listener_grants[edge].begin()->first, high);
      context_.spend(0, context_.network.edges[edge].origin);
    }
  }

  void update_served() {
    const NodeId clears =
        context_.unless(context_.either(grants_, context_.unless(result_.commits, any_offer_)), any_waiting_);
    for (std::size_t i = 0; i < owners_.size(); ++i)
      context_.drive(served_[i], {{context_.both(grants_, wins_[i]), Builder::one}, {clears, Builder::zero}});
  }

  LoweringContext& context_;
  const Timebase& timebase_;
  const CandidateSet& candidate_set_;
  const std::vector<OwnerOffer>& owners_;
  const OfferSet& offer_set_;
  const DeviceRules& devices_;
  NodeId overflows_;
  NodeId overrun_, timelock_, broken_invariant_, bad_invariant_;
  NodeId any_offer_, any_waiting_, grants_;
  std::vector<NodeId> served_;  // this and `wins_` are indexed by rank
  std::vector<NodeId> wins_;
  Grants result_;
};

}  // namespace

Grants grant_offers(LoweringContext& context, const Timebase& timebase, Storage& storage,
                    const Processes& processes, const CandidateSet& candidate_set, const OfferSet& offer_set,
                    Generators& generators, const DeviceRules& devices, NodeId overflows) {
  return GrantBuilder(context, timebase, candidate_set, offer_set, devices, overflows)
      .grant(storage, processes, generators);
}

}  // namespace taemu::hardware
