#pragma once

#include <cstdint>
#include <vector>

#include "model/symbolic/dbm/budget.hpp"

namespace taemu::symbolic {

/// A hash index that finds the items of a table by their content. It stores only their numbers, and in the
/// bits that those leave, more of their hashes. So it seldom looks at an item that does not match.
class HashIndex {
 public:
  explicit HashIndex(Budget& budget) : budget_(budget), slots_(std::size_t{1} << bits_, vacant) {}

  /// Gives the number of the item for which `matches` holds. If there is none, it gives the next number, and
  /// the caller must add that item to its table.
  template <class Matches, class HashOf>
  std::int32_t find_or_add(std::uint64_t hash, const Matches& matches, const HashOf& hash_of) {
    if (std::int64_t{count_} * 3 >= std::ssize(slots_) * 2) grow(hash_of);
    Slot& slot = probe(hash, matches);
    if (slot == vacant) slot = tag_of(hash) | count_++;
    return static_cast<std::int32_t>(slot & number_mask());
  }

  /// Starts to fetch the memory that a search for this hash will read.
  void prefetch(std::uint64_t hash) const { __builtin_prefetch(&slots_[position_of(hash)]); }

 private:
  using Slot = std::uint32_t;
  static constexpr Slot vacant = ~Slot{0};

  static std::uint64_t spread(std::uint64_t hash) {
    constexpr std::uint64_t golden_ratio = 0x9E3779B97F4A7C15;
    return (hash ^ hash >> 29) * golden_ratio;
  }
  std::size_t position_of(std::uint64_t hash) const { return spread(hash) >> (64 - bits_); }
  Slot tag_of(std::uint64_t hash) const { return static_cast<Slot>(spread(hash) >> 32) << bits_; }
  Slot number_mask() const { return (Slot{1} << bits_) - 1; }

  template <class Matches>
  Slot& probe(std::uint64_t hash, const Matches& matches) {
    for (std::size_t position = position_of(hash);; position = (position + 1) & number_mask()) {
      Slot& slot = slots_[position];
      const Slot number = slot ^ tag_of(hash);
      if (slot == vacant || (number <= number_mask() && matches(static_cast<std::int32_t>(number))))
        return slot;
    }
  }

  template <class HashOf>
  void grow(const HashOf& hash_of) {
    if (bits_ == 31) throw LimitReached("the search has more states than it can number");
    budget_.hold_bytes(std::int64_t{sizeof(Slot)} << bits_);
    slots_ = {};
    slots_.shrink_to_fit();
    slots_.assign(std::size_t{1} << ++bits_, vacant);
    for (std::int32_t item = 0; item < count_; ++item) {
      const std::uint64_t hash = hash_of(item);
      probe(hash, [](std::int32_t /*other*/) { return false; }) = tag_of(hash) | item;
    }
  }

  Budget& budget_;
  int bits_ = 4;
  std::vector<Slot> slots_;
  std::int32_t count_ = 0;
};

}  // namespace taemu::symbolic
