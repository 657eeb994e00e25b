#include "runtime/campaign/seeds.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "model/network/errors.hpp"
#include "model/tester/plan.hpp"
#include "runtime/output/json/tally_codec.hpp"
#include "runtime/results/tally_builder.hpp"

namespace taemu::campaign {
namespace {

/// A task that calls `work` with the options of each run. The options must outlive it.
os::Task seeded_task(const engines::RunOptions& options,
                     const std::function<void(std::int64_t run, const engines::RunOptions&)>& work) {
  os::Task task;
  if (options.should_stop) task.should_stop = [&options] { return options.should_stop({}); };
  task.work = [&options, work, seeded = options](std::int64_t run,
                                                 const std::function<bool()>& is_cancelled) mutable {
    seeded.seed = options.seed + static_cast<std::uint64_t>(run);
    seeded.should_stop = [&is_cancelled](Tick /*now*/) { return is_cancelled(); };
    try {
      work(run, seeded);
    } catch (const ModelError& problem) {
      throw Refusal(fmt::format("with seed {}, {}", seeded.seed, problem.what()), problem.origin);
    }
  };
  return task;
}

}  // namespace

SeedResults run_seeds(engines::Emulator& emulator, const RunManifest& manifest,
                      const engines::RunOptions& options, Shard shard, const os::PoolOptions& pool) {
  const Plan& plan = emulator.plan();
  const TallyBuilder tally_builder(plan.model, plan.settings, manifest);
  Tally own = empty_tally(manifest);  // each worker fills its copy
  SeedResults all{own};
  os::Task task = seeded_task(options, [&](std::int64_t run, const engines::RunOptions& seeded) {
    tally_builder.add(own, run, emulator.run(seeded));
  });
  task.title = "running";
  task.first = shard.first(manifest.setup.runs);
  task.end = shard.end(manifest.setup.runs);
  if (emulator.engine() == Engine::systemc) {
    // That engine never frees a large tester, so its workers must be replaced often.
    constexpr std::int64_t max_modules = 4000;
    task.runs_per_worker =
        1 + max_modules / (1 + std::ssize(plan.network.processes) + std::ssize(manifest.requirements));
  }
  task.results = [&] { return emulator.note() + '\0' + output::pack(own); };
  task.collect = [&](const std::string& bytes) {
    const std::size_t end = bytes.find('\0');
    if (end > 0) all.engine_note = bytes.substr(0, end);
    all.tally.merge(output::unpack(bytes.substr(end + 1)));
  };
  os::run_in_pool(task, pool);
  return all;
}

std::int64_t find_common_divider(engines::Emulator& emulator, const engines::RunOptions& options,
                                 std::int64_t runs, const os::PoolOptions& pool) {
  if (runs == 1) return emulator.find_divider(options);
  std::int64_t largest = 2 * emulator.plan().timers.round_length();
  os::Task task = seeded_task(options, [&](std::int64_t /*run*/, const engines::RunOptions& seeded) {
    largest = std::max(largest, emulator.find_divider(seeded));
  });
  task.title = "finding the divider";
  task.end = runs;
  task.results = [&] { return std::to_string(largest); };
  task.collect = [&](const std::string& found) {
    largest = std::max<std::int64_t>(largest, std::stoll(found));
  };
  os::run_in_pool(task, pool);
  return largest;
}

}  // namespace taemu::campaign
