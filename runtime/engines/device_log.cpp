#include "runtime/engines/device_log.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "model/network/text.hpp"
#include "model/tester/diagnosis.hpp"
#include "runtime/engines/checker_results.hpp"
#include "runtime/engines/violation_text.hpp"

namespace taemu::engines {
namespace {

std::unique_ptr<conformance::Checker> make_backdated_checker(const conformance::Checker& shown) {
  conformance::Config config = shown.config();
  config.keeps_steps = false;
  config.on_pins = nullptr;
  for (std::size_t query = 0; config.settings.wiring.delivery && query < config.queries.size(); ++query) {
    if (shown.needs_environment(query)) return std::make_unique<conformance::Checker>(config);
  }
  return nullptr;
}

}  // namespace

DeviceLog::DeviceLog(const Plan& plan, Interpreter& interpreter, std::span<const Query> queries,
                     const RunOptions& options)
    : plan_(plan),
      state_(interpreter.state()),
      options_(options),
      checker_({plan.model, plan.settings, queries, options.divider, false,
                static_cast<bool>(options.on_step), options.on_pins}),
      backdated_(make_backdated_checker(checker_)),
      environment_(plan, checker_, backdated_.get()),
      ticks_(plan, options.divider, interpreter, environment_),
      inputs_(plan, interpreter),
      steps_(plan.model, plan.settings.wiring, options),
      merged_(plan.settings.ports.size()) {
  if (backdated_) order_.emplace(plan, options.divider, environment_);
  if (plan.settings.wiring.lines.size() > 0) lines_.emplace(plan, options);
}

std::optional<Fault> DeviceLog::fault_for(const std::optional<conformance::Disagreement>& found) const {
  if (!found) return std::nullopt;
  Fault fault = fault_of(checker_.config(), options_.hertz, *found);
  if (options_.on_pins && fault.kind == Fault::Kind::conformance) {
    using enum conformance::RefusedOutput::Cause;
    const bool is_unheard = found->kind == conformance::Disagreement::Kind::unheard;
    options_.on_pins(
        {.cycle = fault.cycle, .refused = {{is_unheard ? unheard : invariant, found->output.port}}});
  }
  return fault;
}

std::optional<Fault> DeviceLog::on_round(Arbiter& arbiter, const Round& round) {
  const Decision& decision = arbiter.decision();
  inputs_.on_round(arbiter.offers());
  if (const auto swapped = ticks_.check(checker_.precedences())) return fault_for(swapped);
  if (decision.outcome == Outcome::conformance) return fault_for(ticks_.explain_refusal());
  if (decision.outcome == Outcome::timelock && !stopped_until_ &&
      arbiter.device_rules().awaits_proxy(arbiter.offers().requests()))
    stopped_at_proxy_ = round.fire;
  std::optional<conformance::Disagreement> found;
  for (const Offer* grant : decision.grants) {
    if (!found && !grant->broken) found = ticks_.check(grant->transition, round.fire);
    if (!found && !grant->broken && order_) found = order_->check(grant->transition, round.fire);
  }
  return fault_for(found);
}

std::optional<Fault> DeviceLog::on_grant(const Step& step, std::span<const Overwritten> changes) {
  const std::optional<conformance::Reaction> reaction = environment_.on_grant(step.transition, step.cycle);
  if (order_) order_->on_grant(reaction);
  inputs_.on_grant(step.transition, changes);
  std::vector<conformance::Written> writes;
  if (options_.on_pins) {
    for (const Overwritten& change : changes) writes.push_back({change.cell, state_.cells[change.cell]});
  }
  steps_.add(step, std::move(writes));
  return reaction ? fault_for(ticks_.check(*reaction, step.cycle)) : std::nullopt;
}

void DeviceLog::on_pin(PortId port, std::int64_t value, Cycle cycle) {
  const Port& pin = plan_.settings.ports[port];
  if (pin.from_device && (value != 0 || !pin.is_event) && cycle < stopped_until_.value_or(Cycle::never()))
    last_output_ = cycle;
  if (backdated_) backdated_->drive(port, value, cycle);
  if (lines_) lines_->on_pin(port, value, cycle);
}

void DeviceLog::on_merged_pulse(PortId id, Cycle cycle) {
  if (merged_.contains(id)) return;
  merged_.insert(id);
  const Port& port = plan_.settings.ports[id];
  warnings_.push_back(
      {text_of(plan_.network, port.origin),
       fmt::format("the pulse of `{}!` in cycle {} runs into the one before it, so the device sees only one",
                   name_of(plan_.network, port.cell), cycle.count)});
}

void DeviceLog::on_latch(const Delivery& delivery) {
  environment_.latch(delivery);
  if (!stopped_until_ || came_in_time_ || delivery.cycle >= *stopped_until_) return;
  PinChange output =
      delivery.events.empty() ? delivery.levels.front() : PinChange{{}, delivery.events.front(), 1};
  output.cycle = delivery.cycle;
  came_in_time_ = ticks_.check_timelock(output);
}

bool DeviceLog::on_checked(Cycle cycle) {
  if (options_.on_step) steps_.add(checker_.take_steps());
  if (backdated_) backdated_->advance(environment_.settled(cycle));
  return checker_.violation() && cycle - plan_.settings.checker_lag() >= checker_.last_needed();
}

Cycle DeviceLog::on_timelock(const Round& round) {
  const Cycle next_tick{(round.tick.count + 1) * options_.divider};
  if (!stopped_until_) stopped_until_ = next_tick;
  return next_tick + plan_.settings.checker_lag();
}

void DeviceLog::review_timelock(std::vector<RaisedFault>& faults) const {
  const auto timelock = std::find_if(faults.begin(), faults.end(), [](const RaisedFault& raised) {
    return raised.fault.kind == Fault::Kind::timelock;
  });
  if (!stopped_until_ || timelock == faults.end()) return;
  const std::optional<conformance::Violation>& violation = checker_.violation();
  if (violation && violation->cycle < *stopped_until_) {
    faults.erase(timelock);
  } else if (const std::optional<Fault> fault = fault_for(came_in_time_)) {
    timelock->fault = *fault;
  } else if (const std::int64_t lag = plan_.settings.checker_lag();
             stopped_at_proxy_ && last_output_ + lag + plan_.timers.round_length() >= *stopped_at_proxy_) {
    timelock->fault.kind = Fault::Kind::resolution;
    timelock->fault.message += fmt::format(
        ". An output came in cycle {}, but the tester sees the pins {} cycles late. The device is not to "
        "blame. "
        "Leave more time between the output and the send",
        last_output_.count, lag);
  }
}

void DeviceLog::finish(Cycle end, const std::optional<Delivery>& leftover, bool legal, RunResult& result) {
  checker_.finish(end - 1);
  // The backdated checker stops before undelivered outputs, since the reaction to them is unknown.
  if (backdated_) backdated_->finish((leftover ? leftover->cycle : end) - 1);
  if (leftover) on_latch(*leftover);
  std::optional<conformance::Disagreement> found = legal && order_ ? order_->finish(end) : std::nullopt;
  if (!found && legal && leftover) found = ticks_.check_leftover();
  if (const std::optional<Fault> fault = fault_for(found)) result.faults.push_back({*fault});
  if (options_.on_step) steps_.add(checker_.take_steps());
  steps_.finish();
  review_timelock(result.faults);
  result.warnings.insert(result.warnings.end(), warnings_.begin(), warnings_.end());
  result.untested = inputs_.untested();
  result.violation = checker_.violation();
  add_results(checker_, backdated_.get(), options_, result);
  if (lines_) lines_->finish(end, result);
}

}  // namespace taemu::engines
