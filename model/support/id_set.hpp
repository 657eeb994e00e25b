#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <vector>

#include "model/support/bits.hpp"
#include "model/support/ids.hpp"

namespace taemu {

/// A set of ids, stored as a bitset. It iterates in ascending order.
template <class Key>
class IdSet {
 public:
  IdSet() = default;
  explicit IdSet(std::size_t capacity) : words_(words_for(capacity)) {}

  static IdSet of_all(IdRange<Key> ids) {
    IdSet set(ids.last.index);
    for (const Key id : ids) set.insert(id);
    return set;
  }

  bool contains(Key id) const { return (words_[word_of(id)] & bit_of(id)) != 0; }
  bool empty() const { return size_ == 0; }
  void insert(Key id) { assign(id, true); }
  void assign(Key id, bool member) {
    if (contains(id) == member) return;
    words_[word_of(id)] ^= bit_of(id);
    size_ += member ? 1 : -1;
  }
  void clear() {
    if (size_ > 0) std::fill(words_.begin(), words_.end(), 0);
    size_ = 0;
  }

  Bits word(std::size_t position) const { return words_[position]; }
  void set_word(std::size_t position, Bits members) {
    size_ += std::popcount(members) - std::popcount(words_[position]);
    words_[position] = members;
  }

  class Iterator {
   public:
    explicit Iterator(const std::vector<Bits>& words) : words_(words) { settle(); }
    Key operator*() const {
      return Key(static_cast<std::int64_t>((next_ - 1) * word_bits + std::countr_zero(rest_)));
    }
    void operator++() {
      rest_ &= rest_ - 1;
      settle();
    }
    bool operator==(std::nullptr_t) const { return rest_ == 0; }

   private:
    void settle() {
      while (rest_ == 0 && next_ < words_.size()) rest_ = words_[next_++];
    }

    const std::vector<Bits>& words_;
    std::size_t next_ = 0;
    Bits rest_ = 0;
  };
  Iterator begin() const { return Iterator(words_); }
  std::nullptr_t end() const { return nullptr; }

 private:
  std::vector<Bits> words_;
  std::int32_t size_ = 0;
};

}  // namespace taemu
