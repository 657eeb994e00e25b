#include "model/semantics/compiler/compiled_expressions.hpp"

#include <algorithm>

#include "model/network/walk.hpp"
#include "model/semantics/compiler/expression_compiler.hpp"

namespace taemu {
namespace {

/// Compiling a small expression takes about as long as interpreting it this often.
constexpr std::int32_t hot = 100;
constexpr std::int64_t least_warm_up = 10'000;

constexpr std::size_t max_logged_writes = 1 << 20;
/// Machine code names a cell by an offset of 32 bits.
constexpr std::size_t max_compiled_cells = 1 << 26;

constexpr jit::Register cells_register{6};

}  // namespace

struct CompiledExpressions::Parts {
  explicit Parts(const Network& network)
      : unit{network,
             runtime,
             {cells_register},
             in_context::instants_per_unit,
             in_context::stable_until,
             /*is_trial=*/true,
             /*clocks_may_stop=*/true} {}

  // These are left uninitialised, so that only the pages in use take memory.
  struct Memory {
    alignas(Content) std::array<std::byte, std::size_t{max_frame_cells} * cell_bytes> frames;
    alignas(Undo) std::array<std::byte, max_logged_writes * sizeof(Undo)> undo_log;
  };

  jit::Runtime runtime;
  CompilationUnit unit;
  std::unique_ptr<Memory> memory = std::make_unique_for_overwrite<Memory>();
};

CompiledExpressions::CompiledExpressions(const Network& network)
    : network_(network), warm_up_(least_warm_up + std::ssize(network.expressions)) {}

CompiledExpressions::~CompiledExpressions() = default;

void CompiledExpressions::compile_when(When when) {
  when_ = when;
  if (when == When::after_one_use) warm_up_ = 0;
}

void CompiledExpressions::note_use(ExprId id, std::int64_t nodes, std::int64_t steps) {
  if (when_ == When::never || (warm_up_ -= nodes) > 0) return;
  if (static_cast<std::size_t>(id.index) >= entries_.size()) entries_.resize(network_.expressions.size());
  std::int32_t& heat = entries_[id.index].heat;
  if (heat >= hot) return;
  heat = when_ == When::hot ? static_cast<std::int32_t>(std::min<std::int64_t>(heat + 1 + steps, hot)) : hot;
  try {
    if (heat == hot) routine(id);
  } catch (const jit::CompileFailure&) {
    // The expression stays interpreted, which gives the same results.
    if (!parts_) when_ = When::never;
  }
}

CompiledExpressions::Parts& CompiledExpressions::parts() {
  if (parts_) return *parts_;
  if (network_.cells.size() > max_compiled_cells) throw jit::CompileFailure("the state has too many cells");
  parts_ = std::make_unique<Parts>(network_);
  entry_ = parts_->runtime.entry();
  attach(context_);
  return *parts_;
}

jit::Runtime& CompiledExpressions::runtime() { return parts().runtime; }

void CompiledExpressions::attach(MachineContext& context) {
  Parts::Memory& memory = *parts().memory;
  context.jit.frames = memory.frames.data();
  context.undo = reinterpret_cast<Undo*>(memory.undo_log.data());
  context.undo_end = context.undo + max_logged_writes;
}

jit::Routine CompiledExpressions::compile(ExprId id) {
  const std::unique_ptr<jit::Assembler> out = runtime().new_assembler();
  out->move(cells_register, in_context::cells);
  out->move(jit::value_register, ExpressionCompiler(parts_->unit, *out).value(id));
  out->return_to_caller();

  entries_.resize(network_.expressions.size());
  Entry& entry = entries_[id.index];
  walk(network_, id, [&](ExprId part) {
    const Expr::Node& node = network_.expressions[part].node;
    entry.is_timed |= std::holds_alternative<ClockBound>(node) || std::holds_alternative<Deadlock>(node);
  });
  return entry.routine = out->finish();
}

}  // namespace taemu
