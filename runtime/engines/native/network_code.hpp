#pragma once

#include <exception>
#include <functional>
#include <string>

#include "model/semantics/compiler/compiled_expressions.hpp"
#include "runtime/engines/native/codegen/machine_memory.hpp"

namespace taemu::engines {

/// Thrown where the kernel meets what only the interpreter can handle: an error, a fault, a witness or a
/// limit. The tick in which it happens is then interpreted.
struct Deoptimise {};

struct CodeTarget;

/// Runs a network's machine code, and compiles each routine when it is first reached. So a large network
/// costs only what a run visits. Where the code fails or cannot be made, the functions throw Deoptimise.
class NetworkCode {
 public:
  /// Throws jit::CompileFailure.
  NetworkCode(const CodePlan& code_plan, MachineMemory& memory);
  NetworkCode(const NetworkCode&) = delete;
  NetworkCode& operator=(const NetworkCode&) = delete;
  ~NetworkCode();

  /// These run a stage for some of a word's processes; see stage_writer.hpp.
  void request(std::size_t word, Bits processes) { run(entries_[word].request, processes); }
  void grant(std::size_t word, Bits owners) { run(entries_[word].grant, owners); }
  void take(EdgeId edge) { run(takes_[edge] != nullptr ? takes_[edge] : compile(edge)); }
  /// Evaluates an expression. Its writes go to the undo log.
  std::int64_t evaluate(ExprId expression) {
    const CompiledExpressions::Entry* known = expressions_.find(expression);
    return run(known != nullptr ? known->routine : compile(expression));
  }

  /// Why a routine could not be compiled; empty if all could.
  const std::string& obstacle() const { return obstacle_; }

  /// Is called after a fused transition that may affect a query, with its first entry in the log.
  std::function<void(const MachineMemory::LogEntry* first)> on_watched_step;

 private:
  std::int64_t run(jit::Routine routine, Bits argument = 0) {
    const std::int64_t result = enter_(context_, routine, static_cast<std::int64_t>(argument));
    if (result == jit::Runtime::failed) fail();
    return result;
  }
  [[noreturn]] void fail();

  jit::Routine compile(EdgeId edge);
  jit::Routine compile(ExprId expression);
  jit::Routine or_deoptimise(const std::function<jit::Routine()>& write);
  /// Writes the routine that stands for a stage's routine of every location until that is compiled.
  template <jit::Routine LocationCode::* routine, auto write>
  jit::Routine write_stub(std::int32_t offset);
  /// Does work for machine code, through which no exception can pass. One is kept for `fail`.
  static bool serve(jit::Context& context, const auto& work) noexcept;

  CompiledExpressions& expressions_;
  jit::Runtime::Entry enter_;
  jit::Context& context_;
  std::unique_ptr<CodeTarget> target_;
  std::vector<LocationCode> entries_;  // of the stages, by word
  Table<EdgeId, jit::Routine> takes_;
  std::exception_ptr thrown_;
  std::string obstacle_;
};

}  // namespace taemu::engines
