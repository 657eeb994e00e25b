#include "model/semantics/pairings.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "model/network/errors.hpp"
#include "model/network/text.hpp"

namespace taemu {

Pairings::Pairings(const Dependencies& dependencies, const RequestTable& table)
    : dependencies_(dependencies), network_(dependencies.network), table_(table) {}

bool Pairings::start(const Request& own, const Rotation& rotation) {
  own_ = own;
  options_.clear();
  choices_.clear();
  tried_ = 0;
  broadcast_ = own.channel && network_.type_of(own.channel).broadcast;
  // A sender with a bad channel index stands alone, like an internal edge.
  if (!own.channel) return build();

  const ProcessId owner = process_of(own);
  for (const Request& listener : table_.listeners(own.channel)) {
    if (process_of(listener) == owner) continue;
    if (choices_.empty() || (broadcast_ && process_of(listener) != process_of(options_.back()))) {
      choices_.push_back({.first = options_.size()});
    }
    options_.push_back(listener);
    ++choices_.back().count;
  }
  if (!broadcast_ && choices_.empty()) return false;
  if (rotation) {
    for (const Choice& choice : choices_) {
      Request* first = &options_[choice.first];
      const ProcessId listener = broadcast_ ? process_of(*first) : ProcessId{};
      std::rotate(first, first + rotation(listener, choice.count), first + choice.count);
    }
  }
  return build();
}

bool Pairings::next() {
  for (std::size_t i = choices_.size(); i > 0; --i) {
    Choice& choice = choices_[i - 1];
    if (++choice.taken < choice.count) return build();
    choice.taken = 0;
  }
  return false;
}

bool Pairings::next_after_block(ProcessId blocker) {
  if (!broadcast_) return next();
  // If nothing that the other listeners do reaches the blocker, then its own choice is to blame.
  Footprint matters = dependencies_.invariants[blocker];
  const auto is_blocker = [&](const Choice& choice) { return process_of(options_[choice.first]) == blocker; };
  const auto own = std::find_if(choices_.begin(), choices_.end(), is_blocker);
  if (own != choices_.end()) matters.add(dependencies_.updates[options_[own->first + own->taken].edge]);
  for (const Choice& choice : choices_) {
    if (is_blocker(choice)) continue;
    for (std::size_t i = choice.first; i < choice.first + choice.count; ++i) {
      if (overlap(dependencies_.updates[options_[i].edge].writes, matters.reads)) return next();
    }
  }
  if (own == choices_.end() || own->count == 1) return false;

  Request* blamed = &options_[own->first + own->taken];
  std::rotate(blamed, blamed + 1, blamed + (own->count - own->taken));
  for (auto later = own + 1; later != choices_.end(); ++later) later->taken = 0;
  if (own->taken < --own->count) return build();
  for (auto rest = own; rest != choices_.end(); ++rest) rest->taken = rest->count - 1;
  return next();
}

bool Pairings::may_expire() const {
  if (own_.expiring || choices_.empty()) return own_.expiring;
  if (!broadcast_) return options_[choices_.front().taken].expiring;
  return std::any_of(options_.begin(), options_.end(), [](const Request& option) { return option.expiring; });
}

bool Pairings::build() {
  if (broadcast_ && ++tried_ > max_broadcast_choices) {
    throw Refusal(
        fmt::format("invariants block more than the limit of {} ways to choose the listeners' edges for {}",
                    max_broadcast_choices, text_of(network_, own_.edge)),
        network_.edges[own_.edge].origin);
  }
  transition_.channel = own_.channel;
  transition_.edges.assign(1, own_.edge);
  broken_ = own_.broken;
  for (const Choice& choice : choices_) {
    const Request& listener = options_[choice.first + choice.taken];
    transition_.edges.push_back(listener.edge);
    broken_ |= listener.broken;
  }
  return true;
}

}  // namespace taemu
