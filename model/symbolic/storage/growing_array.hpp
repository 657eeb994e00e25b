#pragma once

#include <cstddef>
#include <vector>

namespace taemu::symbolic {

/// An array that grows by blocks, so that it never needs room for a second copy of itself. Unlike those of a
/// deque, the blocks are few enough for their table to stay in the cache.
template <class Item>
class GrowingArray {
 public:
  std::size_t size() const { return size_; }
  Item& operator[](std::size_t position) { return blocks_[position / block_size][position % block_size]; }
  const Item& operator[](std::size_t position) const {
    return blocks_[position / block_size][position % block_size];
  }

  void push_back(const Item& item) {
    if (size_ % block_size == 0) blocks_.emplace_back().reserve(block_size);
    blocks_.back().push_back(item);
    ++size_;
  }

 private:
  static constexpr std::size_t block_size = 4096;

  std::vector<std::vector<Item>> blocks_;
  std::size_t size_ = 0;
};

}  // namespace taemu::symbolic
