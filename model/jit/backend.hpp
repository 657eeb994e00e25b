#pragma once

#include <memory>
#include <vector>

#include <asmjit/core.h>

#include "model/jit/assembler.hpp"

namespace taemu::jit {

/// The executable memory of one Runtime.
class CodeMemory {
 public:
  /// Throws CompileFailure.
  Routine add(asmjit::CodeHolder& code);

 private:
  // On a hardened system AsmJit's blocks stay shared after a fork, so each process fills its own.
  std::vector<std::unique_ptr<asmjit::JitRuntime>> by_process_;
  int process_ = 0;
};

/// The part of an Assembler that is the same for every processor.
class Backend : public Assembler, asmjit::ErrorHandler {
 public:
  Label new_label() final { return Label{emitter_->newLabel().id()}; }
  void bind(Label label) final { emitter_->bind(native(label)); }
  Label failure() final;
  Routine finish() final;

  /// Writes Runtime::Entry.
  virtual void write_entry() = 0;

 protected:
  explicit Backend(CodeMemory& memory) : memory_(memory) {}

  void attach(asmjit::Arch architecture, asmjit::BaseEmitter& emitter);
  static asmjit::Label native(Label label) { return asmjit::Label(static_cast<std::uint32_t>(label)); }
  /// Writes the return to the entry, from any depth of calls, with the result Runtime::failed.
  virtual void write_failure() = 0;

 private:
  void handleError(asmjit::Error error, const char* message, asmjit::BaseEmitter* origin) final;

  CodeMemory& memory_;
  asmjit::CodeHolder code_;
  asmjit::BaseEmitter* emitter_ = nullptr;
  std::optional<Label> failure_;
  asmjit::Error error_ = asmjit::kErrorOk;
};

std::unique_ptr<Backend> make_x86_backend(CodeMemory& memory);
std::unique_ptr<Backend> make_aarch64_backend(CodeMemory& memory);

}  // namespace taemu::jit
