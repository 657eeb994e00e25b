#include "runtime/engines/native/jit.hpp"

#include "runtime/engines/native/kernel.hpp"

namespace taemu::engines {
namespace {

// A unit of work takes the interpreter about a third of a microsecond. The analysis of the network takes
// longer the more edges there are, and a run must have outlasted that.
constexpr std::int64_t least_work = 2000;
constexpr std::int64_t work_per_edge = 10;

}  // namespace

struct Jit::Parts {
  Parts(const Plan& plan, std::span<const Query> queries) : code_plan(plan, queries) {}

  CodePlan code_plan;
  Kernel kernel{code_plan};
};

Jit::Jit(const Plan& plan, std::span<const Query> queries, Compile compile)
    : plan_(plan),
      queries_(queries),
      compile_(compile),
      work_left_(compile == Compile::first ? 0
                                           : least_work + work_per_edge * std::ssize(plan.network.edges)) {
  using enum CompiledExpressions::When;
  if (compile != Compile::automatic)
    plan.dependencies.code->compile_when(compile == Compile::first ? after_one_use : never);
}

Jit::~Jit() = default;

Kernel* Jit::kernel_after(std::int64_t work) {
  if (compile_ == Compile::never || !obstacle().empty() || (work_left_ -= work) > 0) return nullptr;
  try {
    if (!parts_) parts_ = std::make_unique<Parts>(plan_, queries_);
    return &parts_->kernel;
  } catch (const jit::CompileFailure& cause) {
    obstacle_ = cause.what();
    return nullptr;
  }
}

const std::string& Jit::obstacle() const { return parts_ ? parts_->kernel.obstacle() : obstacle_; }

}  // namespace taemu::engines
