#include "model/conformance/checker.hpp"

#include <algorithm>
#include <set>

#include "model/conformance/pin_trace.hpp"
#include "model/conformance/state_estimator.hpp"

namespace taemu::conformance {
namespace {

/// How many of the pulses in which a run ends are tried independently. The rest go with the last of those.
constexpr std::size_t max_pulses = 8;

}  // namespace

class Checker::Parts {
 public:
  explicit Parts(const Config& config) : alphabet(config), lead_ups(config.queries.size()) {}

  void advance(Cycle until, bool wholly) {
    while (trace.take(until, instant)) {
      look_aheads.clear();
      if (alphabet.config.on_pins) report({instant.cycle, {instant.pins.begin(), instant.pins.end()}});
      if (!violation) note(estimator.follow(instant));
      violation ? watch() : keep_precedences();
    }
    known = std::max(known, until);
    instant.pins.clear();
    if (!violation && (wholly || !estimator.is_quiet_until(until))) note(estimator.wait(until, wholly));
  }

  /// Adds the windows to the record of a cycle that is yet to be followed, and passes it to the hook.
  void report(PinRecord record) {
    // An output's margin is the rest of its window, which this many stops nearly always cover.
    constexpr int stops_beyond = 16;
    const bool has_output = std::ranges::any_of(
        record.changes, [&](const PinChange& change) { return alphabet.ports[change.port].from_device; });
    try {
      if (!violation)
        record.allowed =
            estimator.allowed_since_checkpoint(record.cycle, has_output ? stops_beyond : 0).windows;
    } catch (const Refusal&) {
      // The run may never come to what the look-ahead cannot follow, so it must not fail for that.
    } catch (const symbolic::LimitReached&) {
      // Likewise.
    }
    record.since = std::exchange(reported, record.cycle);
    alphabet.config.on_pins(record);
  }

  /// The run ends in a pulse, which may or may not have lasted. What came after its rise is judged with the
  /// pulse left out, if that finds nothing which the pulse would have excused.
  void advance_past_pulses(Cycle last) {
    const std::vector<PortId> pulses = trace.sampler.undecided(last);
    if (violation || pulses.empty()) return;
    const Outcome without = try_pulses(last, pulses, 0);
    for (unsigned lasting = 1; lasting < 1U << std::min(pulses.size(), max_pulses); ++lasting) {
      const Outcome with = try_pulses(last, pulses, lasting);
      if (!with.fails && (without.fails || !std::ranges::includes(with.witnessed, without.witnessed))) return;
    }
    for (const PortId port : pulses) trace.sampler.drive(port, 0, last + 1);
    advance(last, true);
  }

  struct Outcome {
    bool fails = false;
    std::vector<std::size_t> witnessed;  // the queries that have a possible witness
  };

  /// Follows the rest of the run on a copy. `lasting` has a bit for each pulse that is assumed to last.
  Outcome try_pulses(Cycle last, std::span<const PortId> pulses, unsigned lasting) const {
    PinTrace pins = trace;
    StateEstimator trial = estimator;
    for (std::size_t i = 0; i < pulses.size(); ++i) {
      if ((lasting >> std::min(i, max_pulses - 1) & 1U) == 0) pins.sampler.drive(pulses[i], 0, last + 1);
    }
    Outcome outcome;
    for (Instant next; !outcome.fails && pins.take(last, next);)
      outcome.fails = trial.follow(next).has_value();
    outcome.fails = outcome.fails || trial.wait(last, true).has_value();
    for (std::size_t query = 0; query < lead_ups.size(); ++query) {
      if (trial.estimate().findings.queries[query].possible) outcome.witnessed.push_back(query);
    }
    return outcome;
  }

  void keep_precedences() {
    const std::vector<Precedence>& found = estimator.estimate().precedences;
    if (found.empty()) return;
    const Cycle oldest = instant.cycle - 3 * alphabet.config.divider;
    std::erase_if(precedences, [&](const Precedence& old) { return old.cycle < oldest; });
    precedences.insert(precedences.end(), found.begin(), found.end());
  }

  void note(std::optional<Violation>&& found) {
    for (std::size_t query = 0; query < lead_ups.size(); ++query) {
      const std::optional<Cycle>& sure = estimator.estimate().findings.queries[query].sure;
      if (sure && !lead_ups[query]) lead_ups[query] = trace.lead_up(*sure);
    }
    if (!found) return;
    violation = std::move(found);
    violation->pins = trace.values(instant);
    violation->lead_up = trace.lead_up(violation->cycle);
    // Report the pins as they were at the violation, without the changes that came after it.
    for (const PinChange& change : instant.pins) {
      if (change.cycle > violation->cycle) violation->pins[change.port.index] = value_before(change);
    }
  }

  std::int64_t value_before(const PinChange& change) const {
    const Slot slot = alphabet.slots[alphabet.ports[change.port].cell];
    return slot ? (*estimator.estimate().states.front().node)[slot] : 0;
  }

  /// Looks out for the output that a silent device owes, or for the input that would have ended a timelock.
  void watch() {
    if (violation->came || instant.cycle > violation->watched_until || violation->watched_until == Cycle{})
      return;
    for (const PinChange& change : instant.pins) {
      const Port& port = alphabet.ports[change.port];
      const auto is_for = [&](const Window& window) { return window.port == change.port; };
      const bool is_awaited = violation->cause == Violation::Cause::timelock
                                  ? !port.from_device && port.device == violation->device
                                  : std::any_of(violation->allowed.begin(), violation->allowed.end(), is_for);
      if (!is_awaited) continue;
      violation->came = change;
      violation->pins = trace.values(instant);
      return;
    }
  }

  /// A look-ahead on a copy of the states. The proxies whose pulses come in the same cycle share one.
  struct LookAhead {
    std::int64_t sync = 0;
    StateEstimate estimate;
    bool lasts = true;
    std::map<EdgeId, InputReadiness> answers;
  };

  Alphabet alphabet;
  Graph graph{alphabet};
  StateEstimator estimator{graph};
  PinTrace trace{alphabet};
  Instant instant;
  Cycle known{-1};
  Cycle reported;  // the cycle of the last PinRecord
  bool is_finished = false;
  std::optional<Violation> violation;
  std::vector<std::optional<std::vector<PinChange>>> lead_ups;
  std::vector<LookAhead> look_aheads;
  std::vector<Precedence> precedences;
};

Checker::Checker(const Config& config) {
  try {
    parts_ = std::make_unique<Parts>(config);
  } catch (const symbolic::LimitReached& limit) {
    throw Refusal(limit.what(), config.settings.ports[PortId(0)].origin);
  }
}

Checker::~Checker() = default;

const Config& Checker::config() const { return parts_->alphabet.config; }

void Checker::drive(PortId port, std::int64_t value, Cycle cycle) {
  parts_->trace.sampler.drive(port, value, cycle);
}

bool Checker::follows(CellId cell) const {
  const Alphabet& alphabet = parts_->alphabet;
  return alphabet.pinless.contains(cell) && (alphabet.slots[cell] || alphabet.clocks[cell] != 0);
}

void Checker::write(CellId cell, std::int64_t value, Cycle cycle) { parts_->trace.write(cell, value, cycle); }

void Checker::order(Cycle cycle) { parts_->trace.order(cycle); }

bool Checker::needs_environment(std::size_t query) const { return parts_->alphabet.needs_environment(query); }

void Checker::grant(const Transition& transition, Cycle cycle) { parts_->trace.grant(transition, cycle); }

Cycle Checker::decided(Cycle known) const { return parts_->trace.sampler.decided(known); }

void Checker::advance(Cycle until) { parts_->advance(until, false); }

void Checker::finish(Cycle last) {
  parts_->advance(decided(last), true);
  parts_->advance_past_pulses(last);
  parts_->is_finished = true;
  std::optional<Violation>& violation = parts_->violation;
  if (violation) violation->watched_until = std::min(violation->watched_until, last);
  if (config().on_pins) parts_->report({.cycle = last, .violation = violation ? &*violation : nullptr});
}

void Checker::lose(PortId port, Cycle cycle) {
  finish(cycle - 1);
  if (parts_->violation) return;
  parts_->note(Violation{.cause = Violation::Cause::unknown,
                         .cycle = cycle,
                         .device = parts_->alphabet.ports[port].device,
                         .came = PinChange{cycle, port}});
}

Cycle Checker::next_reported() const { return parts_->trace.next(); }

Cycle Checker::due() const {
  const StateEstimate& estimate = parts_->estimator.estimate();
  if (parts_->violation)
    return std::min(next_reported(), parts_->known < last_needed() ? last_needed() : Cycle::never());
  return std::min(next_reported(), estimate.rested ? estimate.due : estimate.now);
}

InputReadiness Checker::input_readiness(const InputProxy& proxy, Cycle cycle) {
  // After a violation no state can take an input, and one might make a late device drop the output it owes.
  if (parts_->violation) return {};
  const std::int64_t sync = proxy.port ? parts_->alphabet.ports[proxy.port].sync : 0;
  std::vector<Parts::LookAhead>& look_aheads = parts_->look_aheads;
  auto ahead = std::find_if(look_aheads.begin(), look_aheads.end(),
                            [&](const Parts::LookAhead& one) { return one.sync == sync; });
  if (ahead == look_aheads.end())
    ahead = look_aheads.insert(ahead, {sync, look_ahead(parts_->estimator.estimate())});
  const auto [entry, is_new] = ahead->answers.try_emplace(proxy.edge);
  if (!is_new && cycle < entry->second.until) return entry->second;
  SetSuccessors& successors = parts_->estimator.successors();
  entry->second = {};
  try {
    ahead->lasts = ahead->lasts && successors.arrive(ahead->estimate, cycle);
    if (ahead->lasts)
      entry->second =
          successors.input_readiness(ahead->estimate, ComponentId(proxy.device.index), proxy.channel);
  } catch (const EvaluationError&) {
    // The run will come to the same error, unless an output comes first.
    ahead->lasts = false;
  } catch (const TooManyStates&) {
    ahead->lasts = false;
  }
  return entry->second;
}

std::span<const Precedence> Checker::precedences() const { return parts_->precedences; }

const std::optional<Violation>& Checker::violation() const { return parts_->violation; }

Cycle Checker::last_needed() const {
  const Violation& found = *parts_->violation;
  return found.came ? found.came->cycle : std::max(found.cycle, found.watched_until);
}

const Findings& Checker::findings() const { return parts_->estimator.estimate().findings; }

std::span<const PinChange> Checker::lead_up(std::size_t query) const {
  return parts_->lead_ups.at(query).value();
}

std::int64_t Checker::pending(std::size_t query) const {
  std::int64_t least = std::numeric_limits<std::int64_t>::max();
  for (const SymbolicState& state : parts_->estimator.estimate().states) {
    std::int64_t count = 0;
    for (const History::Obligations& open : state.history.open) count += open.query == query ? open.count : 0;
    least = std::min(least, count);
  }
  return least;
}

bool Checker::is_overdue(std::size_t query) const {
  const auto* deadline = std::get_if<Deadline>(&config().queries[query].form);
  return deadline != nullptr &&
         std::ranges::all_of(parts_->estimator.estimate().states, [&](const SymbolicState& state) {
           return state.queries[query].open &&
                  state.clocks.most(parts_->alphabet.ages[query]) > parts_->graph.scaled(deadline->within);
         });
}

std::span<const ClockLimit> Checker::limits() const { return parts_->alphabet.limits; }

std::vector<ValueLog> Checker::values() const {
  std::vector<ValueLog> logs = findings().values;
  const std::vector<ValueSequence> open = merged_values(parts_->estimator.estimate().states);
  for (std::size_t i = 0; i < open.size(); ++i) {
    for (const std::optional<std::int32_t> value : open[i]) logs[i].add(value);
  }
  return logs;
}

std::span<const PortCounts> Checker::counts() const { return parts_->trace.counts(); }

std::vector<FollowedStep> Checker::take_steps() { return parts_->estimator.take_steps(parts_->is_finished); }

Cycle Checker::now() const { return parts_->estimator.estimate().now; }

std::vector<PossibleValues> Checker::possible_values() const {
  const Alphabet& alphabet = parts_->alphabet;
  const StateEstimate& estimate = parts_->estimator.estimate();
  std::vector<PossibleValues> all;
  for (const Slot slot : alphabet.cells.ids()) {
    const CellId cell = alphabet.cells[slot];
    if (alphabet.slots[cell] != slot || (!alphabet.own.contains(cell) && alphabet.pinless.contains(cell)))
      continue;
    std::set<std::int64_t> values;
    for (const SymbolicState& state : estimate.states) values.insert((*state.node)[slot]);
    all.push_back({cell, {values.begin(), values.end()}});
  }
  for (Clock clock = 1; clock < alphabet.clocks.dimension(); ++clock) {
    const CellId cell = alphabet.clocks.cell(clock);
    if (!cell) continue;
    const std::int64_t value = estimate.states.front().clocks.most(clock);
    const auto agrees = [&](const SymbolicState& state) {
      return state.clocks.most(clock) == value && state.clocks.least(clock) == value;
    };
    PossibleValues& known = all.emplace_back(PossibleValues{cell});
    if (!estimate.extrapolated[clock] && std::all_of(estimate.states.begin(), estimate.states.end(), agrees))
      known.values.push_back(value / per_cycle);
  }
  return all;
}

std::vector<Omission> Checker::omissions() {
  const Alphabet& alphabet = parts_->alphabet;
  const auto is_silent = [&](const std::vector<PortId>& ports) {
    return !ports.empty() && std::all_of(ports.begin(), ports.end(),
                                         [&](PortId port) { return counts()[port.index].events == 0; });
  };
  std::vector<Omission> found;
  bool has_silent = false;
  for (const PortId port : alphabet.ports.ids())
    has_silent |= alphabet.ports[port].from_device && is_silent({port});
  if (!has_silent) return found;
  const AllowedOutputs end = allowed_outputs(parts_->estimator.successors(),
                                             look_ahead(parts_->estimator.estimate()), Cycle::never());
  if (end.end && !end.last.empty()) {
    const DeviceId device = overdue_device(parts_->graph, end.last);
    std::set<PortId> owed;
    for (const PortId port : helpful_outputs(parts_->graph, end.last, device)) owed.insert(port);
    for (const Window& window : end.windows) {
      if (alphabet.ports[window.port].device == device && window.to != *end.end - 1) owed.insert(window.port);
    }
    found.push_back({device, {owed.begin(), owed.end()}, true});
  }
  for (const DeviceId device : findings().could_answer) {
    // The pins do not show whether a device has moved a line. A run knows that, and judges it itself.
    const auto is_inout = [&](const Port& port) { return port.device == device && port.line; };
    if (!alphabet.config.recorded && std::ranges::any_of(alphabet.ports, is_inout)) continue;
    Omission& all = found.emplace_back(Omission{device});
    for (const PortId port : alphabet.ports.ids()) {
      if (alphabet.ports[port].device == device && alphabet.ports[port].from_device)
        all.ports.push_back(port);
    }
  }
  std::erase_if(found, [&](const Omission& omission) { return !is_silent(omission.ports); });
  return found;
}

}  // namespace taemu::conformance
