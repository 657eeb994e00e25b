#pragma once

#include <optional>
#include <span>
#include <vector>

#include "model/semantics/successors.hpp"
#include "model/tester/monitor.hpp"
#include "runtime/engines/run.hpp"

namespace taemu {

/// Judges the queries on every state of the legal run: also between the grants of a round, and between ticks.
class Judge {
 public:
  /// Fills in the time and the lead-up of a witness at this instant.
  using Locate = std::function<Witness(Instant)>;

  Judge(Interpreter& interpreter, std::span<const Query> queries, std::int64_t resolution, Locate locate);

  /// Time has passed to the interpreter's `now`, and nothing else has changed.
  void after_delay();
  /// `more_follow` says that the round has further grants, so this state is no deadlock.
  void after_step(const Transition& transition, std::span<const Overwritten> changes, bool more_follow);

  Observation observation(std::size_t query) const;

 private:
  struct Case {
    const Query& query;
    Monitor monitor;
    bool mentions_deadlock = false;
    bool open = true;
    Instant due;  // until then it sees nothing new, unless what it reads is written
    Observation observation;
  };

  /// A part of a query. While it keeps its `harmless` value, a change that it reads cannot make a witness, so
  /// a predicate over thousands of processes need not be evaluated whole at every step.
  struct Part {
    std::size_t query = 0;
    ExprId expression;  // none for a query that is always judged whole
    Truth harmless = Truth::yes;
  };

  void add_parts(ExprId expression, bool harmless);
  void check(const Part& part);
  void judge(Case& item, std::span<const CellId> granted, bool can_act = false);
  void judge_at(Case& item, Instant instant);
  void measure(const Extremum& form, std::vector<double>& extremes);

  Interpreter& interpreter_;
  std::int64_t resolution_;
  Locate locate_;
  std::vector<Case> cases_;
  Readers<Part> readers_;
  std::optional<Successors> successors_;  // for `deadlock`
};

}  // namespace taemu
