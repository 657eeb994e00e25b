#pragma once

#include <cstdint>
#include <functional>
#include <limits>
#include <optional>
#include <string>
#include <string_view>

// A pool of forked copies of this process. Threads would not do: SystemC has global state.

namespace taemu::os {

constexpr std::int64_t max_jobs = 1000;

/// How many cores this process may use.
std::int64_t usable_cores();

struct PoolOptions {
  std::optional<std::int64_t> jobs;  // by default, one for each core that this process may use
  /// Reports the progress, several times a second.
  std::function<void(std::string_view title, std::int64_t done, std::int64_t total)> on_progress;
  bool is_serial = false;  // the runs share something, such as a board, so this process does them one by one
};

/// Numbered runs that do not depend on each other.
struct Task {
  std::string_view title;
  // The runs from `first` up to, but without, `end`.
  std::int64_t first = 0;
  std::int64_t end = 0;
  /// After this many runs, a fresh worker takes over.
  std::int64_t runs_per_worker = std::numeric_limits<std::int64_t>::max();
  /// Returns true to end the task early. It is polled in this process and in the workers.
  std::function<bool()> should_stop = [] { return false; };

  // These two are called in a worker, so what they change stays there.
  /// Does one run. It should end early once `is_cancelled` gives true.
  std::function<void(std::int64_t run, const std::function<bool()>& is_cancelled)> work;
  /// Gives the worker's results when it has done its last run.
  std::function<std::string()> results;

  /// Called in this process, with the results of each worker.
  std::function<void(const std::string&)> collect;
};

/// Does each run once, unless `should_stop` ends the task early. No worker outlives the call, or this
/// process. Throws the Refusal of the lowest run that has one, and ToolFailure if a worker breaks or dies.
void run_in_pool(const Task& task, const PoolOptions& pool);

}  // namespace taemu::os
