#pragma once

#include <algorithm>
#include <bit>
#include <vector>

#include "model/network/time.hpp"

namespace taemu {

/// A priority queue with one alarm for each of a fixed number of sleepers. Setting an alarm replaces the old
/// one, so the size never grows.
class AlarmQueue {
 public:
  explicit AlarmQueue(std::size_t sleepers) : leaves_(std::bit_ceil(sleepers)), nodes_(2 * leaves_) {}

  void set(std::size_t sleeper, Tick alarm) {
    Node* const nodes = nodes_.data();
    std::size_t node = leaves_ + sleeper;
    if (nodes[node].alarm == alarm) return;
    // Which sibling is earlier cannot be predicted, so masks take the place of a branch.
    for (; node > 1; node /= 2) {
      nodes[node] = {alarm, sleeper};
      const Node other = nodes[node ^ 1U];
      const std::int64_t is_earlier = -static_cast<std::int64_t>(other.alarm < alarm);
      alarm.count ^= (alarm.count ^ other.alarm.count) & is_earlier;
      sleeper ^= (sleeper ^ other.sleeper) & static_cast<std::size_t>(is_earlier);
    }
    nodes[1] = {alarm, sleeper};
  }

  Tick next() const { return nodes_[1].alarm; }

  /// Clears the earliest alarm, and gives its sleeper.
  std::size_t pop() {
    const std::size_t sleeper = nodes_[1].sleeper;
    set(sleeper, Tick::never());
    return sleeper;
  }

 private:
  struct Node {
    Tick alarm = Tick::never();
    std::size_t sleeper = 0;
  };

  std::size_t leaves_;
  std::vector<Node> nodes_;  // a binary tree from index 1; each node is the earlier of its children
};

}  // namespace taemu
