#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "model/network/time.hpp"
#include "model/support/id_set.hpp"
#include "model/tester/plan.hpp"

namespace taemu {

/// The random policy's registers in one process.
struct RandomState {
  Draw generator;
  Tick wake;            // the process naps (makes no offer) until this tick
  LocationId location;  // where the nap began
};

using RandomStates = Table<ProcessId, RandomState>;

/// Which candidates a policy looks for.
enum class CandidateFilter : std::uint8_t {
  any,
  moves_holder,  // it moves a process that holds time back
  expiring,      // its time window ends with this tick
};

/// The candidates of one round, as the policies see them. Sets of processes come in words; see IdSet::word.
template <class Source>
concept CandidateSource = requires(Source source, std::size_t word, Bits among, ProcessId process,
                                   const RandomStates& random_states) {
  // The processes that request an internal or a sending edge.
  { source.owners(word) } -> std::same_as<Bits>;
  // Those of these owners that have such a candidate to offer.
  { source.having(word, among, CandidateFilter::any) } -> std::same_as<Bits>;
  // At least the processes that have changed their location since the last round.
  { source.moved(word) } -> std::same_as<Bits>;
  { source.location(process) } -> std::same_as<LocationId>;
  // These offer an owner's first candidate, if it has one. In the second, each choice starts where the
  // generators' next draws point.
  source.offer_first(process, CandidateFilter::any);
  source.offer_at_random(process, random_states);
};

/// The lazy, random and driven policies, whose offers rank behind the eager ones.
class NonEagerPolicies {
 public:
  NonEagerPolicies(const Plan& plan, std::uint64_t seed);

  /// Starts a round, and makes its offers. No register changes before `clock`.
  void collect(CandidateSource auto& source, bool delay_allowed, Tick now);
  /// Makes the random owners that declined in this round offer after all.
  /// It is for when nobody offers and time cannot pass.
  void force_offers(CandidateSource auto& source) const {
    for (const ProcessId owner : declined_) source.offer_at_random(owner, random_states_);
  }
  /// Takes the edges of a granted broadcast, with the sender's first.
  void note_broadcast(std::span<const EdgeId> edges);
  /// Stores what the generators drew.
  void clock() {
    for (const auto& [process, next] : next_states_) random_states_[process] = next;
    for (const auto& [listener, generator] : stepped_) random_states_[listener].generator = generator;
    for (Word& word : words_) word.napping = word.next_napping;
    first_wake_ = next_first_wake_;
  }

  /// No nap ends and no generator draws again before this tick.
  Tick due() const { return due_; }
  /// True if a generator or a nap changes in this round.
  bool changes_state() const { return !next_states_.empty(); }
  const RandomState& random_state(ProcessId process) const { return random_states_[process]; }

 private:
  /// Sets of 64 processes.
  struct Word {
    Bits lazy = 0;
    Bits random = 0;
    Bits driven = 0;
    Bits napping = 0;
    Bits next_napping = 0;
  };

  /// Makes the offers of one word's lazy and random owners. If time cannot pass, those with a `helpful`
  /// candidate are needed.
  void collect(CandidateSource auto& source, std::size_t word, std::optional<CandidateFilter> helpful,
               Tick now);
  /// Gives those of these processes whose nap goes on: it is not over, and they are where it began.
  Bits still_napping(CandidateSource auto& source, std::size_t word, Bits among, Tick now);
  /// Steps an owner's generator, and gives true if the owner offers. Otherwise it may start a nap.
  bool draw(ProcessId owner, LocationId location, bool urged, Tick now);

  const Plan* plan_;
  RandomStates random_states_;
  std::vector<Word> words_;
  bool any_driven_ = false;
  Tick first_wake_ = Tick::never();  // no nap ends sooner

  // The current round.
  std::vector<std::pair<ProcessId, RandomState>> next_states_;
  std::vector<ProcessId> declined_;
  std::vector<std::pair<ProcessId, Draw>> stepped_;
  Tick next_first_wake_ = Tick::never();
  Tick due_ = Tick::never();
};

void NonEagerPolicies::collect(CandidateSource auto& source, bool delay_allowed, Tick now) {
  next_states_.clear();
  declined_.clear();
  stepped_.clear();
  due_ = next_first_wake_ = Tick::never();

  // When time cannot pass, the candidates that move a process which holds it back help; failing those, all.
  const std::size_t words = words_.size();
  std::optional<CandidateFilter> helpful;
  if (!delay_allowed) helpful = CandidateFilter::any;
  for (std::size_t word = 0; helpful == CandidateFilter::any && word < words; ++word) {
    if (source.having(word, source.owners(word), CandidateFilter::moves_holder) != 0)
      helpful = CandidateFilter::moves_holder;
  }
  for (std::size_t word = 0; word < words; ++word) collect(source, word, helpful, now);
  for (std::size_t word = 0; any_driven_ && word < words; ++word) {
    for (const ProcessId owner : members_of<ProcessId>(word, source.owners(word) & words_[word].driven))
      source.offer_first(owner, CandidateFilter::any);
  }
  due_ = std::min(due_, next_first_wake_);
}

void NonEagerPolicies::collect(CandidateSource auto& source, std::size_t word,
                               std::optional<CandidateFilter> helpful, Tick now) {
  Word& own = words_[word];
  const Bits owners = source.owners(word);
  const Bits lazy = helpful ? owners & own.lazy : 0;
  const Bits needed = helpful ? source.having(word, owners & own.random, *helpful) : 0;
  const Bits at_ease = source.having(word, owners & own.random & ~needed, CandidateFilter::any);
  const Bits urged = needed | source.having(word, at_ease, CandidateFilter::expiring);
  const Bits able = needed | at_ease;

  // A process with nothing to offer ends its nap.
  for (const ProcessId idle : members_of<ProcessId>(word, own.napping & ~able))
    next_states_.emplace_back(idle, RandomState{random_states_[idle].generator});
  own.next_napping = still_napping(source, word, own.napping & able & ~urged, now);

  for (const ProcessId owner : members_of<ProcessId>(word, lazy | (able & ~own.next_napping))) {
    if ((lazy & bit_of(owner)) != 0) {
      source.offer_first(owner, *helpful);
    } else if (draw(owner, source.location(owner), (urged & bit_of(owner)) != 0, now)) {
      source.offer_at_random(owner, random_states_);
    } else if ((needed & bit_of(owner)) != 0) {
      declined_.push_back(owner);
    }
  }
}

Bits NonEagerPolicies::still_napping(CandidateSource auto& source, std::size_t word, Bits among, Tick now) {
  if (among == 0) return 0;
  for (const ProcessId napper : members_of<ProcessId>(word, among & source.moved(word))) {
    if (random_states_[napper].location != source.location(napper)) among &= ~bit_of(napper);
  }
  Tick first_wake = first_wake_;
  if (first_wake <= now) {
    first_wake = Tick::never();
    for (const ProcessId napper : members_of<ProcessId>(word, among)) {
      const Tick wake = random_states_[napper].wake;
      among ^= wake > now ? 0 : bit_of(napper);
      first_wake = std::min(first_wake, wake > now ? wake : Tick::never());
    }
  }
  next_first_wake_ = std::min(next_first_wake_, first_wake);
  return among;
}

inline bool NonEagerPolicies::draw(ProcessId owner, LocationId location, bool urged, Tick now) {
  const Draw drawn = random_states_[owner].generator.next();
  const bool acts = drawn.acts(urged);
  const std::int64_t nap = urged || acts ? 0 : drawn.nap(plan_->random->patience(owner, location));
  next_states_.emplace_back(owner, RandomState{drawn, nap > 0 ? now + nap : Tick{}, location});
  if (nap > 0) {
    words_[word_of(owner)].next_napping |= bit_of(owner);
    next_first_wake_ = std::min(next_first_wake_, now + nap);
  } else {
    due_ = now + 1;
  }
  return acts;
}

}  // namespace taemu
