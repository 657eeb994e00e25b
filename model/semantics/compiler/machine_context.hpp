#pragma once

#include <cstddef>
#include <cstdint>

#include "model/jit/assembler.hpp"
#include "model/semantics/state.hpp"

namespace taemu {

/// An entry of the undo log: a cell that machine code wrote, and what it held. It may be a local.
struct Undo {
  Content* where;
  Content old;
};

/// What a compiled expression reads and writes beside the cells. Locals are cells too, in `jit.frames`.
struct MachineContext {
  jit::Context jit;
  Instant now;
  Instant stable_until;  // see Evaluator::stable_until
  std::int64_t steps_left = 0;
  Undo* undo = nullptr;  // the next free entry
  Undo* undo_end = nullptr;
  Content* cells = nullptr;
  std::int64_t instants_per_unit = 0;
  std::int64_t deadlocked = 0;  // what `deadlock` stands for

  /// Takes back the writes from this entry of the undo log on.
  void undo_from(Undo* first) {
    while (undo != first) {
      --undo;
      *undo->where = undo->old;
    }
  }
};

/// The fields of the context, as machine code names them.
namespace in_context {
constexpr jit::Memory now{jit::context_register, offsetof(MachineContext, now)};
constexpr jit::Memory steps_left{jit::context_register, offsetof(MachineContext, steps_left)};
constexpr jit::Memory stable_until{jit::context_register, offsetof(MachineContext, stable_until)};
constexpr jit::Memory undo{jit::context_register, offsetof(MachineContext, undo)};
constexpr jit::Memory undo_end{jit::context_register, offsetof(MachineContext, undo_end)};
constexpr jit::Memory cells{jit::context_register, offsetof(MachineContext, cells)};
constexpr jit::Memory instants_per_unit{jit::context_register, offsetof(MachineContext, instants_per_unit)};
constexpr jit::Memory deadlocked{jit::context_register, offsetof(MachineContext, deadlocked)};
}  // namespace in_context

constexpr std::int32_t cell_bytes = sizeof(Content);
/// From a cell's value to the flag that says whether its clock runs.
constexpr std::int32_t running_offset = offsetof(Content, running);

/// The most cells in all frames together.
constexpr std::int32_t max_frame_cells = 1 << 20;

}  // namespace taemu
