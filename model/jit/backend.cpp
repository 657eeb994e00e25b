#include "model/jit/backend.hpp"

#include <string>
#include <unistd.h>

namespace taemu::jit {
namespace {

void check(asmjit::Error error, const std::string& what) {
  if (error != asmjit::kErrorOk)
    throw CompileFailure(what + " (" + asmjit::DebugUtils::errorAsString(error) + ")");
}

}  // namespace

Routine CodeMemory::add(asmjit::CodeHolder& code) {
  if (const int process = getpid(); process != process_) {
    by_process_.push_back(std::make_unique<asmjit::JitRuntime>());
    process_ = process;
  }
  void* address = nullptr;
  check(by_process_.back()->add(&address, &code), "the system gives no memory for machine code");
  return address;
}

void Backend::attach(asmjit::Arch architecture, asmjit::BaseEmitter& emitter) {
  error_ = code_.init(asmjit::Environment(architecture));
  code_.setErrorHandler(this);
  code_.attach(&emitter);
  emitter_ = &emitter;
}

Label Backend::failure() {
  if (!failure_) failure_ = new_label();
  return *failure_;
}

Routine Backend::finish() {
  if (failure_) {
    bind(*failure_);
    write_failure();
  }
  check(error_, "its machine code cannot be assembled");
  return memory_.add(code_);
}

void Backend::handleError(asmjit::Error error, const char* /*message*/, asmjit::BaseEmitter* /*origin*/) {
  error_ = error;
}

}  // namespace taemu::jit
