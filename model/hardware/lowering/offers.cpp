#include "model/hardware/lowering/offers.hpp"

#include <algorithm>

#include "model/hardware/lowering/order.hpp"
#include "model/tester/offers.hpp"

namespace taemu::hardware {
namespace {

using Filter = std::function<NodeId(const Candidate&)>;

NodeId all_pass(const Candidate& /*candidate*/) { return Builder::one; }

std::vector<EdgeId> offerable_edges(const LoweringContext& context, ProcessId owner) {
  std::vector<EdgeId> edges;
  for (const EdgeId id : context.network.processes[owner].edges) {
    if (is_offerable(context.network.edges[id]) && context.weight(id) > 0) edges.push_back(id);
  }
  return edges;
}

Order order_of_edges(LoweringContext& context, const Processes& processes, ProcessId owner, NodeId draw) {
  std::vector<Alternative> edges;
  for (const EdgeId id : offerable_edges(context, owner))
    edges.push_back({processes.edges[id].req, context.weight(id), context.network.edges[id].source.index});
  return {context, std::move(edges), draw, Draw::edge_bit};
}

/// Builds the logic of `make_offers`.
class OfferBuilder {
 public:
  OfferBuilder(LoweringContext& context, Storage& storage, const Processes& processes,
               const CandidateSet& candidate_set, Generators& generators)
      : context_(context),
        storage_(storage),
        processes_(processes),
        candidate_set_(candidate_set),
        generators_(generators) {}

  OfferSet apply() {
    find_owners();
    time_held_ =
        context_.wire({context_.arbiter, "time_held", "the model forbids a delay of one tick"},
                      context_.any({candidate_set_.holds_time.begin(), candidate_set_.holds_time.end()}));
    if (!context_.plan.all_eager) find_helpful();

    std::vector<NodeId> offers;
    std::vector<NodeId> fallbacks;
    for (OwnerOffer& owner : owners_) {
      fallbacks.push_back(Builder::zero);
      context_.charge(owner.owner);
      switch (context_.plan.settings.policies[owner.owner]) {
        case Policy::eager:
        case Policy::driven: owner.offers = pick(owner, all_pass, {}); break;
        case Policy::lazy: owner.offers = context_.both(time_held_, pick(owner, helpful_, {})); break;
        case Policy::random: fallbacks.back() = offer_at_random(owner); break;
      }
      offers.push_back(owner.offers);
    }
    context_.charge("the arbiter");
    const NodeId nobody = context_.invert(context_.any(std::move(offers)));
    for (std::size_t i = 0; i < owners_.size(); ++i) {
      const std::string& name = context_.network.processes[owners_[i].owner].name;
      owners_[i].offers =
          context_.wire({context_.arbiter, name + " offers", name + " has an offer"},
                        context_.either(owners_[i].offers, context_.both(nobody, fallbacks[i])));
      owners_[i].admitted = owners_[i].offers;
    }
    return {std::move(owners_), time_held_};
  }

 private:
  void find_owners() {
    for (const ProcessId process : context_.network.processes.ids()) {
      OwnerOffer owner{process};
      for (const EdgeId id : offerable_edges(context_, process)) owner.edges.push_back({id});
      if (!owner.edges.empty()) owners_.push_back(std::move(owner));
    }
    const auto rank = [&](const OwnerOffer& owner) {
      const Policy policy = context_.plan.settings.policies[owner.owner];
      return std::pair(policy != Policy::eager, policy == Policy::driven);
    };
    std::stable_sort(owners_.begin(), owners_.end(),
                     [&](const auto& a, const auto& b) { return rank(a) < rank(b); });
  }

  NodeId moves_holder(const Candidate& candidate) {
    std::vector<NodeId> holders;
    for (const auto& [process, moves] : candidate.movers)
      holders.push_back(context_.both(moves, candidate_set_.holds_time[process]));
    return context_.any(std::move(holders));
  }

  void find_helpful() {
    std::vector<NodeId> can_help;
    for (const OwnerOffer& owner : owners_)
      can_help.push_back(has(owner, [&](const Candidate& candidate) { return moves_holder(candidate); }));
    const NodeId some =
        context_.wire({context_.arbiter, "can_help", "some candidate moves a process that holds time back"},
                      context_.any(std::move(can_help)));
    helpful_ = [this, some](const Candidate& candidate) {
      return context_.any({moves_holder(candidate), context_.invert(some)});
    };
  }

  std::vector<NodeId> passing(EdgeId edge, const Filter& filter) {
    std::vector<NodeId> bits;
    for (const Candidate& candidate : candidate_set_.by_owner_edge[edge])
      bits.push_back(context_.both(candidate.enabled, filter(candidate)));
    context_.spend(0, context_.network.edges[edge].origin);
    return bits;
  }

  NodeId has(const OwnerOffer& owner, const Filter& filter) {
    std::vector<NodeId> bits;
    for (const OwnerEdge& own : owner.edges) bits.push_back(context_.any(passing(own.edge, filter)));
    return context_.any(std::move(bits));
  }

  /// Picks the first candidate that passes the filter, starting at a random one if there is a `draw`. Returns
  /// whether any passes.
  NodeId pick(OwnerOffer& owner, const Filter& filter, NodeId draw) {
    std::vector<NodeId> eligible;
    for (OwnerEdge& own : owner.edges) {
      std::vector<Alternative> pairs;
      for (const Candidate& candidate : candidate_set_.by_owner_edge[own.edge])
        pairs.push_back({candidate.requested});
      const std::vector<NodeId> passes = passing(own.edge, filter);
      own.picks = first(Order(context_, std::move(pairs), draw, Draw::listener_bit), passes);
      eligible.push_back(context_.any(passes));
    }
    const std::vector<NodeId> picked =
        first(order_of_edges(context_, processes_, owner.owner, draw), eligible);
    for (std::size_t i = 0; i < picked.size(); ++i) {
      const EdgeId edge = owner.edges[i].edge;
      owner.edges[i].picked = context_.wire({context_.arbiter, context_.name_of(edge, true) + " picked",
                                             "the offer is " + context_.describe(edge)},
                                            picked[i]);
    }
    return context_.any(std::move(eligible));
  }

  /// Selects the first eligible alternative. The result matters only if there is one, so a lone alternative
  /// needs no logic.
  static std::vector<NodeId> first(const Order& order, const std::vector<NodeId>& eligible) {
    return eligible.size() == 1 ? std::vector{Builder::one} : order.first(eligible);
  }

  /// Applies the random policy to an owner. Returns whether it must offer if nobody else does.
  NodeId offer_at_random(OwnerOffer& owner) {
    const std::string& name = context_.network.processes[owner.owner].name;
    context_.charge(owner.owner, "its random policy");
    const NodeId has_candidate = pick(owner, all_pass, generators_.draw(owner.owner));
    const NodeId needed = context_.both(time_held_, has(owner, helpful_));
    const NodeId expiring = has(owner, [](const Candidate& candidate) { return candidate.expiring; });
    const NodeId urged =
        context_.wire({context_.arbiter, name + " urged", name + " is at the end of a window"},
                      context_.either(needed, expiring));
    owner.offers = generators_.consult(storage_, owner.owner, has_candidate, urged);
    return needed;
  }

  LoweringContext& context_;
  Storage& storage_;
  const Processes& processes_;
  const CandidateSet& candidate_set_;
  Generators& generators_;
  std::vector<OwnerOffer> owners_;
  NodeId time_held_;
  Filter helpful_;
};

}  // namespace

std::map<EdgeId, NodeId> draw_selections(LoweringContext& context, const Processes& processes,
                                         Generators& generators) {
  std::map<EdgeId, NodeId> values;
  for (const ProcessId owner : context.network.processes.ids()) {
    const std::vector<EdgeId> edges = offerable_edges(context, owner);
    if (edges.empty() || context.plan.settings.policies[owner] != Policy::random) continue;
    context.charge(owner, "its random policy");
    const Order order = order_of_edges(context, processes, owner, generators.draw(owner));
    for (std::size_t i = 0; i < edges.size(); ++i) {
      if (context.weight(edges[i]) == 1) continue;
      context.charge(edges[i]);
      values[edges[i]] = context.wire({context.arbiter, context.name_of(edges[i], true) + " value",
                                       "which value it would be, from 0, in " + context.describe(edges[i])},
                                      order.place_of(i));
      context.select(edges[i], values[edges[i]]);
    }
  }
  return values;
}

OfferSet make_offers(LoweringContext& context, Storage& storage, const Processes& processes,
                     const CandidateSet& candidate_set, Generators& generators) {
  return OfferBuilder(context, storage, processes, candidate_set, generators).apply();
}

}  // namespace taemu::hardware
