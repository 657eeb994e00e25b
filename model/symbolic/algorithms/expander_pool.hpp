#pragma once

#include <atomic>
#include <condition_variable>
#include <deque>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <thread>
#include <vector>

#include "model/symbolic/algorithms/expander.hpp"

namespace taemu::symbolic {

/// Threads that expand the waiting nodes of a breadth-first search before it comes to them.
///
/// The search takes a result if it is ready, and otherwise expands the node itself. Both ways give the same,
/// so the threads change nothing but the time, and the search never waits for one. They take the nodes that
/// are furthest ahead, and sleep when there are none. They end with the pool.
class ExpanderPool {
 public:
  /// An expansion, and what the search's budget must pay for it.
  struct Result {
    Expansion expansion;
    Budget::Usage usage;
  };

  /// A callback that gives the node at a position; none if it has been dropped. Its zone must outlive the
  /// pool.
  using SourceAt = std::function<std::optional<Expander::Source>(std::int32_t position)>;

  /// `setup` must outlive the pool. Threads are started as they are needed, up to `max_threads`.
  ExpanderPool(const Expander::Setup& setup, AssumedBounds assumed_bounds, std::int64_t max_threads,
               SourceAt source_at);

  /// Goes on to the node at `position`, and gives its result if that is ready. It lasts until the next call.
  /// The nodes before `end` are waiting, and one takes about `work_per_node`.
  const Result* advance_to(std::int32_t position, std::int32_t end, std::int64_t work_per_node);

 private:
  /// Consecutive nodes, for one thread.
  struct Batch {
    std::int32_t first = 0;
    std::vector<std::optional<Expander::Source>> sources;
    std::pmr::monotonic_buffer_resource memory{1 << 16};
    std::vector<std::optional<Result>> results;      // none if the search must expand the node itself
    alignas(64) std::atomic<std::size_t> ready = 0;  // how many of those
    alignas(64) std::atomic<bool> is_overtaken = false;

    std::int32_t end() const { return first + static_cast<std::int32_t>(sources.size()); }
  };

  /// The most batches that may be ahead of the search.
  std::int64_t window() const { return 4 * (std::ssize(threads_) + 1); }
  void add_batch(std::int32_t first, std::int32_t size);
  /// Takes a batch back from the threads, so that the search expands the rest of it.
  void overtake(Batch& batch);
  void add_thread();
  /// The body of a thread.
  void serve(const std::stop_token& stop);
  /// Waits for a batch. Null if the thread is to end.
  std::shared_ptr<Batch> claim(const std::stop_token& stop);

  const Expander::Setup& setup_;
  const AssumedBounds assumed_bounds_;
  std::int64_t max_threads_;
  SourceAt source_at_;
  std::deque<std::shared_ptr<Batch>> batches_;  // those that the search has not left behind, in order

  std::atomic<std::int64_t> started_ = 0;  // the threads that are ready for batches
  std::mutex mutex_;
  std::condition_variable_any has_unclaimed_;
  std::deque<std::shared_ptr<Batch>> unclaimed_;  // in order; guarded by `mutex_`
  std::vector<std::jthread> threads_;             // last, so that they end first
};

}  // namespace taemu::symbolic
