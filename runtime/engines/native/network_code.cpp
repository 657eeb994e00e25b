#include "runtime/engines/native/network_code.hpp"

#include <algorithm>
#include <utility>

#include "runtime/engines/native/codegen/stage_writer.hpp"

namespace taemu::engines {

bool NetworkCode::serve(jit::Context& context, const auto& work) noexcept {
  // The context is the first member of the header.
  NetworkCode& self = *static_cast<NetworkCode*>(reinterpret_cast<MachineMemory::Header&>(context).host);
  try {
    work(self);
    return true;
  } catch (...) {
    self.thrown_ = std::current_exception();
    return false;
  }
}

template <jit::Routine LocationCode::* routine, auto write>
jit::Routine NetworkCode::write_stub(std::int32_t offset) {
  const jit::HostFunction compile_location = [](jit::Context& context, std::int64_t position) noexcept {
    return serve(context, [&](NetworkCode& self) {
      CodeTarget& target = *self.target_;
      const std::pair<ProcessId, LocationId> where = target.memory.location_at(position);
      target.memory.code_of(where.first, where.second).*routine =
          self.or_deoptimise([&] { return write(target, where.first, where.second); });
    });
  };
  const std::unique_ptr<jit::Assembler> out = expressions_.runtime().new_assembler();
  out->call(compile_location, StageWriter::position);
  out->jump(jit::Memory{jit::context_register, offset, StageWriter::position});
  return out->finish();
}

NetworkCode::NetworkCode(const CodePlan& code_plan, MachineMemory& memory)
    : expressions_(*code_plan.plan.dependencies.code),
      enter_(expressions_.runtime().entry()),
      context_(memory.header->context.jit),
      takes_(code_plan.network.edges.size()) {
  memory.header->host = this;
  expressions_.attach(memory.header->context);
  const jit::HostFunction report_step = [](jit::Context& context, std::int64_t /*argument*/) noexcept {
    return serve(context,
                 [](NetworkCode& self) { self.on_watched_step(self.target_->memory.header->step_start); });
  };
  const CompilationUnit unit{.network = code_plan.network,
                             .runtime = expressions_.runtime(),
                             .cells = memory.at(memory.cells.data()),
                             .instants_per_unit = memory.header->context.instants_per_unit,
                             .stable_until = alarm_register,
                             .clocks_may_stop = code_plan.plan.dependencies.has_stopwatches};
  target_ = std::make_unique<CodeTarget>(CodeTarget{code_plan, memory, unit, report_step});

  const LocationCode stubs{write_stub<&LocationCode::request, write_request>(offsetof(LocationCode, request)),
                           write_stub<&LocationCode::grant, write_grant>(offsetof(LocationCode, grant))};
  std::fill(memory.code.begin(), memory.code.end(), stubs);
  for (std::size_t word = 0; word < memory.processes.size(); ++word)
    entries_.push_back({write_request_entry(*target_, word), write_grant_entry(*target_, word)});
}

NetworkCode::~NetworkCode() = default;

void NetworkCode::fail() {
  if (thrown_) std::rethrow_exception(std::exchange(thrown_, nullptr));
  throw Deoptimise();
}

jit::Routine NetworkCode::compile(EdgeId edge) {
  return takes_[edge] = or_deoptimise([&] { return write_take(*target_, edge); });
}

jit::Routine NetworkCode::compile(ExprId expression) {
  return or_deoptimise([&] { return expressions_.routine(expression); });
}

jit::Routine NetworkCode::or_deoptimise(const std::function<jit::Routine()>& write) {
  try {
    return write();
  } catch (const jit::CompileFailure& cause) {
    obstacle_ = cause.what();
    throw Deoptimise();
  }
}

}  // namespace taemu::engines
