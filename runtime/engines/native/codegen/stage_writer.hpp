#pragma once

#include <memory>

#include "model/semantics/compiler/expression_compiler.hpp"
#include "runtime/engines/native/codegen/machine_memory.hpp"

namespace taemu::engines {

/// What the writers of a network's routines share.
struct CodeTarget {
  const CodePlan& code_plan;
  MachineMemory& memory;
  CompilationUnit unit;
  /// Is called after a watched transition, whose log entries start at `step_start`.
  jit::HostFunction on_watched_step = nullptr;
};

/// The base of the writers of one routine of a stage. A stage runs for some of a word's 64 processes. Its
/// code is threaded: the routine for one process's location ends with a jump to that for the next process.
class StageWriter {
 public:
  /// The processes that the stage has yet to run for.
  static constexpr jit::Register remaining{6};
  /// At that jump, the `code_position` of the location.
  static constexpr jit::Register position = jit::value_register;

 protected:
  /// `positions` tells each process's location, and `routine` is the stage's member of LocationCode.
  StageWriter(CodeTarget& target, std::size_t word, std::span<const std::int64_t> positions,
              std::int32_t routine)
      : code_plan(target.code_plan),
        network(code_plan.network),
        memory(target.memory),
        bits(memory.processes[word]),
        assembler(target.unit.runtime.new_assembler()),
        positions_(memory.at(&positions[word * word_bits])),
        routine_(routine) {}

  static jit::Operand mask(Bits members) { return static_cast<std::int64_t>(members); }
  void include(jit::Operand set, Bits members) { out.apply(jit::Operation::bit_or, set, mask(members)); }

  /// Goes on with the first remaining process.
  void dispatch() {
    out.take_lowest_bit(position, remaining);
    out.move(position, jit::Memory{jit::context_register, positions_.offset, position});
    out.jump(jit::Memory{jit::context_register, routine_, position});
  }
  /// The same, or jumps to `done` if none remains.
  void dispatch(jit::Label done) {
    out.jump_if(jit::Condition::equal, remaining, 0, done);
    dispatch();
  }

  const CodePlan& code_plan;
  const Network& network;
  MachineMemory& memory;
  ProcessBits& bits;
  const std::unique_ptr<jit::Assembler> assembler;
  jit::Assembler& out = *assembler;

 private:
  jit::Memory positions_;
  std::int32_t routine_;
};

// Each of these writes one routine. A stage's entry takes the processes to run for, which must not be none.

/// COMPARE and REQUEST. The entry expects that those processes' latches in ProcessBits are cleared.
jit::Routine write_request_entry(CodeTarget& target, std::size_t word);
jit::Routine write_request(CodeTarget& target, ProcessId process, LocationId location);
/// The register in which that stage keeps the alarm.
constexpr jit::Register alarm_register{7};

/// FIRE, for owners in fused locations. Each finds its first candidate, claims it and, if nothing conflicts,
/// fires it.
jit::Routine write_grant_entry(CodeTarget& target, std::size_t word);
jit::Routine write_grant(CodeTarget& target, ProcessId process, LocationId location);

/// Fires one edge, and keeps no undo log.
jit::Routine write_take(CodeTarget& target, EdgeId edge);

}  // namespace taemu::engines
