#include "model/symbolic/algorithms/expander_pool.hpp"

#include <algorithm>
#include <system_error>
#include <utility>

namespace taemu::symbolic {
namespace {

// A batch must be worth waking a thread for, and its results should stay in the caches.
constexpr std::int64_t least_batch_work = 40'000;
constexpr std::int64_t most_batch_work = 200'000;

// A node that needs more is left to the search, which has the real limits and heeds an interrupt.
constexpr std::int64_t most_node_work = 50'000'000;
constexpr std::int64_t most_node_bytes = 16 << 20;

}  // namespace

ExpanderPool::ExpanderPool(const Expander::Setup& setup, AssumedBounds assumed_bounds,
                           std::int64_t max_threads, SourceAt source_at)
    : setup_(setup),
      assumed_bounds_(std::move(assumed_bounds)),
      max_threads_(max_threads),
      source_at_(std::move(source_at)) {}

const ExpanderPool::Result* ExpanderPool::advance_to(std::int32_t position, std::int32_t end,
                                                     std::int64_t work_per_node) {
  for (; !batches_.empty() && batches_.front()->end() <= position; batches_.pop_front())
    overtake(*batches_.front());

  while (std::ssize(batches_) < window()) {
    const auto size = static_cast<std::int32_t>(
        1 + std::clamp(work_per_node * (end - position) / window(), least_batch_work, most_batch_work) /
                work_per_node);
    // No thread could finish the nodes that come next in time.
    const std::int32_t first = batches_.empty() ? position + size : batches_.back()->end();
    if (size > end - first) break;
    add_batch(first, size);
  }

  if (batches_.empty() || position < batches_.front()->first) return nullptr;
  Batch& batch = *batches_.front();
  const std::size_t index = position - batch.first;
  if (index < batch.ready.load(std::memory_order_acquire))
    return batch.results[index] ? &*batch.results[index] : nullptr;
  overtake(batch);
  return nullptr;
}

void ExpanderPool::add_batch(std::int32_t first, std::int32_t size) {
  const auto batch = std::make_shared<Batch>();
  batch->first = first;
  batch->sources.reserve(size);
  for (std::int32_t position = first; position < first + size; ++position) {
    std::optional<Expander::Source>& source = batch->sources.emplace_back(source_at_(position));
    if (source) source->words = copy_into(batch->memory, source->words);
  }
  batches_.push_back(batch);
  {
    const std::scoped_lock lock(mutex_);
    unclaimed_.push_back(batch);
  }
  has_unclaimed_.notify_one();
  if (threads_.empty()) add_thread();
}

void ExpanderPool::overtake(Batch& batch) {
  if (batch.is_overtaken.exchange(true, std::memory_order_relaxed)) return;
  std::unique_lock lock(mutex_);
  if (unclaimed_.empty() || unclaimed_.front().get() != &batch) return;
  unclaimed_.pop_front();
  lock.unlock();
  // The threads do not keep up. One more may help, unless some are still starting.
  if (started_ == std::ssize(threads_)) add_thread();
}

void ExpanderPool::add_thread() {
  if (std::ssize(threads_) >= max_threads_) return;
  try {
    threads_.emplace_back([this](const std::stop_token& stop) { serve(stop); });
  } catch (const std::system_error&) {
    max_threads_ = std::ssize(threads_);
  }
}

std::shared_ptr<ExpanderPool::Batch> ExpanderPool::claim(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  has_unclaimed_.wait(lock, stop, [&] { return !unclaimed_.empty(); });
  if (stop.stop_requested()) return nullptr;
  std::shared_ptr<Batch> batch = std::move(unclaimed_.back());
  unclaimed_.pop_back();
  return batch;
}

void ExpanderPool::serve(const std::stop_token& stop) {
  try {
    AssumedBounds assumed_bounds = assumed_bounds_;
    Budget meter({.bytes = most_node_bytes, .work = most_node_work});
    Expander expander(setup_, assumed_bounds, meter);
    ++started_;
    while (const std::shared_ptr<Batch> batch = claim(stop)) {
      batch->results.resize(batch->sources.size());
      std::int64_t work = 0;
      for (std::size_t i = 0; i < batch->sources.size() && work < most_node_work; ++i) {
        if (stop.stop_requested() || batch->is_overtaken.load(std::memory_order_relaxed)) break;
        meter.forget_usage();
        try {
          if (const std::optional<Expander::Source>& source = batch->sources[i])
            batch->results[i] = Result{expander.expand(*source, batch->memory), meter.usage()};
        } catch (const std::exception&) {
          // The search meets the same when it expands the node itself, unless that is dropped first.
        }
        work += meter.work();
        batch->ready.store(i + 1, std::memory_order_release);
      }
    }
  } catch (const std::exception&) {
    // With no memory for this thread, the search does without it.
  }
}

}  // namespace taemu::symbolic
