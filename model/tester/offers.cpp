#include "model/tester/offers.hpp"

#include <algorithm>

namespace taemu {

Offers::Offers(const Plan& plan, Interpreter& interpreter, std::uint64_t seed)
    : plan_(plan),
      interpreter_(interpreter),
      table_(plan.network),
      candidates_(interpreter, table_),
      holders_(plan.network.processes.size()),
      napping_(holders_),
      urgent_(holders_) {
  for (const ProcessId process : plan.network.processes.ids())
    dice_.add({.generator = Draw::first(seed, process)});
}

void Offers::copy_registers(const Offers& other) {
  dice_ = other.dice_;
  napping_ = other.napping_;
}

void Offers::set_requests(ProcessId process, const Requests& requests) {
  table_.set(process, requests.edges);
  holders_.assign(process, requests.holds_time);
}

std::span<Bid> Offers::collect(Tick now) {
  count_ = 0;
  rolls_.clear();
  reserves_.clear();
  due_ = Tick::never();
  interpreter_.evaluator().stable_until = Instant::never();
  find_urgent();
  candidates_.refresh();

  for (const ProcessId owner : table_.owners()) {
    if (plan_.settings.policies[owner] == Policy::eager && find(owner, {})) bid(owner);
  }
  if (!plan_.all_eager) collect_late(now);
  due_ = std::min(due_, tick_from(interpreter_.evaluator().stable_until));
  return {bids_.data(), count_};
}

void Offers::collect_late(Tick now) {
  // When time cannot pass, the candidates that move a process which holds it back; failing those, all.
  const Candidates::Filter moves_holder = [&](const Pairings& pairing) {
    const std::vector<EdgeId>& edges = pairing.transition().edges;
    return std::any_of(edges.begin(), edges.end(),
                       [&](EdgeId edge) { return holds_time(plan_.network.edges[edge].process); });
  };
  Candidates::Filter helpful;
  for (const ProcessId owner : table_.owners()) {
    if (delay_allowed() || helpful) break;
    if (find(owner, moves_holder)) helpful = moves_holder;
  }
  for (const ProcessId owner : table_.owners()) {
    if (plan_.settings.policies[owner] == Policy::lazy && !delay_allowed() && find(owner, helpful))
      bid(owner);
    if (plan_.settings.policies[owner] == Policy::random) consult(owner, now, helpful);
  }
  for (const ProcessId napper : napping_) {
    if (!table_.owners().contains(napper)) rolls_.emplace_back(napper, Dice{dice_[napper].generator});
  }
  if (count_ == 0)
    std::for_each(reserves_.begin(), reserves_.end(), [&](ProcessId owner) { bid_at_random(owner); });
}

void Offers::clock() {
  if (!plan_.random) return;
  // A listener's generator picks its edge in a random owner's broadcast. It steps once, even if it also drew.
  stepped_.clear();
  for (const Bid& offer : std::span(bids_.data(), count_)) {
    const bool random_broadcast = plan_.settings.policies[offer.owner] == Policy::random &&
                                  offer.transition.channel &&
                                  plan_.network.type_of(offer.transition.channel).broadcast;
    if (!random_broadcast || offer.fate != Fate::granted) continue;
    for (const EdgeId edge : std::span(offer.transition.edges).subspan(1)) {
      const ProcessId listener = plan_.network.edges[edge].process;
      stepped_.emplace_back(listener, dice_[listener].generator.next());
    }
  }
  for (const auto& [process, dice] : rolls_) {
    dice_[process] = dice;
    napping_.assign(process, dice.wake != Tick{});
  }
  for (const auto& [listener, generator] : stepped_) dice_[listener].generator = generator;
}

void Offers::find_urgent() {
  if (!plan_.dependencies.has_urgent_channels) return;
  urgent_edges_.clear();
  table_.add_urgent(urgent_edges_);
  urgent_.clear();
  for (const EdgeId edge : urgent_edges_) urgent_.insert(plan_.network.edges[edge].process);
}

bool Offers::find(ProcessId owner, const Candidates::Filter& filter, const Pairings::Rotation& rotation,
                  std::size_t start) {
  const auto leads = [&](const Request& request) {
    return may_lead(plan_.network.edges[request.edge]) && candidates_.first(request, filter, rotation);
  };
  const std::span<const Request> requests = table_.of(owner);
  const auto middle = requests.begin() + static_cast<std::ptrdiff_t>(start);
  return std::any_of(middle, requests.end(), leads) || std::any_of(requests.begin(), middle, leads);
}

void Offers::bid(ProcessId owner) {
  if (count_ == bids_.size()) bids_.emplace_back();
  Bid& offer = bids_[count_++];
  offer.owner = owner;
  offer.transition = candidates_.transition();
  offer.broken = candidates_.broken();
  offer.fate = Fate::none;
  offer.rival = {};
}

void Offers::consult(ProcessId owner, Tick now, const Candidates::Filter& helpful) {
  const Dice& dice = dice_[owner];
  if (!find(owner, {})) {
    if (napping_.contains(owner)) rolls_.emplace_back(owner, Dice{dice.generator});
    return;
  }
  const LocationId location = interpreter_.state().location(plan_.network.processes[owner]);
  const bool needed = !delay_allowed() && find(owner, helpful);
  const bool urged = needed || find(owner, [](const Pairings& pairing) { return pairing.may_expire(); });
  if (!urged && dice.wake > now && dice.location == location) {
    due_ = std::min(due_, dice.wake);
    return;
  }

  const Draw draw = dice.generator.next();
  const std::int64_t nap = urged || draw.acts(urged) ? 0 : draw.nap(plan_.random->patience(owner, location));
  rolls_.emplace_back(owner, Dice{draw, nap > 0 ? now + nap : Tick{}, location});
  due_ = std::min(due_, now + std::max<std::int64_t>(nap, 1));
  if (draw.acts(urged)) {
    bid_at_random(owner);
  } else if (needed) {
    reserves_.push_back(owner);
  }
}

void Offers::bid_at_random(ProcessId owner) {
  const Draw draw = dice_[owner].generator.next();
  const std::span<const Request> requests = table_.of(owner);
  const auto leads = [&](const Request& request) { return may_lead(plan_.network.edges[request.edge]); };
  std::size_t skip = draw.edge(std::count_if(requests.begin(), requests.end(), leads));
  const auto start = std::find_if(requests.begin(), requests.end(),
                                  [&](const Request& request) { return leads(request) && skip-- == 0; });
  const auto rotation = [&](ProcessId listener, std::size_t count) {
    return listener ? dice_[listener].generator.next().listening_edge(count) : draw.listener(count);
  };
  if (find(owner, {}, std::cref(rotation), start - requests.begin())) bid(owner);
}

}  // namespace taemu
