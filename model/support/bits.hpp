#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>

#include "model/support/ids.hpp"

// Sets of ids as words. Word n holds the ids from 64 * n on, with the first in its lowest bit.

namespace taemu {

using Bits = std::uint64_t;
constexpr std::int32_t word_bits = 64;

constexpr std::size_t words_for(std::size_t ids) { return (ids + word_bits - 1) / word_bits; }
/// `word_of` gives the word that holds an id, and `bit_of` its bit there.
template <class Tag>
constexpr std::size_t word_of(Id<Tag> id) {
  return static_cast<std::uint32_t>(id.index) / word_bits;
}
template <class Tag>
constexpr Bits bit_of(Id<Tag> id) {
  return Bits{1} << (static_cast<std::uint32_t>(id.index) % word_bits);
}

/// The ids in one word, in ascending order. It is its own iterator.
template <class Key>
struct Members {
  std::int32_t first = 0;
  Bits rest = 0;

  Members begin() const { return *this; }
  std::nullptr_t end() const { return nullptr; }
  Key operator*() const { return Key(first + std::countr_zero(rest)); }
  void operator++() { rest &= rest - 1; }
  bool operator==(std::nullptr_t) const { return rest == 0; }
};

template <class Key>
Members<Key> members_of(std::size_t word, Bits bits) {
  return {static_cast<std::int32_t>(word) * word_bits, bits};
}

}  // namespace taemu
