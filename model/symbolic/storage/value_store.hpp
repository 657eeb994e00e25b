#pragma once

#include <span>
#include <vector>

#include "model/semantics/discrete_store.hpp"
#include "model/symbolic/storage/growing_array.hpp"
#include "model/symbolic/storage/hash_index.hpp"
#include "model/symbolic/storage/packed_state.hpp"

namespace taemu::symbolic {

/// Stores the words of packed states under a binary tree whose equal parts are shared. So a state costs
/// little more than what it changes. States are numbered from 0, as they are found.
class ValueStore final : public DiscreteStore {
 public:
  ValueStore(const Network& network, Budget& budget);

  void load(StateId id) override;
  StateId save(std::span<const Overwritten> writes) override;
  /// Gives the number of the state that differs from the loaded one by these changes.
  StateId save(WordChanges changes) { return StateId(save(1, 0, leaves_, changes)); }
  /// Starts to fetch the memory that saving these changes will read first.
  void prefetch(WordChanges changes) const {
    for (const WordChange& change : changes) (leaves_ == 1 ? roots_ : parts_).prefetch(change.word);
  }

  /// The words of the loaded state.
  std::span<const std::uint64_t> words() const { return packed_.words(); }
  /// Gives the words of any state, until the next call. It loads nothing, and counts no work.
  std::span<const std::uint64_t> peek(StateId id);

 private:
  /// Interns 64-bit words: each distinct word gets a number.
  class Words {
   public:
    explicit Words(Budget& budget) : budget_(budget), index_(budget) {}
    std::uint32_t number_of(std::uint64_t word);
    void prefetch(std::uint64_t word) const { index_.prefetch(word); }
    std::uint64_t operator[](std::uint32_t number) const { return words_[number]; }

   private:
    Budget& budget_;
    HashIndex index_;
    GrowingArray<std::uint64_t> words_;
  };

  /// The numbers of one state's tree, from index 1. A node's children are at 2n and 2n + 1.
  using Tree = std::vector<std::uint32_t>;

  /// Makes a subtree the one with this number, and visits each word that may have changed.
  template <class Visit>
  void move_to(Tree& tree, std::size_t node, std::uint32_t number, const Visit& visit);
  /// Stores a subtree, and gives its number. The changes lie among its `count` leaves from `first` on.
  std::uint32_t save(std::size_t node, std::size_t first, std::size_t count, WordChanges changes);
  Words& words_of(std::size_t node) { return node == 1 ? roots_ : parts_; }

  Budget& budget_;
  PackedState packed_;
  std::size_t leaves_;  // a power of two; those past the state's words hold 0
  Tree loaded_;
  Tree peeked_;
  std::vector<std::uint64_t> peeked_words_;
  std::vector<WordChange> changes_;
  Words roots_;
  Words parts_;
};

}  // namespace taemu::symbolic
