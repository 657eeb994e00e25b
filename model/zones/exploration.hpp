#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "model/semantics/interpreter.hpp"
#include "model/zones/answer.hpp"
#include "model/zones/schedule.hpp"
#include "model/zones/space.hpp"

namespace taemu::zones {

/// What lasts from one exploration of a network to the next.
struct Session {
  const Network& network;
  std::int64_t resolution;
  Meter meter;
  Ceilings ceilings{network};
  Dependencies dependencies{network};
  std::optional<Abort> abort;
};

/// Makes the legs from the start to the node in hand.
using Way = std::function<std::vector<Leg>()>;

/// A path that may be a witness.
struct Candidate {
  std::vector<Leg> legs;
  Itinerary::Ending ending = Itinerary::Ending::state;
  std::size_t loop_start = 0;  // among the legs
  /// Judges the last state, if the zones alone do not settle it.
  std::function<bool(Interpreter&)> ends_well;

  /// Lets it end, after a delay, somewhere in this part of its last zone.
  Candidate& end_in(Constraints part);
};

/// One pass over a network, under one abstraction.
class Exploration {
 public:
  /// What became of the edges that cannot be evaluated.
  enum class Errors : std::uint8_t { none, unconfirmed, reached };

  Exploration(Session& session, const Focus& focus);

  const Network& network() const { return session_.network; }
  Space& space() { return space_; }
  bool is_exact() const { return exact_; }
  Errors errors() const { return errors_; }

  /// Gives the candidate times, and has the interpreter take it. Nothing if either fails.
  std::optional<Itinerary> realise(const Candidate& candidate);
  /// Must see every expansion.
  void note_errors(const Expansion& here, const Way& way);

  /// The part of an expanded zone from which nothing can follow. Unless it `is_certain`, it may be too large.
  std::vector<Zone> stuck(const Expansion& here) { return space_.graph().stuck(here, is_certain(here.stay)); }
  bool is_certain(const Stay& stay) const;

 private:
  std::optional<Itinerary> realise_at(const Candidate& candidate, std::int64_t resolution);
  /// Where clocks stand, a loop of zones proves nothing. This looks for a loop of concrete states.
  bool repeats(const Candidate& candidate, std::int64_t resolution);
  std::optional<Itinerary> rehearse(const Candidate& candidate, std::span<const Stop> stops,
                                    std::int64_t resolution);

  Session& session_;
  bool exact_;
  Space space_;
  Errors errors_ = Errors::none;
  int doubted_errors_ = 0;
};

bool any_approximate(std::span<const Leg> legs);

}  // namespace taemu::zones
