#pragma once

#include <limits>
#include <memory>

#include "model/jit/assembler.hpp"

namespace taemu::jit {

enum class Architecture : std::uint8_t { x86_64, aarch64 };

/// That of this machine. Throws CompileFailure if there is no back end for it.
Architecture host_architecture();

class CodeMemory;

/// Owns routines, and runs them. A forked process can run those that it inherits, and add its own.
class Runtime {
 public:
  /// What `run` gives for a routine that failed.
  static constexpr std::int64_t failed = std::numeric_limits<std::int64_t>::min();

  /// The function through which C++ calls a routine.
  using Entry = std::int64_t (*)(Context& context, Routine routine, std::int64_t argument);

  /// Throws CompileFailure if the system gives no executable memory.
  explicit Runtime(Architecture architecture = host_architecture());
  ~Runtime();

  /// Starts a routine. Several may be under way at once.
  std::unique_ptr<Assembler> new_assembler();

  /// Calls a routine. It may be used from within a HostFunction.
  std::int64_t run(Context& context, Routine routine, std::int64_t argument = 0) const {
    return entry_(context, routine, argument);
  }
  Entry entry() const { return entry_; }

 private:
  Architecture architecture_;
  std::unique_ptr<CodeMemory> memory_;
  Entry entry_ = nullptr;
};

}  // namespace taemu::jit
