#include "model/symbolic/storage/successor_store.hpp"

namespace taemu::symbolic {

void SuccessorStore::start(std::span<const std::uint64_t> source) {
  source_ = source;
  for (std::size_t position = 0; position < source.size(); ++position)
    packed_.set({position, source[position]});
  changes_.clear();
  ends_.assign(2, 0);
  loaded_ = StateId(0);
}

void SuccessorStore::load(StateId id) {
  if (id == loaded_) return;
  for (const WordChange& change : changes(loaded_)) packed_.set({change.position, source_[change.position]});
  for (const WordChange& change : changes(id)) packed_.set(change);
  loaded_ = id;
}

StateId SuccessorStore::save(std::span<const Overwritten> writes) {
  const std::size_t first = changes_.size();
  for (std::size_t i = ends_[loaded_.index]; i < ends_[loaded_.index + 1]; ++i)
    changes_.push_back(changes_[i]);
  packed_.add_changes(writes, changes_, first);
  ends_.push_back(changes_.size());
  return StateId(std::ssize(ends_) - 2);
}

}  // namespace taemu::symbolic
