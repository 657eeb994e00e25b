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
  partners_ = {};
  options_.clear();
  choices_.clear();
  tried_ = 0;
  broadcast_ = own.channel && network_.type_of(own.channel).broadcast;
  // A sender with a bad channel index stands alone, like an internal edge.
  if (!own.channel) return build();

  const std::span<const Request> all = table_.listeners(own.channel);
  const IdRange<EdgeId> own_edges = network_.processes[process_of(own)].edges;
  const auto first_from = [&](EdgeId edge) {
    return std::partition_point(all.begin(), all.end(),
                                [&](const Request& other) { return other.edge < edge; });
  };
  const Partners others{{all.begin(), first_from(own_edges.first)}, {first_from(own_edges.last), all.end()}};
  if (broadcast_) {
    add_choices(others.before, rotation);
    add_choices(others.after, rotation);
    std::size_t ways = 1;
    for (const Choice& choice : choices_) ways = std::min(ways * choice.count, all_tried_choices + 1);
    has_many_choices_ = ways > all_tried_choices;
    return build();
  }
  if (others.count() == 0) return false;
  partners_ = others;
  if (rotation) partners_.start = rotation({}, others.count());
  return build();
}

void Pairings::add_choices(std::span<const Request> listeners, const Rotation& rotation) {
  for (auto first = listeners.begin(); first != listeners.end();) {
    const ProcessId listener = process_of(*first);
    const auto last = std::find_if(first, listeners.end(),
                                   [&](const Request& other) { return process_of(other) != listener; });
    const Choice choice{options_.size(), static_cast<std::size_t>(last - first)};
    const auto start = static_cast<std::ptrdiff_t>(rotation ? rotation(listener, choice.count) : 0);
    std::rotate_copy(first, first + start, last, std::back_inserter(options_));
    choices_.push_back(choice);
    first = last;
  }
}

bool Pairings::next() {
  if (!broadcast_) return ++partners_.taken < partners_.count() && build();
  for (std::size_t i = choices_.size(); i > 0; --i) {
    Choice& choice = choices_[i - 1];
    if (++choice.taken < choice.count) return build();
    choice.taken = 0;
  }
  return false;
}

bool Pairings::next_after_block(ProcessId blocker) {
  if (!broadcast_ || !has_many_choices_) return next();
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
  if (own_.expiring) return true;
  if (partners_.count() > 0) return partners_.current().expiring;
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
  if (partners_.count() > 0) join(partners_.current());
  for (const Choice& choice : choices_) join(options_[choice.first + choice.taken]);
  return true;
}

void Pairings::join(const Request& listener) {
  transition_.edges.push_back(listener.edge);
  broken_ |= listener.broken;
}

}  // namespace taemu
