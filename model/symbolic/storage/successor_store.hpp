#pragma once

#include <span>
#include <vector>

#include "model/semantics/discrete_store.hpp"
#include "model/symbolic/storage/packed_state.hpp"

namespace taemu::symbolic {

/// Holds one source state, with the number 0, and the states that are saved while it is expanded. Unlike
/// other stores it looks nothing up, so equal states get different numbers. Thus it shares nothing with the
/// ValueStore, to which it hands on how each state differs from the source.
class SuccessorStore final : public DiscreteStore {
 public:
  explicit SuccessorStore(const Network& network) : DiscreteStore(network), packed_(network, state) {}

  /// Forgets all states, and loads the one with these words as the source. They must last until the next
  /// start.
  void start(std::span<const std::uint64_t> source);

  void load(StateId id) override;
  StateId save(std::span<const Overwritten> writes) override;

  /// How a state differs from the source. The view lasts until the next `save`.
  WordChanges changes(StateId id) const {
    return std::span(changes_).subspan(ends_[id.index], ends_[id.index + 1] - ends_[id.index]);
  }

 private:
  PackedState packed_;
  std::span<const std::uint64_t> source_;
  std::vector<WordChange> changes_;  // of all states, one after the other
  std::vector<std::size_t> ends_;    // 0, and then where each state's changes end
  StateId loaded_;
};

}  // namespace taemu::symbolic
