#include "runtime/engines/emulator.hpp"

#include "model/tester/plan.hpp"

namespace taemu {

struct Emulator::Parts {
  Plan plan;
};

Emulator::Emulator(const Network& network, Settings settings, std::vector<Query> queries, Engine engine,
                   Compile /*compile*/)
    : queries_(std::move(queries)), engine_(engine), parts_(new Parts{{network, std::move(settings)}}) {}

Emulator::~Emulator() = default;

const Plan& Emulator::plan() const { return parts_->plan; }

RunResult Emulator::run(const RunOptions& options) { return run_systemc(plan(), queries_, options); }

std::int64_t Emulator::find_divider(const RunOptions& options) {
  return taemu::find_divider(plan(), options);
}

std::string Emulator::note() const { return {}; }

}  // namespace taemu
