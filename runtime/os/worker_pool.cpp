#include "runtime/os/worker_pool.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <csignal>
#include <cstring>
#include <fcntl.h>
#include <list>
#include <poll.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <system_error>
#include <unistd.h>

#include <fmt/format.h>

#include "model/network/errors.hpp"
#include "runtime/os/program.hpp"

namespace taemu::os {
namespace {

constexpr std::int64_t no_run = std::numeric_limits<std::int64_t>::max();

[[noreturn]] void fail(const char* what) { throw std::system_error(errno, std::generic_category(), what); }

/// The memory that all workers share.
struct RunQueue {
  std::atomic<std::int64_t> next;
  /// Runs from this one on are to stop. It is read in every tick, so it has a cache line of its own.
  alignas(128) std::atomic<std::int64_t> cutoff = no_run;
};
static_assert(std::atomic<std::int64_t>::is_always_lock_free);

class SharedRunQueue {
 public:
  explicit SharedRunQueue(std::int64_t first) {
    void* memory = mmap(nullptr, sizeof(RunQueue), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED) fail("cannot share memory with workers");
    queue_ = new (memory) RunQueue{first};
  }
  SharedRunQueue(const SharedRunQueue&) = delete;
  SharedRunQueue& operator=(const SharedRunQueue&) = delete;
  ~SharedRunQueue() { munmap(queue_, sizeof(RunQueue)); }

  RunQueue* operator->() const { return queue_; }

 private:
  RunQueue* queue_;
};

/// The header of the one message that a worker sends.
struct Header {
  enum class Kind : std::int64_t { done, stopped, refused, broke };

  Kind kind = Kind::done;
  std::int64_t run = 0;  // the run that was refused
  std::size_t length = 0;
  alignas(std::int64_t) Origin origin;
};

struct Message {
  Header header;
  std::string text;
};

/// Does a worker's runs, and gives the message that it sends back.
Message serve(const Task& task, const SharedRunQueue& queue) {
  Header header;
  const std::function<bool()> is_cancelled = [&] {
    if (task.should_stop()) header.kind = Header::Kind::stopped;
    return header.kind == Header::Kind::stopped ||
           header.run >= queue->cutoff.load(std::memory_order_relaxed);
  };
  try {
    for (std::int64_t made = 0; made < task.runs_per_worker; ++made) {
      header.run = queue->next++;
      if (header.run >= task.end || is_cancelled()) break;
      task.work(header.run, is_cancelled);
    }
    return {header, task.results()};
  } catch (const ModelError& problem) {
    return {{.kind = Header::Kind::refused, .run = header.run, .origin = problem.origin}, problem.what()};
  } catch (const std::exception& problem) {
    return {{.kind = Header::Kind::broke}, breakage_text(problem)};
  }
}

bool send(int pipe, const void* data, std::size_t size) {
  for (std::string_view rest(static_cast<const char*>(data), size); !rest.empty();) {
    const ssize_t count = write(pipe, rest.data(), rest.size());
    if (count < 0 && errno != EINTR) return false;
    if (count > 0) rest.remove_prefix(count);
  }
  return true;
}

/// The main function of a forked worker. It must neither return nor unwind: the destructors up the stack
/// would remove the parent's files.
[[noreturn]] void become_worker(const Task& task, const SharedRunQueue& queue, pid_t parent,
                                int pipe) noexcept {
  if (prctl(PR_SET_PDEATHSIG, SIGKILL) != 0 || getppid() != parent) _exit(EXIT_FAILURE);
  Message message = serve(task, queue);
  message.header.length = message.text.size();
  const bool sent =
      send(pipe, &message.header, sizeof(Header)) && send(pipe, message.text.data(), message.text.size());
  _exit(sent ? EXIT_SUCCESS : EXIT_FAILURE);
}

class Worker {
 public:
  Worker(const Task& task, const SharedRunQueue& queue) {
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC) != 0) fail("cannot start a worker");
    const pid_t parent = getpid();
    process_ = fork();
    if (process_ == 0) become_worker(task, queue, parent, ends[1]);
    pipe_ = ends[0];
    close(ends[1]);
    if (process_ > 0) return;
    close(pipe_);
    fail("cannot start a worker");
  }
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;
  ~Worker() {
    close(pipe_);
    if (process_ == 0) return;
    kill(process_, SIGKILL);
    reap(process_);
  }

  int pipe() const { return pipe_; }

  /// Reads what is waiting, and gives the message once the worker has ended.
  std::optional<Message> receive() {
    std::array<char, 1 << 16> block{};
    const ssize_t count = read(pipe_, block.data(), block.size());
    if (count < 0 && errno != EINTR) fail("cannot hear a worker");
    if (count > 0) received_.append(block.data(), count);
    Header header;
    if (received_.size() >= sizeof header) std::memcpy(&header, received_.data(), sizeof header);
    // The pipe may stay open for longer, in a process that the worker started.
    const bool whole = received_.size() == sizeof header + header.length;
    if (count != 0 && !whole) return std::nullopt;

    const ProgramResult end = reap(std::exchange(process_, 0));
    if (!whole)
      throw ToolFailure(fmt::format("error: a worker {} before it gave its results", ending_text(end)));
    return Message{header, received_.substr(sizeof header)};
  }

 private:
  pid_t process_ = 0;
  int pipe_ = -1;
  std::string received_;
};

class WorkerPool {
 public:
  WorkerPool(const Task& task, const PoolOptions& pool)
      : task_(task), pool_(pool), jobs_(pool.jobs ? *pool.jobs : usable_cores()), queue_(task.first) {}

  void run() {
    for (start_workers(); !workers_.empty(); start_workers()) {
      listen();
      const std::int64_t done = std::min(queue_->next.load(), task_.end) - task_.first - std::ssize(workers_);
      if (pool_.on_progress)
        pool_.on_progress(task_.title, std::max<std::int64_t>(done, 0), task_.end - task_.first);
    }
    if (refusal_) throw Refusal(refusal_->text, refusal_->header.origin);
  }

 private:
  void start_workers() {
    // A signal may have reached this process alone.
    if (task_.should_stop()) queue_->cutoff = 0;
    const std::int64_t left = std::min(task_.end, queue_->cutoff.load()) - queue_->next;
    for (std::int64_t wanted = std::min(jobs_ - std::ssize(workers_), left); wanted > 0; --wanted)
      workers_.emplace_back(task_, queue_);
  }

  void listen() {
    constexpr int wait_ms = 50;
    std::vector<pollfd> pipes;
    for (const Worker& worker : workers_) pipes.push_back({worker.pipe(), POLLIN, 0});
    if (poll(pipes.data(), pipes.size(), wait_ms) < 0 && errno != EINTR) fail("cannot wait for the workers");
    auto worker = workers_.begin();
    for (const pollfd& pipe : pipes) {
      const std::optional<Message> message = pipe.revents == 0 ? std::nullopt : worker->receive();
      worker = message ? workers_.erase(worker) : std::next(worker);
      if (message) take(*message);
    }
  }

  void take(const Message& message) {
    const Header& header = message.header;
    if (header.kind == Header::Kind::broke) throw ToolFailure(message.text);
    if (header.kind == Header::Kind::stopped && !task_.should_stop())
      throw ToolFailure("error: a worker was stopped by a signal that taemu itself did not get");
    if (header.kind != Header::Kind::refused) return task_.collect(message.text);
    // The lower runs go on, so that timing does not decide which refusal is reported.
    if (refusal_ && refusal_->header.run < header.run) return;
    refusal_ = message;
    queue_->cutoff = std::min(queue_->cutoff.load(), header.run);
  }

  const Task& task_;
  const PoolOptions& pool_;
  std::int64_t jobs_;
  SharedRunQueue queue_;
  std::list<Worker> workers_;
  std::optional<Message> refusal_;
};

}  // namespace

void run_in_pool(const Task& task, const PoolOptions& pool) {
  if (!pool.is_serial) return WorkerPool(task, pool).run();
  for (std::int64_t run = task.first; run < task.end && !task.should_stop(); ++run) {
    if (pool.on_progress) pool.on_progress(task.title, run - task.first, task.end - task.first);
    task.work(run, task.should_stop);
  }
  task.collect(task.results());
}

std::int64_t usable_cores() {
  cpu_set_t cores;
  if (sched_getaffinity(0, sizeof cores, &cores) != 0) fail("cannot count the cores; give --jobs");
  return CPU_COUNT(&cores);
}

}  // namespace taemu::os
