#pragma once

#include <array>
#include <bit>
#include <span>
#include <utility>
#include <vector>

#include "model/semantics/evaluator.hpp"

namespace taemu::symbolic {

/// A new value for one word of a packed state.
struct WordChange {
  std::size_t position = 0;
  std::uint64_t word = 0;
};

/// How a packed state differs from another, by ascending position.
using WordChanges = std::span<const WordChange>;

/// The locations and variables of a State as bit fields in 64-bit words. It keeps the two forms equal, at a
/// cost that depends only on the cells that change.
class PackedState {
 public:
  /// Packs what `state` holds now. It must outlive this.
  PackedState(const Network& network, State& state);

  std::span<const std::uint64_t> words() const { return words_; }

  /// Sets a word, and the cells of the state that it holds.
  void set(WordChange change) {
    std::uint64_t differing = std::exchange(words_[change.position], change.word) ^ change.word;
    while (differing != 0) {
      const CellId cell = cells_[change.position][std::countr_zero(differing)];
      const Field& field = fields_[cell];
      state_.cells[cell].value =
          field.low + static_cast<std::int64_t>((change.word & field.mask) >> field.shift);
      differing &= ~field.mask;
    }
  }

  /// Merges these writes to the state into the changes from position `first` on. The words stay as they are.
  void add_changes(std::span<const Overwritten> writes, std::vector<WordChange>& changes,
                   std::size_t first) const;

 private:
  /// The bits of one cell.
  struct Field {
    std::uint64_t mask = 0;  // 0 for a cell that is not stored
    std::uint32_t position = 0;
    std::uint32_t shift = 0;
    std::int64_t low = 0;
  };

  std::uint64_t bits_of(CellId cell) const {
    return static_cast<std::uint64_t>(state_.cells[cell].value - fields_[cell].low) << fields_[cell].shift;
  }

  State& state_;
  Table<CellId, Field> fields_;
  std::vector<std::array<CellId, 64>> cells_;  // the cell of each bit of each word
  std::vector<std::uint64_t> words_;           // at least one
};

}  // namespace taemu::symbolic
