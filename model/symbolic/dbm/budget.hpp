#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <limits>
#include <stdexcept>

namespace taemu::symbolic {

/// The resource limits of the model checker.
struct Limits {
  static constexpr std::int64_t none = std::numeric_limits<std::int64_t>::max() / 2;

  // The most states and bytes that one exploration may hold.
  std::int64_t states = none;
  std::int64_t bytes = none;
  /// The most work for all explorations together. A unit takes about a nanosecond, but the count is the same
  /// on every machine.
  std::int64_t work = none;
  /// After this many nodes, a search that finds many zones for each state tries their convex hulls.
  std::int64_t nodes_before_hulls = 10'000;
  /// How many threads a search may use. No result depends on it, and no count.
  std::int64_t jobs = 1;
  /// After this many nodes, a search shares its work with those threads.
  std::int64_t nodes_before_threads = 500;
  /// False to search without symmetry reduction.
  bool symmetry = true;
  /// Polled every few milliseconds with the number of stored states. It gives true to stop the search.
  std::function<bool(std::int64_t states)> should_stop;
};

/// Thrown when a search reaches a limit. `what()` names the limit.
class LimitReached : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Counts what the searches use, and throws LimitReached at a limit.
class Budget {
 public:
  /// What a step has used: its work, and the most that it borrowed.
  struct Usage {
    std::int64_t work = 0;
    std::int64_t borrowed = 0;
  };

  explicit Budget(Limits limits) : limits_(std::move(limits)), work_limit_(limits_.work) {}

  /// Counts work. Call it before the work, so that a step which is too large is never begun.
  void spend(std::int64_t work) {
    if ((usage_.work += work) > next_check_) check();
  }
  void hold_bytes(std::int64_t bytes);
  /// Checks that this much temporary memory fits the limit, without counting it.
  void borrow_bytes(std::int64_t bytes) {
    usage_.borrowed = std::max(usage_.borrowed, bytes);
    if (bytes_ + bytes > limits_.bytes) refuse_bytes();
  }
  void hold_states(std::int64_t states);

  /// Resets the counts of states and bytes for a new exploration.
  void restart() { states_ = bytes_ = 0; }
  /// Allows only this much more work, within the overall limit.
  void allow_only(std::int64_t work);

  /// Starts again from no work, for a budget that meters single steps which another one pays for.
  void forget_usage() {
    usage_ = {};
    next_check_ = 0;
  }
  Usage usage() const { return usage_; }
  /// True if a step with this usage would stay within the limits.
  bool affords(Usage usage) const {
    return usage_.work + usage.work <= work_limit_ && bytes_ + usage.borrowed <= limits_.bytes;
  }

  const Limits& limits() const { return limits_; }
  std::int64_t states() const { return states_; }
  std::int64_t bytes() const { return bytes_; }
  std::int64_t work() const { return usage_.work; }

 private:
  void check();
  [[noreturn]] void refuse_bytes() const;

  Limits limits_;
  std::int64_t work_limit_;
  Usage usage_;
  std::int64_t next_check_ = 0;
  std::int64_t states_ = 0;
  std::int64_t bytes_ = 0;
};

}  // namespace taemu::symbolic
