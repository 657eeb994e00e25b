#include "model/jit/runtime.hpp"

#include <bit>

#include "model/jit/backend.hpp"

namespace taemu::jit {
namespace {

std::unique_ptr<Backend> make_backend(Architecture architecture, CodeMemory& memory) {
  return architecture == Architecture::x86_64 ? make_x86_backend(memory) : make_aarch64_backend(memory);
}

}  // namespace

Architecture host_architecture() {
  if (asmjit::Arch::kHost == asmjit::Arch::kX64) return Architecture::x86_64;
  if (asmjit::Arch::kHost == asmjit::Arch::kAArch64) return Architecture::aarch64;
  throw CompileFailure("there is machine code only for x86-64 and AArch64");
}

Runtime::Runtime(Architecture architecture)
    : architecture_(architecture), memory_(std::make_unique<CodeMemory>()) {
  // UBSan reads the bytes before a function that is called through a pointer, so the entry is not the first.
  const std::unique_ptr<Assembler> padding = new_assembler();
  padding->return_to_caller();
  padding->finish();

  const std::unique_ptr<Backend> entry = make_backend(architecture_, *memory_);
  entry->write_entry();
  entry_ = std::bit_cast<Entry>(entry->finish());
}

Runtime::~Runtime() = default;

std::unique_ptr<Assembler> Runtime::new_assembler() { return make_backend(architecture_, *memory_); }

}  // namespace taemu::jit
