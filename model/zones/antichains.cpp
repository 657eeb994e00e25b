#include "model/zones/antichains.hpp"

#include <limits>
#include <utility>

namespace taemu::zones {

bool Antichains::covers(std::size_t key, const Zone& zone) const {
  for (std::int32_t entry = key < newest_.size() ? newest_[key] : last; entry != last;) {
    const Entry& held = entries_[entry];
    if (zones_.includes(held.zone, zone)) return true;
    entry = held.next;
  }
  return false;
}

void Antichains::add(std::size_t key, ZoneId id, const Zone& zone) {
  if (entries_.size() == std::numeric_limits<std::int32_t>::max())
    throw Exhausted("the search has more states than it can number");
  const std::size_t keys = std::max(newest_.size(), key + 1);
  meter_.hold_bytes(
      static_cast<std::int64_t>((keys - newest_.size()) * sizeof(std::int32_t) + sizeof(Entry)));
  newest_.resize(keys, last);
  std::int64_t growth = 1;
  for (std::int32_t* link = &newest_[key]; *link != last;) {
    Entry& held = entries_[*link];
    if (zones_.lies_within(held.zone, zone)) {
      *link = std::exchange(held.next, dropped);
      --growth;
    } else {
      link = &held.next;
    }
  }
  meter_.hold_states(growth);
  entries_.push_back({id, std::exchange(newest_[key], static_cast<std::int32_t>(entries_.size()))});
}

}  // namespace taemu::zones
