#pragma once

#include <functional>
#include <map>

#include "model/jit/runtime.hpp"
#include "model/network/network.hpp"
#include "model/semantics/compiler/machine_context.hpp"
#include "model/semantics/compiler/value_stack.hpp"

namespace taemu {

/// What the routines for one layout of the state have in common.
struct CompilationUnit {
  struct CompiledFunction {
    jit::Routine routine = nullptr;
    std::int32_t frame_size = 0;  // with those of the functions that it calls
  };

  const Network& network;
  jit::Runtime& runtime;
  jit::Memory cells;  // the first
  jit::Operand instants_per_unit;
  jit::Operand stable_until;
  /// If set, writes go to the undo log, and a clock that is set stops, as in Evaluator.
  bool is_trial = false;
  bool clocks_may_stop = false;
  std::map<FunctionId, CompiledFunction> functions;  // each is compiled for its first caller
};

/// Compiles expressions into a routine, in one pass. The code computes what Evaluator does, and counts the
/// same steps. It fails wherever Evaluator would throw, and leaves the explanation to that.
///
/// Every integer is held in 64 bits, and is wrapped or checked only where its range calls for that. An index
/// is always checked. All functions throw jit::CompileFailure.
class ExpressionCompiler {
 public:
  /// The code reads clocks `delay` half ticks ahead.
  ExpressionCompiler(CompilationUnit& unit, jit::Assembler& out, std::int64_t delay = 0)
      : ExpressionCompiler(unit, out, delay, unit.network.outer_frame_size) {}

  /// Computes a value. The result must be used before the next call.
  jit::Operand value(ExprId id);
  /// Evaluates an expression for its effects. It may be missing.
  void execute(ExprId id);
  /// Jumps if a condition has this truth value. A missing one is true.
  void jump_if(ExprId id, bool truth, jit::Label target);
  /// Computes the number of the first cell of a place in the state.
  jit::Operand cell(const Place& place);

 private:
  /// Where a place lies. If `is_computed`, its base is the pointer on the stack.
  struct Address {
    jit::Memory word;
    bool is_computed = false;
  };

  ExpressionCompiler(CompilationUnit& unit, jit::Assembler& out, std::int64_t delay, std::int32_t locals)
      : unit_(unit), network_(unit.network), out_(out), stack_(out, locals), delay_(delay) {}

  // expression_compiler.cpp. Each `push` leaves one value on the stack.
  void push(ExprId id);
  void push(const Literal& node, ExprId id);
  void push(const Unary& node, ExprId id);
  void push(const Binary& node, ExprId id);
  void push(const Conditional& node, ExprId id);
  void push(const Deadlock& node, ExprId id);
  /// Pushes 1 or 0, by way of `jump_if`.
  void push_truth(ExprId id);
  /// Replaces the top two values with the result of an operator that does not short-circuit.
  void calculate(BinaryOp op);
  void divide(BinaryOp op);
  void raise_to_power();
  /// Turns a value into 1 or 0.
  void make_boolean(std::size_t depth = 0);
  /// Fails unless the top value lies in the range.
  void require_in(Range range);
  void spend(std::int64_t steps);

  // places.cpp
  void push(const Load& node, ExprId id);
  void push(const Assign& node, ExprId id);
  void push(const Bulk& node, ExprId id);
  Address address_of(const Place& place);
  jit::Memory word_at(const Address& address, std::size_t depth);
  void push_pointer(const Place& place);
  /// Pushes a place's pointer, if it is computed, and the assignment's value. Gives true in that case.
  bool assign(const Assign& node);
  /// Makes the top value fit a type, or fails.
  void fit(TypeId type);
  void log_write(jit::Memory word);
  /// Copies from the pointer on top of the stack to the one below it, and pops both.
  void copy(TypeId type, bool to_local);
  void copy_part(TypeId type, std::int32_t offset, bool to_local);
  void compare_cells(std::int32_t width);

  // clocks.cpp
  void push(const ClockBound& node, ExprId id);
  void jump_if(const ClockBound& node, bool truth, jit::Label target);
  /// Pushes the instant at which a term would reach the bound if it grew with time, and its real rate.
  void push_crossing(const ClockBound& node, std::int64_t more);
  void add_clock(const Place& clock, jit::Operation add, jit::Operation subtract);
  /// Jumps if the term of the pushed crossing is below its bound, or if it is not.
  void jump_if_below(bool below, jit::Label target);
  void track_change(bool below, jit::Register scratch);
  /// Sets a clock to the top value, which stays.
  void set_clock(jit::Memory clock);
  /// Turns the top value from time units into half ticks.
  void scale();

  // functions.cpp
  void push(const Call& node, ExprId id);
  void push(const Quantifier& node, ExprId id);
  const CompilationUnit::CompiledFunction& compiled(FunctionId id);
  void execute(StatementId id, const Function& function);
  void execute(const Loop& node, const Function& function);
  void clear(SymbolId local);
  /// Runs a local upwards over its type's range.
  void for_each_value(SymbolId variable, const std::function<void()>& body);
  void repeat(std::int32_t count, const std::function<void()>& body);

  CompilationUnit& unit_;
  const Network& network_;
  jit::Assembler& out_;
  ValueStack stack_;
  std::int64_t delay_;
};

}  // namespace taemu
