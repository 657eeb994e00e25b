#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "model/semantics/dependencies.hpp"
#include "model/semantics/request_table.hpp"

namespace taemu {

/// Ways to choose the listeners' edges that one broadcast may try. Past this the model is refused.
constexpr std::int64_t max_broadcast_choices = 100'000;

/// Up to this many are all tried, since one that cannot be evaluated counts even where others are blocked.
constexpr std::size_t all_tried_choices = 1024;

/// Of the ways that are allowed, so many are looked at for an error that the tester passes over.
constexpr int audited_choices = 64;

/// Steps through the transitions that one internal or sending request can lead, judged by guards alone:
/// by listener in system-line order, then by the listener's edge.
class Pairings {
 public:
  /// Says at which of `count` requests a choice starts; it then wraps round. `listener` is none for the
  /// choice among all listeners of a binary channel.
  using Rotation = std::function<std::size_t(ProcessId listener, std::size_t count)>;

  Pairings(const Dependencies& dependencies, const RequestTable& table);

  /// These give false when there is no such transition.
  bool start(const Request& own, const Rotation& rotation = {});
  bool next();
  /// Skips those that move the same processes.
  bool next_with_others() { return !broadcast_ && next(); }
  /// Among very many, skips those that this process's invariant is sure to block as well.
  bool next_after_block(ProcessId blocker);

  const Transition& transition() const { return transition_; }
  /// True for a broadcast in which some listener has a choice of edges.
  bool has_other_choices() const { return broadcast_ && options_.size() > choices_.size(); }
  /// True if one of its requests is broken.
  bool broken() const { return broken_; }
  /// True if one of its requests is expiring; for a broadcast, one of any listener's.
  bool may_expire() const;

 private:
  /// One listener of a broadcast, whose edge is chosen among `count` requests in `options_`.
  struct Choice {
    std::size_t first = 0;
    std::size_t count = 0;
    std::size_t taken = 0;
  };

  /// The listeners of a binary channel. They are not copied, since thousands of senders may share thousands.
  struct Partners {
    std::span<const Request> before;  // those of processes before the owner
    std::span<const Request> after;
    std::size_t start = 0;
    std::size_t taken = 0;

    std::size_t count() const { return before.size() + after.size(); }
    const Request& current() const {
      const std::size_t i = (start + taken) % count();
      return i < before.size() ? before[i] : after[i - before.size()];
    }
  };

  void add_choices(std::span<const Request> listeners, const Rotation& rotation);
  void join(const Request& listener);
  bool build();
  ProcessId process_of(const Request& request) const { return network_.edges[request.edge].process; }

  const Dependencies& dependencies_;
  const Network& network_;
  const RequestTable& table_;
  Request own_;
  bool broadcast_ = false;
  bool has_many_choices_ = false;
  Partners partners_;
  std::vector<Request> options_;
  std::vector<Choice> choices_;
  std::int64_t tried_ = 0;
  Transition transition_;
  bool broken_ = false;
};

}  // namespace taemu
