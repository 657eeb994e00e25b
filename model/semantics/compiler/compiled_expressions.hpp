#pragma once

#include <memory>
#include <vector>

#include "model/jit/runtime.hpp"
#include "model/network/network.hpp"
#include "model/semantics/compiler/machine_context.hpp"

namespace taemu {

/// The machine code of a network's expressions, each compiled when it is first wanted. A routine works on the
/// cells that its MachineContext names, logs its writes, and returns the value. It is for one thread.
class CompiledExpressions {
 public:
  struct Entry {
    jit::Routine routine = nullptr;
    std::int32_t heat = 0;  // its uses by the interpreter, and their steps
    bool is_timed = false;  // it compares a clock, or mentions `deadlock`
  };

  /// When an evaluator's expressions are compiled.
  enum class When : std::uint8_t { hot, after_one_use, never };

  explicit CompiledExpressions(const Network& network);
  ~CompiledExpressions();

  void compile_when(When when);
  /// An expression's entry; null unless it is compiled.
  const Entry* find(ExprId id) const {
    const bool has_entry = static_cast<std::size_t>(id.index) < entries_.size();
    return has_entry && entries_[id.index].routine != nullptr ? &entries_[id.index] : nullptr;
  }
  /// Notes that an expression was interpreted over this many nodes and steps, and compiles it once that pays.
  void note_use(ExprId id, std::int64_t nodes, std::int64_t steps);

  // These throw jit::CompileFailure.
  jit::Routine routine(ExprId id) {
    const Entry* entry = find(id);
    return entry != nullptr ? entry->routine : compile(id);
  }
  jit::Runtime& runtime();
  /// Gives a context the memory for locals and for an empty undo log.
  void attach(MachineContext& context);

  /// A context that is attached once anything is compiled.
  MachineContext& context() { return context_; }
  std::int64_t run(jit::Routine routine) { return entry_(context_.jit, routine, 0); }

 private:
  struct Parts;

  jit::Routine compile(ExprId id);
  Parts& parts();

  const Network& network_;
  When when_ = When::hot;
  std::int64_t
      warm_up_;  // the nodes to interpret before any heat is kept, so that a short use costs no memory
  std::vector<Entry> entries_;
  std::unique_ptr<Parts> parts_;
  jit::Runtime::Entry entry_ = nullptr;
  MachineContext context_;
};

}  // namespace taemu
