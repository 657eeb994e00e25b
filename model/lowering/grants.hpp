#pragma once

#include "model/lowering/offers.hpp"

namespace taemu::hw {

/// What the arbiter tells the rest of the tester.
struct Grants {
  Table<EdgeId, NodeId> acks;
  NodeId granting;  // some `ack` is high
  NodeId commits;   // in FIRE, unless it ends in an evaluation fault
  NodeId halted;    // that fault's flag
  NodeId faulted;   // any flag
};

/// The FIRE stage: fairness, grants, faults, and the writes of what is granted.
Grants grant_offers(Draft& draft, const Timebase& timebase, Storage& storage, const Processes& processes,
                    const Candidacy& candidacy, const Offering& offering, Generators& generators);

}  // namespace taemu::hw
