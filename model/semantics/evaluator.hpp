#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "model/jit/assembler.hpp"
#include "model/network/errors.hpp"
#include "model/semantics/state.hpp"

namespace taemu {

class CompiledExpressions;

/// The most loop iterations and calls in one evaluation. More are refused, so that a model cannot hang taemu.
constexpr std::int64_t max_evaluation_steps = 10'000'000;

/// A cell and what it held before a write.
struct Overwritten {
  CellId cell;
  Content content;
};

/// Evaluates expressions on a state. Throws EvaluationError where UPPAAL would abort.
///
/// An expression that is evaluated often runs as machine code. Where that fails, it is interpreted again, so
/// every message has one source.
class Evaluator {
 public:
  /// If `state` is null, only constants can be read. Evaluators of one thread may share their `code`.
  Evaluator(const Network& network, State* state, std::int64_t resolution,
            std::shared_ptr<CompiledExpressions> code = {});

  std::int32_t value(ExprId expression);
  /// True if the condition is non-zero or missing.
  bool holds(ExprId condition) { return !condition || value(condition) != 0; }
  /// The first cell of a place in the state.
  CellId cell(const Place& place);
  /// The value of a clock term, in half ticks.
  std::int64_t measure(const ClockTerm& term);
  /// False if the rate stops its clock.
  bool runs(const Rate& rate);
  /// The steps that the last evaluation took.
  std::int64_t steps() const { return steps_; }

  void write(CellId cell, Content content);
  /// The writes since the last `undo` or `keep`, oldest first.
  const std::vector<Overwritten>& writes() const { return writes_; }
  void undo();
  void keep() { writes_.clear(); }

  /// The first instant at which a result may change. Every clock comparison lowers it, so whatever was
  /// evaluated since it was last set stays the same before then. A clock that was just set counts as stopped.
  Instant stable_until = Instant::never();

  /// What `deadlock` stands for.
  bool deadlocked = false;

  /// A callback that may answer a clock comparison in place of the state, or `deadlock`. Oracle installs it.
  using Answers = std::function<std::optional<bool>(ExprId)>;

 private:
  friend class Oracle;

  /// The address of a cell: one of the network's, or from `stack_base` on, one in a frame.
  using Address = std::int32_t;
  static constexpr Address stack_base = 1 << 30;

  void start();
  /// Evaluates an expression that is not inside a call or a quantifier, by its machine code if it can.
  std::int32_t evaluate_outer(ExprId id);
  /// Gives nothing if the code fails, which then has no effect.
  std::optional<std::int32_t> run(jit::Routine routine);
  std::int32_t evaluate(ExprId id);
  std::int32_t evaluate(const Literal& node, ExprId id);
  std::int32_t evaluate(const Load& node, ExprId id);
  std::int32_t evaluate(const Unary& node, ExprId id);
  std::int32_t evaluate(const Binary& node, ExprId id);
  std::int32_t evaluate(const Conditional& node, ExprId id);
  std::int32_t evaluate(const Assign& node, ExprId id);
  std::int32_t evaluate(const Bulk& node, ExprId id);
  std::int32_t evaluate(const Call& node, ExprId id);
  std::int32_t evaluate(const Quantifier& node, ExprId id);
  std::int32_t evaluate(const ClockBound& node, ExprId id);
  std::int32_t evaluate(const Deadlock& node, ExprId id);

  /// Executes a statement. Gives the returned value once a `return` is reached.
  std::optional<std::int32_t> execute(StatementId id);
  void pass(const Argument& argument, const Symbol& parameter, std::int32_t frame, ExprId call);

  Address address(const Place& place);
  std::int32_t& local(SymbolId symbol) { return stack_[frame_ + network_.symbols[symbol].first]; }
  std::int32_t load(Address from, ExprId id);
  std::int32_t store(Address to, TypeId type, std::int32_t value, ExprId id);
  void copy(Address to, TypeId type, Address from, ExprId id);
  std::int32_t fit(TypeId type, std::int32_t value, ExprId id) const;
  std::int32_t calculate(BinaryOp op, std::int32_t left, std::int32_t right, ExprId id) const;
  /// The term in half ticks, and by how much it grows in each half tick.
  std::pair<std::int64_t, int> read_clocks(const ClockTerm& term);
  void spend(std::int64_t steps, Origin origin);
  [[noreturn]] void fail(ExprId id, const std::string& cause) const;

  const Network& network_;
  State* state_;
  std::int64_t instants_per_unit_;
  std::vector<Overwritten> writes_;
  std::vector<std::int32_t> stack_;
  std::int32_t frame_ = 0;
  std::int32_t top_ = 0;
  std::int64_t steps_ = 0;
  std::int64_t nodes_ = 0;  // that were interpreted
  Answers oracle_;
  std::shared_ptr<CompiledExpressions> code_;  // null if there is no state
};

/// A scope guard that installs an `Answers` callback in an evaluator.
class Oracle {
 public:
  Oracle(Evaluator& evaluator, Evaluator::Answers answers) : evaluator_(evaluator) {
    evaluator.oracle_ = std::move(answers);
  }
  Oracle(const Oracle&) = delete;
  Oracle& operator=(const Oracle&) = delete;
  ~Oracle() { evaluator_.oracle_ = nullptr; }

 private:
  Evaluator& evaluator_;
};

}  // namespace taemu
