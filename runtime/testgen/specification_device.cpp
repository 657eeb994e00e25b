#include "runtime/testgen/specification_device.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "model/semantics/successors.hpp"
#include "runtime/testgen/open_specification.hpp"
#include "runtime/testgen/specification_pins.hpp"

namespace taemu::testgen {

namespace {

class SpecificationDevice final : public Device {
 public:
  SpecificationDevice(const OpenSpecification& open, const Quirks& quirks, const Settings& settings,
                      std::int64_t divider, Timing timing, Watcher* watcher)
      : open_(open),
        quirks_(quirks),
        unit_(divider * settings.resolution),
        is_latest_(timing.is_latest),
        latency_(timing.uses_latency ? settings.wiring.devices[open.device].latency : 0),
        watcher_(watcher),
        interpreter_(*open.dependencies, unit_),
        successors_(interpreter_),
        now_{.pins = {settings, open.ports}},
        before_(now_) {
    for (std::size_t pin = 0; pin < now_.pins.size(); ++pin) {
      const Port& port = port_at(pin);
      is_wired_ |= settings.wiring.is_wired(port);
      if (is_free(*open.dependencies, port)) {
        free_.push_back(pin);
        if (port.line && !settings.wiring.lines[port.line].drives.empty()) driven_.insert(pin);
      } else if (port.line && port.from_device) {
        lines_.push_back(pin);
      }
    }
  }

  Cycle advance(std::span<std::int64_t> pins, Cycle until) override {
    if (is_wired_) {
      before_ = now_;
      state_before_ = interpreter_.state();
    }
    Cycle cycle = now_.next;
    for (; cycle < until && !run_cycle(cycle, pins); cycle = std::max(cycle + 1, idle_until())) continue;
    now_.next = std::min(cycle + 1, until);
    now_.pins.write(pins);
    return std::min(cycle, until);
  }

  void revise(std::span<std::int64_t> pins) override {
    now_ = before_;
    interpreter_.assume(state_before_);
    advance(pins, now_.next + 1);
  }

  Cycle idle_until() const override { return std::min(now_.wake, now_.pins.next_change()); }

 private:
  /// Keeps a loop that may be taken at any time from filling the run: each turn waits twice as long.
  struct Pace {
    Cycle allowed_from;
    std::int64_t gap = 0;
    bool was_held = false;
  };

  /// All that changes, beside the interpreter's state.
  struct Progress {
    SpecificationPins pins;
    Cycle next;
    Cycle wake;
    std::map<EdgeId, Pace> paces;
    bool has_crashed = false;
  };

  const Port& port_at(std::size_t position) const { return now_.pins.port(position); }

  void write(CellId cell, std::int64_t value) {
    interpreter_.evaluator().write(cell, {value});
    interpreter_.evaluator().keep();
  }

  /// Gives true if an output changes.
  bool run_cycle(Cycle cycle, std::span<const std::int64_t> pins) {
    const std::vector<std::size_t> changed = now_.pins.read(pins);
    try {
      if (!now_.has_crashed && (!changed.empty() || now_.wake <= cycle)) react(cycle, changed);
    } catch (const EvaluationError&) {
      now_.has_crashed = true;
      now_.wake = Cycle::never();
    }
    return now_.pins.advance(cycle);
  }

  void react(Cycle cycle, const std::vector<std::size_t>& changed) {
    interpreter_.set_now(instant_of(Tick{cycle.count}));
    bool has_levels = false;
    const auto write_levels = [&] {
      if (std::exchange(has_levels, true)) return;
      for (const std::size_t position : changed) {
        if (!port_at(position).is_event && std::ranges::count(lines_, position) == 0)
          write(port_at(position).cell, now_.pins.value(position));
      }
      if (watcher_ != nullptr) watcher_->on_step({}, interpreter_.state(), {});
    };
    for (const std::size_t position : changed) {
      if (!port_at(position).is_event || now_.pins.value(position) == 0) continue;
      if (interpreter_.in_committed_location()) settle(cycle);
      // The guard of a receiving edge reads the inputs from before the cycle.
      std::optional<Transition> input = find_input(position);
      if (!input && port_at(position).proxy && get_ready(position, cycle)) input = find_input(position);
      if (!input && is_wired_) {
        // It may be the answer to an output that is still to be given in this cycle.
        settle(cycle);
        input = find_input(position);
      }
      write_levels();
      if (input) take(*input, cycle);
    }
    write_levels();
    if (watcher_ != nullptr) watcher_->on_wait(interpreter_);
    settle(cycle);
    if (watcher_ == nullptr) return;
    watcher_->on_wait(interpreter_);
    watcher_->on_settled(open_.device, std::max(cycle, now_.pins.last_output()), !is_bounded());
  }

  std::optional<Transition> find_input(std::size_t position) {
    if (watcher_ != nullptr) watcher_->on_input(port_at(position).cell, interpreter_);
    return reception(position);
  }

  std::optional<Transition> reception(std::size_t position) {
    write(open_.pulsed, open_.ports[position].index);
    std::vector<Transition> found = in_order(successors_.actions());
    write(open_.pulsed, -1);
    std::erase_if(found, [&](const Transition& one) {
      return open_.network.edges[one.edges.front()].process != open_.pins || one.edges.size() == 1;
    });
    return found.empty() ? std::nullopt : std::optional(found.front());
  }

  /// The tester sends on a binary channel that can be received after hidden steps. Takes those, if it finds
  /// them.
  bool get_ready(std::size_t position, Cycle cycle) {
    constexpr std::size_t max_states = 256;
    std::vector<std::pair<State, std::vector<Transition>>> reached{{interpreter_.state(), {}}};
    std::vector<Transition> way;
    for (std::size_t i = 0; i < std::min(reached.size(), max_states) && way.empty(); ++i) {
      interpreter_.assume(reached[i].first);
      for (const Transition& step : in_order(successors_.actions())) {
        if (!outputs_of(step).empty()) continue;
        interpreter_.assume(reached[i].first);
        interpreter_.fire(step);
        std::vector<Transition> steps = reached[i].second;
        steps.push_back(step);
        if (way.empty() && reception(position)) way = steps;
        reached.emplace_back(interpreter_.state(), std::move(steps));
      }
    }
    interpreter_.assume(reached.front().first);
    for (const Transition& step : way) take(step, cycle);
    return !way.empty();
  }

  /// Sorts transitions so that the one that this device likes best is first.
  std::vector<Transition> in_order(std::vector<Transition> found) const {
    if (is_latest_) std::ranges::reverse(found);
    std::ranges::stable_partition(found, [&](const Transition& one) {
      const Edge& edge = open_.network.edges[one.edges.front()];
      return edge.source != edge.target;
    });
    std::ranges::stable_partition(found, [&](const Transition& one) {
      return std::ranges::find_first_of(one.edges, quirks_.preferred) != one.edges.end();
    });
    return found;
  }

  /// Takes the device's own steps of this cycle, and works out when it may have more.
  void settle(Cycle cycle) {
    constexpr int max_steps = 1000;
    for (int steps = 0;; ++steps) {
      if (steps == max_steps) throw EvaluationError("the specification lets no time pass", {});
      interpreter_.evaluator().stable_until = Instant::never();
      now_.wake = Cycle::never();
      if (follow_lines()) continue;
      const std::optional<Transition> step = choose(cycle);
      if (step) {
        take(*step, cycle);
        continue;
      }
      const std::int64_t broken = broken_invariants();
      if (broken == 0 || !set_free_output(cycle, /*must=*/true, [&] { return broken_invariants() < broken; }))
        break;
    }
    // `must_move` looks a cycle ahead.
    now_.wake = std::clamp(Cycle{tick_from(interpreter_.evaluator().stable_until).count - 1}, cycle + 1,
                           std::max(now_.wake, cycle + 1));
  }

  /// The values that the lines have in the specification after a step.
  std::vector<std::int32_t> lines_after(const Transition& step) {
    const State before = interpreter_.state();
    const Instant stable_until = interpreter_.evaluator().stable_until;
    interpreter_.fire(step);
    std::vector<std::int32_t> values;
    for (const std::size_t pin : lines_) values.push_back(interpreter_.state().value(port_at(pin).cell));
    interpreter_.assume(before);
    interpreter_.evaluator().stable_until = stable_until;
    return values;
  }

  /// Takes a step that describes a change which another driver has made on a line, if there is one.
  bool follow_lines() {
    const auto differences = [&](const auto& value_of) {
      int count = 0;
      for (std::size_t i = 0; i < lines_.size(); ++i)
        count += value_of(i) != now_.pins.value(lines_[i]) ? 1 : 0;
      return count;
    };
    const int before =
        differences([&](std::size_t i) { return interpreter_.state().value(port_at(lines_[i]).cell); });
    if (before == 0) return false;
    for (const Transition& step : in_order(successors_.actions())) {
      const std::vector<std::int32_t> values = lines_after(step);
      if (differences([&](std::size_t i) { return values[i]; }) >= before) continue;
      const std::span<const Overwritten> changes = interpreter_.fire(step);
      if (watcher_ != nullptr) watcher_->on_step(step.edges, interpreter_.state(), changes);
      return true;
    }
    return false;
  }

  /// True for a step that needs a line at a level from which another driver keeps it.
  bool is_held_down(const Transition& step) {
    if (lines_.empty()) return false;
    const std::vector<std::int32_t> values = lines_after(step);
    for (std::size_t i = 0; i < lines_.size(); ++i) {
      if (!now_.pins.can_give(lines_[i], values[i])) return true;
    }
    return false;
  }

  std::optional<Transition> choose(Cycle cycle) {
    const bool must = must_move();
    if (is_latest_ && !must) return std::nullopt;
    std::vector<Transition> steps = in_order(own_steps(cycle, must));
    std::erase_if(steps, [&](const Transition& step) { return is_held_down(step); });
    for (const Transition& step : steps) {
      Pace& pace = now_.paces[step.edges.front()];
      pace.was_held |= pace.allowed_from > cycle;
    }
    const auto allowed_from = [&](const Transition& step) {
      return std::max({cycle, now_.paces[step.edges.front()].allowed_from, pins_free_for(step)});
    };
    const auto best = std::ranges::min_element(steps, {}, allowed_from);
    if (best == steps.end()) return std::nullopt;
    if (must || allowed_from(*best) == cycle) return *best;
    now_.wake = std::min(now_.wake, allowed_from(*best));
    return std::nullopt;
  }

  /// The pins on which a step may give an output.
  std::vector<std::size_t> outputs_of(const Transition& step) const {
    std::vector<std::size_t> outputs;
    for (std::size_t i = 0; i < now_.pins.size(); ++i) {
      const auto writes_it = [&](EdgeId edge) {
        return overlap(open_.dependencies->updates[edge].writes, {only(port_at(i).cell)});
      };
      if (port_at(i).cell == step.channel || std::ranges::any_of(step.edges, writes_it)) outputs.push_back(i);
    }
    return outputs;
  }

  /// The first cycle in which the step's outputs would not have to wait for earlier ones on their pins.
  Cycle pins_free_for(const Transition& step) const {
    Cycle cycle;
    for (const std::size_t pin : outputs_of(step))
      cycle = std::max(cycle, now_.pins.free_from(pin) - latency_);
    return cycle;
  }

  /// True if time cannot pass, or if the device would then have no step left to end its wait with.
  bool must_move() {
    if (!successors_.allows_delay(instants_per_tick) || broken_invariants() > 0) return true;
    if (!is_bounded() || successors_.actions(1).empty()) return false;
    const TimeShift shift(interpreter_, interpreter_.state().now + instants_per_tick);
    return successors_.deadlocked();
  }

  bool is_bounded() const {
    return !pin_invariants().empty() || std::ranges::any_of(open_.processes, [&](ProcessId process) {
      const Location& here = interpreter_.location(process);
      return here.invariant || here.kind != Location::Kind::ordinary;
    });
  }

  /// The invariants on pins in the current locations.
  std::vector<ExprId> pin_invariants() const {
    std::vector<ExprId> found;
    for (const auto& [where, conjuncts] : open_.pin_invariants) {
      if (interpreter_.state().location(open_.network.processes[where.first]) == where.second)
        std::ranges::copy(conjuncts, std::back_inserter(found));
    }
    return found;
  }

  /// How many of them would not hold until the next cycle.
  std::int64_t broken_invariants() {
    return std::ranges::count_if(pin_invariants(), [&](ExprId conjunct) {
      return interpreter_.test_after(instants_per_tick, conjunct) == Truth::no;
    });
  }

  /// Gives a free output a value with which `helps` is true, if it finds one.
  bool set_free_output(Cycle cycle, bool must, const auto& helps) {
    for (const std::size_t position : free_) {
      if (!must && driven_.contains(position)) continue;
      // A second change in one cycle would hide the first.
      if (now_.pins.free_from(position) > cycle) {
        now_.wake = std::min(now_.wake, now_.pins.free_from(position));
        continue;
      }
      const CellId cell = port_at(position).cell;
      const std::int32_t before = interpreter_.state().value(cell);
      for (const std::int32_t value : likely_values(cell)) {
        write(cell, value);
        if (!now_.pins.can_give(position, value) || !helps()) continue;
        now_.pins.give_at_once(position, value, cycle);
        return true;
      }
      write(cell, before);
    }
    return false;
  }

  /// The steps that are enabled. If there is none, it looks for a value of a free output that enables one.
  std::vector<Transition> own_steps(Cycle cycle, bool must) {
    if (successors_.actions(1).empty())
      set_free_output(cycle, must, [&] { return !successors_.actions(1).empty(); });
    return successors_.actions();
  }

  /// The lowest values of a variable, and those that other variables have.
  std::set<std::int32_t> likely_values(CellId variable) const {
    constexpr std::int64_t lowest = 256;
    const Network& network = open_.network;
    const Range range = network.type_of(variable).range;
    std::set<std::int32_t> values;
    for (std::int32_t i = 0; i < std::min(range.size(), lowest); ++i) values.insert(range.low + i);
    for (const CellId cell : network.cells.ids()) {
      if (network.is_variable(cell) && range.contains(interpreter_.state().value(cell)))
        values.insert(interpreter_.state().value(cell));
    }
    return values;
  }

  void take(const Transition& transition, Cycle cycle) {
    const std::span<const Overwritten> changes = interpreter_.fire(transition);
    Pace& pace = now_.paces[transition.edges.front()];
    const std::int64_t gap = pace.was_held && pace.allowed_from <= cycle ? 2 * pace.gap : unit_;
    pace = {cycle + gap, gap};
    const bool is_odd =
        std::ranges::find_first_of(transition.edges, quirks_.preferred) != transition.edges.end();
    for (int copy = 0; copy < (is_odd ? quirks_.copies : 1); ++copy) {
      for (std::size_t i = 0; i < now_.pins.size(); ++i) {
        const Port& port = port_at(i);
        if (port.from_device && (port.cell == transition.channel ||
                                 std::ranges::count(changes, port.cell, &Overwritten::cell) > 0))
          now_.pins.give(i, port.is_event ? 1 : interpreter_.state().value(port.cell), cycle + latency_);
      }
    }
    if (watcher_ != nullptr) watcher_->on_step(transition.edges, interpreter_.state(), changes);
  }

  const OpenSpecification& open_;
  const Quirks& quirks_;
  std::int64_t unit_;  // in cycles
  bool is_latest_;
  std::int64_t latency_;
  Watcher* watcher_;
  Interpreter interpreter_;
  Successors successors_;
  // Positions among the pins.
  std::vector<std::size_t> free_;
  std::set<std::size_t> driven_;    // the free lines that the environment drives
  std::vector<std::size_t> lines_;  // those that the specification writes
  bool is_wired_ = false;
  Progress now_;
  // Of a wired device, before its last cycle.
  Progress before_;
  State state_before_;
};

}  // namespace

std::vector<Timing> timings_of(const Wiring& wiring) {
  if (wiring.devices.size() == 0) return {Timing{}};
  if (std::ranges::all_of(wiring.devices, [](const Specification& device) { return device.latency == 0; }))
    return {{.is_latest = false}, {.is_latest = true}};
  return {{false, false}, {true, true}, {false, true}, {true, false}};
}

SpecificationDevices::SpecificationDevices(const Network& network, const Settings& settings, Quirks quirks)
    : quirks_(std::move(quirks)) {
  for (const DeviceId device : settings.wiring.devices.ids())
    devices_.push_back(std::make_unique<OpenSpecification>(network, settings, device));
}

SpecificationDevices::~SpecificationDevices() = default;

StartDevice SpecificationDevices::starter(const Settings& settings, std::int64_t divider, Timing timing,
                                          Watcher* watcher) const {
  return [this, &settings, divider, timing, watcher](DeviceId device, std::uint64_t /*seed*/) {
    return std::make_unique<SpecificationDevice>(*devices_.at(device.index), quirks_, settings, divider,
                                                 timing, watcher);
  };
}

}  // namespace taemu::testgen
