#include "model/tester/arbiter.hpp"

#include <algorithm>

namespace taemu {

Arbiter::Arbiter(const Plan& plan, Interpreter& interpreter, std::uint64_t seed)
    : plan_(plan),
      interpreter_(interpreter),
      offers_(plan, interpreter, seed),
      device_rules_(plan),
      claims_(plan.network, plan.conflicts),
      false_invariants_(plan.network.processes.size()),
      broken_invariants_(false_invariants_),
      served_(false_invariants_) {}

Arbiter::Arbiter(const Arbiter& other, Interpreter& interpreter) : Arbiter(other.plan_, interpreter, 0) {
  assume(other.served_, other.offers_.non_eager());
  flags_ = other.flags_;
  device_rules_ = other.device_rules_;
}

void Arbiter::assume(const IdSet<ProcessId>& served, const NonEagerPolicies& non_eager) {
  served_ = served;
  offers_.non_eager() = non_eager;
}

void Arbiter::set_requests(ProcessId process, const Requests& requests) {
  offers_.set_requests(process, requests);
  false_invariants_.assign(process, requests.invariant == Truth::no);
  broken_invariants_.assign(process, requests.invariant == Truth::broken);
}

const Decision& Arbiter::decide(Tick now, bool has_room) {
  decision_.offers = offers_.collect(now);
  decision_.due = decision_.offers.empty() ? offers_.due() : now + 1;
  if (!offers_.is_scripted()) decision_.offers = device_rules_.admit(interpreter_.state(), decision_.offers);
  decision_.grants.clear();
  decision_.bad_invariant = {};
  clears_served_ = false;
  // Before any fault, only the initial state can have a false invariant.
  if (!broken_invariants_.empty()) {
    decision_.bad_invariant = *broken_invariants_.begin();
  } else if (!flags_.any() && !false_invariants_.empty()) {
    decision_.bad_invariant = *false_invariants_.begin();
  }
  const bool grants = has_room && !decision_.offers.empty() && !decision_.bad_invariant;
  decision_.outcome = grants ? grant() : close(has_room);
  return decision_;
}

Outcome Arbiter::grant() {
  const std::span<Offer> offers = decision_.offers;
  const auto unserved = std::count_if(offers.begin(), offers.end(),
                                      [&](const Offer& offer) { return !served_.contains(offer.owner); });
  // A replay has settled the order already, and so has a test that puts several steps in one round.
  clears_served_ =
      unserved == 0 || offers_.is_scripted() || std::ranges::count_if(offers, &Offer::is_test_step) > 1;
  const bool alone = (clears_served_ ? std::ssize(offers) : unserved) == 1;

  claims_.clear();
  const Offer* last = nullptr;
  bool broken = false;
  for (Offer& offer : offers) {
    if (!clears_served_ && served_.contains(offer.owner)) {
      offer.status = OfferStatus::served;
      continue;
    }
    if (!alone) offer.rival = claims_.add(offer.owner, offer.transition);
    offer.status = offer.rival ? OfferStatus::conflict : OfferStatus::granted;
    if (offer.rival) continue;
    broken |= offer.broken;
    // Entering a committed location would bar the other grants, so that one goes last.
    if (!alone && plan_.conflicts.enters_committed(offer.transition)) {
      last = &offer;
    } else {
      decision_.grants.push_back(&offer);
    }
  }
  if (last != nullptr) decision_.grants.push_back(last);
  return broken ? Outcome::evaluation : Outcome::fires;
}

Outcome Arbiter::close(bool has_room) {
  const bool offers_left = !decision_.offers.empty();
  for (Offer& offer : decision_.offers) offer.status = OfferStatus::no_room;
  clears_served_ = !offers_left;
  if (!broken_invariants_.empty()) return Outcome::evaluation;
  if (decision_.bad_invariant) return Outcome::timelock;
  const State& state = interpreter_.state();
  const bool awaits = device_rules_.awaits_checker(state, offers_.requests());
  const bool is_stuck = !offers_left && !offers_.delay_allowed();
  const bool forces = is_stuck && !awaits && device_rules_.could_force(state, offers_.requests());
  if (forces && has_room) return Outcome::forces;
  // Time cannot pass without a send, so the rest of the tick is spent on waiting for its proxy.
  if (has_room && (awaits || (is_stuck && device_rules_.awaits_proxy(offers_.requests()))))
    return Outcome::waits;
  if (has_latched_output(plan_.settings, state)) {
    decision_.due = tick_from(state.now) + 1;
    return offers_left || awaits ? Outcome::overrun : Outcome::conformance;
  }
  if (offers_.delay_allowed()) return offers_left ? Outcome::slip : Outcome::quiet;
  if (awaits || forces) return Outcome::overrun;
  // Where a script ends, the model may well go on.
  if (offers_.is_scripted() && !offers_left && offers_.could_offer()) return Outcome::quiet;
  return offers_left ? Outcome::overrun : Outcome::timelock;
}

FaultFlags Arbiter::next_flags() const {
  return {.overrun = flags_.overrun || decision_.outcome == Outcome::overrun,
          .timelock = flags_.timelock || decision_.outcome == Outcome::timelock,
          .evaluation = flags_.evaluation || decision_.outcome == Outcome::evaluation,
          .conformance = flags_.conformance || decision_.outcome == Outcome::conformance};
}

void Arbiter::clock() {
  flags_ = next_flags();
  if (flags_.evaluation) return;
  if (clears_served_) served_.clear();
  for (const Offer* offer : decision_.grants) served_.insert(offer->owner);
  device_rules_.clock(decision_.grants, decision_.closes());
  offers_.clock();
}

}  // namespace taemu
