#include "model/tester/offers.hpp"

#include <algorithm>
#include <stdexcept>

#include "model/tester/script.hpp"

namespace taemu {

Offers::Offers(const Plan& plan, Interpreter& interpreter, std::uint64_t seed)
    : plan_(plan),
      interpreter_(interpreter),
      table_(plan.network),
      candidates_(interpreter, table_, &plan.safe_edges),
      claims_(plan.network, plan.conflicts),
      holders_(plan.network.processes.size()),
      non_eager_(plan, seed),
      urgent_(holders_) {}

void Offers::set_requests(ProcessId process, const Requests& requests) {
  table_.set(process, requests.edges);
  holders_.assign(process, requests.holds_time);
}

std::span<Offer> Offers::collect(Tick now) {
  count_ = 0;
  interpreter_.evaluator().stable_until = Instant::never();
  find_urgent();
  candidates_.refresh();
  if (is_scripted()) {
    plan_.environment ? offer_environment_steps(now) : offer_timed_steps(now);
    return {offers_.data(), count_};
  }

  for (const ProcessId owner : table_.owners()) {
    if (plan_.settings.policies[owner] == Policy::eager && search(owner, {})) offer(owner);
  }
  const bool is_tests_turn = test_ != nullptr && offer_test_steps(now);
  if (!plan_.all_eager) {
    non_eager_.collect(*this, delay_allowed() || is_tests_turn, now);
    if (count_ == 0) non_eager_.force_offers(*this);
  }
  if (test_ != nullptr) choose_listeners();
  due_ = std::min(non_eager_.due(), tick_from(interpreter_.evaluator().stable_until));
  if (test_ != nullptr) due_ = std::min(due_, test_->due());
  return {offers_.data(), count_};
}

void Offers::offer_timed_steps(Tick now) {
  const std::span<const Script::TimedStep> timed_steps = std::span(script_->timed_steps).subspan(next_step_);
  due_ = std::min(timed_steps.empty() ? Tick::never() : timed_steps.front().tick,
                  tick_from(interpreter_.evaluator().stable_until));
  for (const Script::TimedStep& step : timed_steps) {
    if (step.tick != now || (step.opens_round && count_ > 0)) break;
    for (const EdgeId edge : step.transition.edges) {
      if (request_for(edge) == nullptr)
        throw std::logic_error("the tester does not request an edge of a step that the model allows");
    }
    add_offer(plan_.network.edges[step.transition.edges.front()].process, step.transition, step.broken);
  }
}

void Offers::offer_environment_steps(Tick now) {
  const Wiring& wiring = plan_.settings.wiring;
  const std::vector<Script::EnvironmentStep>& environment_steps = script_->environment_steps;
  round_ = {now, round_.first == now ? round_.second + 1 : 0};
  const bool delivers = wiring.delivery && search(wiring.delivery, {});
  // The same outputs give the same rounds, so a step waits for its own while there is anything to wait for.
  const bool is_busy = delivers || (wiring.in_flight && interpreter_.state().value(wiring.in_flight) != 0);
  claims_.clear();
  for (std::size_t next = next_step_; next < environment_steps.size() && environment_steps[next].tick == now;
       ++next) {
    const std::int64_t round = environment_steps[next].round;
    if (round != environment_steps[next_step_].round || (is_busy && round > round_.second) ||
        !find_step(next))
      break;
    const ProcessId owner = plan_.network.edges[candidates_.transition().edges.front()].process;
    const auto is_same = [&](const Offer& earlier) { return earlier.owner == owner; };
    if (std::any_of(offers_.begin(), offers_.begin() + static_cast<std::ptrdiff_t>(count_), is_same) ||
        claims_.add(owner, candidates_.transition()))
      break;
    offer(owner);
  }
  if (count_ == 0 && delivers && search(wiring.delivery, {})) offer(wiring.delivery);
  due_ = std::min(next_step_ < environment_steps.size() ? environment_steps[next_step_].tick : Tick::never(),
                  tick_from(interpreter_.evaluator().stable_until));
}

bool Offers::find_step(std::size_t position) {
  const Script::EnvironmentStep& scripted = script_->environment_steps[position];
  const auto is_among = [](EdgeId edge, const std::vector<EdgeId>& fitting) {
    return std::find(fitting.begin(), fitting.end(), edge) != fitting.end();
  };
  const auto fits = [&](Transition transition) {
    std::erase_if(transition.edges, [&](EdgeId edge) {
      return plan_.settings.wiring.is_added(plan_.network.edges[edge].process);
    });
    return transition.channel == scripted.channel &&
           std::equal(transition.edges.begin(), transition.edges.end(), scripted.edges.begin(),
                      scripted.edges.end(), is_among);
  };
  for (const Request& request : table_.of(plan_.network.edges[scripted.edges.front().front()].process)) {
    if (!is_among(request.edge, scripted.edges.front())) continue;
    for (bool found = candidates_.first(request); found; found = candidates_.next()) {
      if (fits(candidates_.transition())) return true;
    }
  }
  return false;
}

bool Offers::could_offer() {
  for (const ProcessId owner : table_.owners()) {
    if (search(owner, {})) return true;
  }
  return false;
}

void Offers::clock() {
  for (std::size_t i = 0; test_ != nullptr && i < count_; ++i) {
    if (offers_[i].status == OfferStatus::granted) test_->on_grant(offers_[i].transition);
  }
  for (std::size_t i = 0; is_scripted() && i < count_; ++i)
    next_step_ +=
        offers_[i].status == OfferStatus::granted && offers_[i].owner != plan_.settings.wiring.delivery ? 1
                                                                                                        : 0;
  if (!plan_.random) return;
  const auto for_each_grant = [&](const auto& visit) {
    for (const Offer& offer : std::span(offers_.data(), count_)) {
      if (offer.status == OfferStatus::granted) visit(offer.transition.edges);
    }
  };
  for_each_grant([&](std::span<const EdgeId> edges) {
    if (plan_.network.is_broadcast(plan_.network.edges[edges.front()])) non_eager_.note_broadcast(edges);
  });
  non_eager_.clock();
  for_each_grant([&](std::span<const EdgeId> edges) {
    for (const EdgeId id : edges) {
      const Edge& edge = plan_.network.edges[id];
      if (edge.source != edge.target) non_eager_.note_moves(word_of(edge.process), bit_of(edge.process));
    }
  });
}

void Offers::find_urgent() {
  if (!plan_.dependencies.has_urgent_channels) return;
  urgent_edges_.clear();
  table_.add_urgent(urgent_edges_);
  urgent_.clear();
  for (const EdgeId edge : urgent_edges_) urgent_.insert(plan_.network.edges[edge].process);
}

bool Offers::find(ProcessId owner, CandidateFilter wanted) {
  if (wanted == CandidateFilter::any) return search(owner, {});
  if (wanted == CandidateFilter::expiring)
    return search(owner, [](const Synchronisations& candidate) { return candidate.may_expire(); });
  return search(owner,
                [&](const Synchronisations& candidate) { return moves_holder(candidate.transition()); });
}

const Request* Offers::request_for(EdgeId edge) const {
  const std::span<const Request> requests = table_.of(plan_.network.edges[edge].process);
  const auto request = std::ranges::find(requests, edge, &Request::edge);
  return request == requests.end() ? nullptr : &*request;
}

bool Offers::moves_holder(const Transition& transition) const {
  return std::ranges::any_of(transition.edges,
                             [&](EdgeId edge) { return holds_time(plan_.network.edges[edge].process); });
}

Bits Offers::having(std::size_t word, Bits among, CandidateFilter wanted) {
  for (const ProcessId owner : members_of<ProcessId>(word, among))
    among ^= find(owner, wanted) ? 0 : bit_of(owner);
  return among;
}

void Offers::offer_first(ProcessId owner, CandidateFilter wanted) {
  if (find(owner, wanted)) offer(owner);
}

void Offers::offer_at_random(ProcessId owner, const Generators& generators) {
  const Draw draw = generators[owner].next();
  const std::span<const Request> requests = table_.of(owner);
  const auto leads = [&](const Request& request) { return is_offerable(plan_.network.edges[request.edge]); };
  std::size_t skip = draw.edge(std::count_if(requests.begin(), requests.end(), leads));
  const auto start = std::find_if(requests.begin(), requests.end(),
                                  [&](const Request& request) { return leads(request) && skip-- == 0; });
  const auto rotation = [&](ProcessId listener, std::size_t count) {
    return listener ? generators[listener].next().listening_edge(count) : draw.listener(count);
  };
  if (search(owner, {}, std::cref(rotation), start - requests.begin())) offer(owner);
}

bool Offers::search(ProcessId owner, const Candidates::Filter& filter,
                    const Synchronisations::Rotation& rotation, std::size_t start) {
  const auto leads = [&](const Request& request) {
    return is_offerable(plan_.network.edges[request.edge]) && candidates_.first(request, filter, rotation);
  };
  const std::span<const Request> requests = table_.of(owner);
  const auto middle = requests.begin() + static_cast<std::ptrdiff_t>(start);
  return std::any_of(middle, requests.end(), leads) || std::any_of(requests.begin(), middle, leads);
}

void Offers::offer(ProcessId owner) { add_offer(owner, candidates_.transition(), candidates_.broken()); }

void Offers::add_offer(ProcessId owner, const Transition& transition, bool broken) {
  if (count_ == offers_.size()) offers_.emplace_back();
  Offer& offer = offers_[count_++];
  offer.owner = owner;
  offer.transition = transition;
  offer.broken = broken;
  offer.is_test_step = false;
  offer.status = OfferStatus::none;
  offer.rival = {};
}

LocationId Offers::location(ProcessId process) const {
  return interpreter_.state().location(plan_.network.processes[process]);
}

}  // namespace taemu
