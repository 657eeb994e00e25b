#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "model/semantics/candidates.hpp"
#include "model/tester/non_eager_policies.hpp"
#include "model/tester/requests.hpp"
#include "model/tester/signals.hpp"
#include "model/tester/test_script.hpp"

namespace taemu {

struct Script;

/// True for the edges that an owner may offer.
inline bool is_offerable(const Edge& edge) { return !edge.listens() && !edge.changes_nothing(); }

/// The transition that an owner offers in a round, and what the arbiter made of it.
struct Offer {
  ProcessId owner;
  Transition transition;
  bool broken = false;
  bool is_test_step = false;  // a test's script chose it, and not the owner's policy
  OfferStatus status = OfferStatus::none;
  ProcessId rival;
};

/// Applies each owner's policy to its candidates.
class Offers {
 public:
  Offers(const Plan& plan, Interpreter& interpreter, std::uint64_t seed);

  void set_requests(ProcessId process, const Requests& requests);

  /// Replaces the policies with a script, which must outlive this object.
  void follow(const Script& script) { script_ = &script; }
  /// Adds a test's choices to the policies. The follower must outlive this object.
  void follow(ScriptFollower& test) { test_ = &test; }
  bool is_scripted() const { return script_ != nullptr; }
  /// With devices: the position of the script's first step that has not been granted.
  std::size_t next_step() const { return next_step_; }
  /// True if the model allows a transition that a policy could offer.
  bool could_offer();

  /// Gives the round's offers in the order of rank. No register changes before `clock`.
  std::span<Offer> collect(Tick now);
  /// Ends the round: advances the script and stores what the generators drew.
  /// The offers must have their statuses.
  void clock();

  bool delay_allowed() const { return holders_.empty() && urgent_.empty(); }
  /// True if the process is one of those that forbid a delay.
  bool holds_time(ProcessId process) const { return holders_.contains(process) || urgent_.contains(process); }
  /// The first tick at which the offers may differ although the requests do not.
  Tick due() const { return due_; }

  const RequestTable& requests() const { return table_; }
  Candidates& candidates() { return candidates_; }
  NonEagerPolicies& non_eager() { return non_eager_; }
  const NonEagerPolicies& non_eager() const { return non_eager_; }

  // The CandidateSource of the non-eager policies.
  Bits owners(std::size_t word) const { return table_.owners().word(word); }
  Bits having(std::size_t word, Bits among, CandidateFilter wanted);
  LocationId location(ProcessId process) const;
  void offer_first(ProcessId owner, CandidateFilter wanted);
  void offer_at_random(ProcessId owner, const Generators& generators);

 private:
  void find_urgent();
  void offer_timed_steps(Tick now);
  void offer_environment_steps(Tick now);
  bool find_step(std::size_t position);
  /// Offers the test's next transitions. Gives true if the lazy processes must leave this round to them.
  bool offer_test_steps(Tick now);
  /// Gives the offers the listeners' edges that the test asks for.
  void choose_listeners();
  /// Finds a candidate of an internal or sending edge that has all of the line's edges.
  bool find_with(EdgeId leader, const TestScript::Line& line);
  /// True if the edge is a send that waits for the conformance checker.
  bool awaits_checker(EdgeId edge) const;
  /// Null if the edge is not requested.
  const Request* request_for(EdgeId edge) const;
  bool moves_holder(const Transition& transition) const;
  void add_offer(ProcessId owner, const Transition& transition, bool broken);
  /// Offers what was last found.
  void offer(ProcessId owner);
  bool find(ProcessId owner, CandidateFilter wanted);
  /// Finds an owner's first candidate that may be offered, starting at its request `start`.
  bool search(ProcessId owner, const Candidates::Filter& filter,
              const Synchronisations::Rotation& rotation = {}, std::size_t start = 0);

  const Plan& plan_;
  Interpreter& interpreter_;
  RequestTable table_;
  Candidates candidates_;
  Claims claims_;  // of the scripted steps in one round
  IdSet<ProcessId> holders_;
  NonEagerPolicies non_eager_;
  const Script* script_ = nullptr;
  ScriptFollower* test_ = nullptr;
  std::size_t next_step_ = 0;
  std::pair<Tick, std::int64_t> round_{{-1}, 0};  // for a script: the tick, and the round within it

  // The current round.
  IdSet<ProcessId> urgent_;
  std::vector<Offer> offers_;  // kept past `count_`, for their storage
  std::size_t count_ = 0;
  std::vector<EdgeId> urgent_edges_;
  Tick due_;
};

}  // namespace taemu
