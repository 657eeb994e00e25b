#pragma once

#include <memory>
#include <span>
#include <string>

#include "frontend/scenario/enum_names.hpp"
#include "runtime/engines/run.hpp"

namespace taemu::engines {

class Kernel;

/// The JIT: makes the kernel for a network once enough has been interpreted to make that worthwhile.
class Jit {
 public:
  /// `compile` also says when the plan's interpreters compile their expressions.
  Jit(const Plan& plan, std::span<const Query> queries, Compile compile);
  ~Jit();

  /// Returns the kernel, or null if there is none yet. `work` counts the requests and offers that the
  /// interpreter has handled since the last call.
  Kernel* kernel_after(std::int64_t work);

  /// Why the network cannot be compiled; empty while no obstacle is known.
  const std::string& obstacle() const;

 private:
  struct Parts;

  const Plan& plan_;
  std::span<const Query> queries_;
  Compile compile_;
  std::int64_t work_left_;  // until it compiles
  std::string obstacle_;
  std::unique_ptr<Parts> parts_;
};

}  // namespace taemu::engines
