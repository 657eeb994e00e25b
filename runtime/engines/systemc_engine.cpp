#include <memory>
#include <optional>

#include "model/systemc/tracer.hpp"
#include "runtime/engines/recorder.hpp"
#include "runtime/engines/run.hpp"

// The SystemC library's own main() refers to this. taemu has another main(), so it is never called.
extern "C" __attribute__((weak)) int sc_main(int /*argc*/, char** /*argv*/) { return EXIT_FAILURE; }

namespace taemu {
namespace {

/// A simulation context elaborates only once, so each run gets a new one.
class FreshKernel {
 public:
  FreshKernel() : context_(std::make_unique<sc_core::sc_simcontext>()) {}
  FreshKernel(const FreshKernel&) = delete;
  FreshKernel& operator=(const FreshKernel&) = delete;
  ~FreshKernel() {
    context_.reset();
    sc_core::sc_curr_simcontext = outer_;
  }

 private:
  std::unique_ptr<sc_core::sc_simcontext> context_;
  sc_core::sc_simcontext* outer_ = std::exchange(sc_core::sc_curr_simcontext, context_.get());
};

}  // namespace

RunResult run_systemc(const Network& network, const Settings& settings, std::span<const Query> queries,
                      const RunOptions& options) {
  const Plan plan(network, settings);
  Interpreter interpreter(plan.dependencies, settings.resolution);
  Recorder recorder(plan, interpreter, queries, options);

  const FreshKernel kernel;
  // Kernel time counts half cycles, which is exact at any frequency. The trace turns it into real time.
  BaseClock clock(sc_core::sc_time::from_value(2), options.every_cycle);
  Tester tester("tester", clock, {plan, queries, options.divider, options.seed}, interpreter, recorder);
  std::optional<Tracer> tracer;
  if (options.probe != nullptr) {
    tracer.emplace("tracer", clock, plan, tester, *options.probe, options.divider, options.probe_from,
                   options.probe_to);
  }
  sc_core::sc_start();
  clock.rethrow();

  RunResult result = recorder.finish();
  if (options.probe != nullptr) {
    options.probe->end(
        std::min(recorder.end(), Cycle{std::min(options.probe_to.count, result.ticks) * options.divider}));
  }
  return result;
}

}  // namespace taemu
