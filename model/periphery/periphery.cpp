#include "model/periphery/periphery.hpp"

#include <algorithm>

#include "model/tester/test_script.hpp"

namespace taemu::periphery {

Periphery::Periphery(const Plan& plan, conformance::Checker& checker, Interpreter& interpreter,
                     Observer& observer, const StartDevice& start_device, std::uint64_t seed)
    : settings_(plan.settings),
      divider_(checker.config().divider),
      round_length_(plan.timers.round_length()),
      observer_(observer),
      latches_{interpreter},
      ports_(plan, divider_, observer, [this](PortId port) { on_pin(port); }),
      lines_(settings_, ports_, observer),
      checker_(plan, checker, observer),
      devices_(settings_, ports_, lines_, observer, start_device, seed) {}

void Periphery::on_pin(PortId port) {
  // The edge that ends the run is no part of it.
  if (now_ >= observer_.end()) return;
  devices_.on_pin(port);
  observer_.on_pin(port, ports_.value(port), now_);
  checker_.on_pin(now_, port, ports_.value(port));
  lines_.on_pin(port);
}

void Periphery::clock_edge(Cycle now) {
  now_ = now;
  lines_.report(now);
  ports_.send(now);
  checker_.catch_up(now);
}

std::span<const CellId> Periphery::start_round(Cycle now, const Decision& last) {
  clock_edge(now);
  next_round_ = now + round_length_;
  latches_.changed.clear();
  const std::span<const Offer* const> grants(last.grants);
  ports_.start_round(now, grants, last.outcome == Outcome::conformance, latches_);
  checker_.start_round(now, grants, last.outcome == Outcome::forces, latches_);
  return latches_.changed;
}

void Periphery::on_decision(Cycle now, const Arbiter& arbiter) {
  now_ = now;
  if (!arbiter.decision().closes()) return;
  next_round_.reset();
  checker_.close_tick(now, arbiter);
}

void Periphery::run_devices(Cycle now, Tick tester_due) {
  now_ = now;
  devices_.run(now, [&] { return horizon(tester_due); });
}

Cycle Periphery::next_edge() const {
  return std::max(now_ + 1, std::min({lines_.next_report(), ports_.next_change(), checker_.next_check()}));
}

Cycle Periphery::next_device() const { return devices_.next(now_); }

Tick Periphery::due() const {
  const Cycle awaited = test_ != nullptr ? test_->next_output() : Cycle::never();
  const Cycle next =
      std::max(now_ + 1, std::min({ports_.next_delivery(), checker_.next_readiness(), awaited}));
  return {(next.count + divider_ - 1) / divider_};
}

Cycle Periphery::horizon(Tick tester_due) const {
  const Cycle limit = std::min({ports_.next_change(), observer_.end(), now_ + max_cycles_per_call});
  if (next_round_) return std::min(limit, *next_round_);
  const auto tick_after = [&](Cycle cycle) {
    return Tick{std::clamp(cycle, now_, limit).count / divider_ + 1};
  };
  // A check may end the run with its tick, and another device may wake the tester in any tick.
  const Tick last = tick_after(settings_.wiring.devices.size() == 1 ? checker_.next_check() : now_);
  return std::min(limit, Cycle{std::min({tester_due, due(), last}).count * divider_});
}

}  // namespace taemu::periphery
