#include "model/symbolic/storage/packed_state.hpp"

#include <algorithm>

namespace taemu::symbolic {

PackedState::PackedState(const Network& network, State& state)
    : state_(state), fields_(network.cells.size()), cells_(1), words_(1) {
  std::uint32_t used = 0;
  for (const CellId cell : network.cells.ids()) {
    if (!network.is_variable(cell) && network.type_of(cell).kind != Type::Kind::location) continue;
    const Range values = network.values_of(cell);
    const auto bits = static_cast<std::uint32_t>(std::bit_width<std::uint64_t>(values.size() - 1));
    if (bits == 0) continue;
    if (used + bits > 64) {
      cells_.emplace_back();
      words_.emplace_back();
      used = 0;
    }
    const auto position = static_cast<std::uint32_t>(words_.size() - 1);
    fields_[cell] = {((std::uint64_t{1} << bits) - 1) << used, position, used, values.low};
    std::fill_n(&cells_.back()[used], bits, cell);
    words_.back() |= bits_of(cell);
    used += bits;
  }
}

void PackedState::add_changes(std::span<const Overwritten> writes, std::vector<WordChange>& changes,
                              std::size_t first) const {
  for (const Overwritten& write : writes) {
    const Field& field = fields_[write.cell];
    if (field.mask == 0 || write.content.value == state_.cells[write.cell].value) continue;
    auto after = changes.end();
    const auto begin = changes.begin() + static_cast<std::ptrdiff_t>(first);
    while (after != begin && after[-1].position > field.position) --after;
    const bool is_listed = after != begin && after[-1].position == field.position;
    WordChange& change =
        is_listed ? after[-1] : *changes.insert(after, {field.position, words_[field.position]});
    change.word = (change.word & ~field.mask) | bits_of(write.cell);
  }
}

}  // namespace taemu::symbolic
