#pragma once

#include <span>
#include <vector>

#include "model/semantics/candidates.hpp"
#include "model/tester/plan.hpp"
#include "model/tester/requests.hpp"
#include "model/tester/signals.hpp"

namespace taemu {

/// True for the edges that an owner may offer.
inline bool may_lead(const Edge& edge) { return !edge.listens() && !edge.changes_nothing(); }

/// An offer, with the transition behind it.
struct Bid {
  ProcessId owner;
  Transition transition;
  bool broken = false;
  Fate fate = Fate::none;
  ProcessId rival;
};

/// The random policy's registers in one process.
struct Dice {
  Draw generator;
  Tick wake;            // it naps until this tick
  LocationId location;  // where the nap began
};

/// Applies each owner's policy to its candidates.
class Offers {
 public:
  Offers(const Plan& plan, Interpreter& interpreter, std::uint64_t seed);

  void copy_registers(const Offers& other);
  void set_requests(ProcessId process, const Requests& requests);

  /// Gives the round's offers in the order of rank. No register changes before `clock`.
  std::span<Bid> collect(Tick now);
  /// Stores what the generators drew, once the bids have their fates.
  void clock();

  bool delay_allowed() const { return holders_.empty() && urgent_.empty(); }
  /// True if the process is one reason why it is not.
  bool holds_time(ProcessId process) const { return holders_.contains(process) || urgent_.contains(process); }
  /// The edges of the possible urgent synchronisations, a sender first.
  std::span<const EdgeId> urgent_edges() const { return urgent_edges_; }
  /// The first tick at which the offers may differ although the requests do not.
  Tick due() const { return due_; }
  /// True if a generator or a nap changes in this round.
  bool rolled() const { return !rolls_.empty(); }

  const RequestTable& requests() const { return table_; }
  Candidates& candidates() { return candidates_; }
  const Dice& dice(ProcessId process) const { return dice_[process]; }

 private:
  void find_urgent();
  /// Adds the offers of lazy and random owners.
  void collect_late(Tick now);
  /// Finds an owner's first candidate that may be offered, starting the search at its request `start`.
  bool find(ProcessId owner, const Candidates::Filter& filter, const Pairings::Rotation& rotation = {},
            std::size_t start = 0);
  void bid(ProcessId owner);
  void consult(ProcessId owner, Tick now, const Candidates::Filter& helpful);
  void bid_at_random(ProcessId owner);

  const Plan& plan_;
  Interpreter& interpreter_;
  RequestTable table_;
  Candidates candidates_;
  IdSet<ProcessId> holders_;
  Table<ProcessId, Dice> dice_;
  IdSet<ProcessId> napping_;

  // The current round.
  IdSet<ProcessId> urgent_;
  std::vector<Bid> bids_;  // kept past `count_`, for their storage
  std::size_t count_ = 0;
  std::vector<std::pair<ProcessId, Dice>> rolls_;
  std::vector<ProcessId> reserves_;  // random owners that declined although time cannot pass
  std::vector<EdgeId> urgent_edges_;
  std::vector<std::pair<ProcessId, Draw>> stepped_;
  Tick due_;
};

}  // namespace taemu
