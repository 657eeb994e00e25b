#include "model/symbolic/storage/value_store.hpp"

#include <algorithm>
#include <bit>
#include <limits>
#include <utility>

namespace taemu::symbolic {
namespace {

constexpr std::int64_t work_per_lookup = 30;

}  // namespace

std::uint32_t ValueStore::Words::number_of(std::uint64_t word) {
  const std::int32_t number = index_.find_or_add(
      word, [&](std::int32_t item) { return words_[item] == word; },
      [&](std::int32_t item) { return words_[item]; });
  if (number == std::ssize(words_)) {
    words_.push_back(word);
    budget_.hold_bytes(sizeof word);
  }
  return number;
}

ValueStore::ValueStore(const Network& network, Budget& budget)
    : DiscreteStore(network),
      budget_(budget),
      packed_(network, state),
      leaves_(std::bit_ceil(words().size())),
      loaded_(2 * leaves_, std::numeric_limits<std::uint32_t>::max()),
      peeked_(loaded_),
      peeked_words_(words().size()),
      roots_(budget),
      parts_(budget) {
  for (std::size_t leaf = 0; leaf < leaves_; ++leaf)
    changes_.push_back({leaf, leaf < words().size() ? words()[leaf] : 0});
  load(save(WordChanges(changes_)));
}

template <class Visit>
void ValueStore::move_to(Tree& tree, std::size_t node, std::uint32_t number, const Visit& visit) {
  if (std::exchange(tree[node], number) == number) return;
  const std::uint64_t word = words_of(node)[number];
  if (node < leaves_) {
    move_to(tree, 2 * node, static_cast<std::uint32_t>(word >> 32), visit);
    move_to(tree, 2 * node + 1, static_cast<std::uint32_t>(word), visit);
  } else if (node - leaves_ < words().size()) {
    visit(WordChange{node - leaves_, word});
  }
}

void ValueStore::load(StateId id) {
  std::int64_t changes = 0;
  move_to(loaded_, 1, id.index, [&](WordChange change) {
    packed_.set(change);
    ++changes;
  });
  budget_.spend(work_per_lookup * changes);
}

std::span<const std::uint64_t> ValueStore::peek(StateId id) {
  move_to(peeked_, 1, id.index, [&](WordChange change) { peeked_words_[change.position] = change.word; });
  return peeked_words_;
}

StateId ValueStore::save(std::span<const Overwritten> writes) {
  changes_.clear();
  packed_.add_changes(writes, changes_, 0);
  return save(WordChanges(changes_));
}

std::uint32_t ValueStore::save(std::size_t node, std::size_t first, std::size_t count, WordChanges changes) {
  if (changes.empty()) return loaded_[node];
  budget_.spend(work_per_lookup);
  if (count == 1) return words_of(node).number_of(changes.front().word);
  const std::size_t half = count / 2;
  const auto middle = std::ranges::lower_bound(changes, first + half, {}, &WordChange::position);
  const std::uint64_t left = save(2 * node, first, half, {changes.begin(), middle});
  const std::uint64_t right = save(2 * node + 1, first + half, half, {middle, changes.end()});
  return words_of(node).number_of(left << 32 | right);
}

}  // namespace taemu::symbolic
