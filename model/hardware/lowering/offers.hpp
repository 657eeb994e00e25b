#pragma once

#include "model/hardware/lowering/candidates.hpp"

namespace taemu::hardware {

/// One edge that an owner may offer.
struct OwnerEdge {
  EdgeId edge;
  NodeId picked;              // this edge is the owner's offer, if it has one
  std::vector<NodeId> picks;  // for each of the edge's candidates: it is the offer, if the edge is
};

/// The signals that say whether one process has an offer in this round, and which.
struct OwnerOffer {
  ProcessId owner;
  NodeId offers;
  std::vector<OwnerEdge> edges;
  NodeId admitted;  // the owner offers, and no output of a device goes first
};

/// The offers of all owners in a round.
struct OfferSet {
  std::vector<OwnerOffer> owners;  // in the order of rank
  NodeId time_held;                // the model forbids a delay of one tick
};

/// Gives each selection of a random owner its value, and returns those by their first edges. Any other owner
/// takes the first of a selection. Call it before the updates are lowered.
std::map<EdgeId, NodeId> draw_selections(LoweringContext& context, const Processes& processes,
                                         Generators& generators);

/// Applies each owner's policy to its candidates.
OfferSet make_offers(LoweringContext& context, Storage& storage, const Processes& processes,
                     const CandidateSet& candidate_set, Generators& generators);

}  // namespace taemu::hardware
