#pragma once

#include <span>
#include <vector>

#include "model/tester/monitor.hpp"
#include "model/tester/plan.hpp"
#include "runtime/engines/run.hpp"

namespace taemu::engines {

/// Judges the queries on every state of the legal run: also between the grants of a round, and between ticks.
class Judge {
 public:
  /// Builds the witness for an instant, with its time and the steps that led to it.
  using Locate = std::function<Witness(Instant)>;

  /// The state of one query's evaluation.
  struct Case {
    const Query* query = nullptr;
    Monitor monitor;
    bool mentions_deadlock = false;
    bool open = true;
    Instant due;  // when to evaluate it again, unless a cell that it reads is written first
    Observation observation;
  };

  Judge(const Plan& plan, std::span<const Query> queries, Locate locate);

  /// Judges the states of a delay: time has passed to `view.now()`, and nothing else has changed.
  void after_delay(StateView& view);
  /// Marks as due the queries that a write to `cells` may affect. Call it before `after_step`, for each part
  /// of a symbol that the step may have changed.
  void after_write(StateView& view, IdRange<CellId> cells);
  /// Judges the state after a step. `more_follow` says that the round has further grants, so this state is no
  /// deadlock.
  void after_step(StateView& view, CellId channel, bool more_follow);
  /// Judges the queries that mention `deadlock` again, from the last step on. Compiled code takes `deadlock`
  /// as false.
  void reconsider_deadlock(StateView& view);

  /// The first tick in which `after_delay` has something to judge, unless a step comes first.
  Tick due() const;

  bool has_obligations() const;
  /// Records a timelock, which violates every deadline that still waits for its response.
  void on_timelock(Instant now);

  const std::vector<Case>& cases() const { return cases_; }
  /// The number of witnesses found so far. `rewind` does not lower it.
  std::int64_t findings() const { return findings_; }
  /// Restores a copy of `cases()` that was taken earlier.
  void rewind(const std::vector<Case>& cases) { cases_ = cases; }
  Observation observation(std::size_t query) const;

 private:
  struct Reader {
    std::size_t query = 0;
    QueryPart part;  // with no expression, the whole query
  };

  void judge(StateView& view, Case& item, std::span<const CellId> granted, bool can_act = false);
  void judge_at(StateView& view, Case& item, Instant instant);
  void measure(StateView& view, const Extremum& form, std::vector<double>& extremes) const;

  const Plan& plan_;
  Locate locate_;
  std::vector<Case> cases_;
  Readers<Reader> readers_;
  std::int64_t findings_ = 0;
};

}  // namespace taemu::engines
