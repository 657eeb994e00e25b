#include "model/symbolic/storage/passed_list.hpp"

#include <limits>
#include <utility>

namespace taemu::symbolic {
namespace {

constexpr std::size_t longest_list = 6;

/// The work to make a zone's signature, and to compare it with this many.
std::int64_t work_to_scan(PackedZone zone, std::size_t signatures) {
  return static_cast<std::int64_t>(30 + zone.size() / 4 + signatures);
}

}  // namespace

ZoneId PassedList::newest(std::size_t key) const {
  const std::int32_t first = head(key);
  return first == last ? ZoneId{} : zone(first >= 0 ? first : buckets_[-2 - first].entries.back());
}

bool PassedList::covers(std::size_t key, PackedZone zone) const {
  if (head(key) >= last) {
    for (std::int32_t entry = head(key); entry != last; entry = entries_[entry].next) {
      if (zones_.includes(entries_[entry].zone, zone)) return true;
    }
    return false;
  }
  const Bucket& bucket = buckets_[-2 - head(key)];
  const ZoneSignature signature(zone, bucket.scale);
  // The newest entries are the likeliest to cover the zone.
  std::size_t left = bucket.entries.size();
  while (left > 0 && !(bucket.signatures[left - 1].may_include(signature) &&
                       zones_.includes(entries_[bucket.entries[left - 1]].zone, zone)))
    --left;
  budget_.spend(work_to_scan(zone, bucket.entries.size() - left));
  return left > 0;
}

void PassedList::add(std::size_t key, ZoneId id, PackedZone zone) {
  if (entries_.size() == std::numeric_limits<std::int32_t>::max())
    throw LimitReached("the search has more states than it can number");
  const std::size_t keys = std::max(heads_.size(), key + 1);
  budget_.hold_bytes(
      static_cast<std::int64_t>((keys - heads_.size()) * sizeof(std::int32_t) + sizeof(Entry)));
  while (heads_.size() < keys) heads_.push_back(last);
  std::int32_t& first = heads_[key];
  if (first >= last && drop_covered_from_list(first, zone) == longest_list) make_bucket(first, zone);
  const auto entry = static_cast<std::int32_t>(entries_.size());
  if (first >= last) {
    entries_.push_back({id, std::exchange(first, entry)});
  } else {
    entries_.push_back({id});
    Bucket& bucket = buckets_[-2 - first];
    rescale(bucket, zone);
    const ZoneSignature signature(zone, bucket.scale);
    drop_covered(bucket, zone, signature);
    put(bucket, entry, signature);
  }
  budget_.hold_states(1);
}

std::size_t PassedList::drop_covered_from_list(std::int32_t& head, PackedZone zone) {
  std::size_t left = 0;
  for (std::int32_t* link = &head; *link != last;) {
    Entry& held = entries_[*link];
    if (zones_.lies_within(held.zone, zone)) {
      *link = std::exchange(held.next, dropped);
      budget_.hold_states(-1);
    } else {
      link = &held.next;
      ++left;
    }
  }
  return left;
}

void PassedList::drop_covered(Bucket& bucket, PackedZone zone, const ZoneSignature& signature) {
  budget_.spend(work_to_scan(zone, bucket.entries.size()));
  for (std::size_t i = bucket.entries.size(); i-- > 0;) {
    if (!signature.may_include(bucket.signatures[i])) continue;
    Entry& held = entries_[bucket.entries[i]];
    if (!zones_.lies_within(held.zone, zone)) continue;
    held.next = dropped;
    budget_.hold_states(-1);
    bucket.signatures[i] = bucket.signatures.back();
    bucket.entries[i] = bucket.entries.back();
    bucket.signatures.pop_back();
    bucket.entries.pop_back();
  }
}

void PassedList::make_bucket(std::int32_t& head, PackedZone like) {
  budget_.hold_bytes(2 * sizeof(Bucket));
  Bucket& bucket = buckets_.emplace_back(Bucket{ZoneSignature::scale_for(like)});
  for (std::int32_t entry = head; entry != last; entry = entries_[entry].next)
    put(bucket, entry, ZoneSignature(zones_[zone(entry)], bucket.scale));
  head = -1 - static_cast<std::int32_t>(buckets_.size());
}

void PassedList::rescale(Bucket& bucket, PackedZone like) {
  const int scale = ZoneSignature::scale_for(like);
  if (scale <= bucket.scale + 1) return;
  bucket.scale = scale;
  for (std::size_t i = 0; i < bucket.entries.size(); ++i)
    bucket.signatures[i] = ZoneSignature(zones_[zone(bucket.entries[i])], scale);
}

void PassedList::put(Bucket& bucket, std::int32_t entry, const ZoneSignature& signature) {
  const std::size_t room = bucket.entries.capacity();
  bucket.signatures.push_back(signature);
  bucket.entries.push_back(entry);
  budget_.hold_bytes(
      static_cast<std::int64_t>((bucket.entries.capacity() - room) * (sizeof(ZoneSignature) + sizeof entry)));
}

}  // namespace taemu::symbolic
