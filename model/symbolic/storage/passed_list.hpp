#pragma once

#include <deque>
#include <vector>

#include "model/symbolic/dbm/zone_signature.hpp"
#include "model/symbolic/storage/zone_store.hpp"

namespace taemu::symbolic {

/// The passed list of a search: for each key, the maximal zones among those added under it. Entries are
/// numbered from 0 as they come.
class PassedList {
 public:
  PassedList(const ZoneStore& zones, Budget& budget) : zones_(zones), budget_(budget) {}

  /// True if a zone under this key includes `zone`.
  bool covers(std::size_t key, PackedZone zone) const;
  /// Adds `zone`, which is stored as `id`, and drops the key's entries that it includes.
  void add(std::size_t key, ZoneId id, PackedZone zone);

  /// The zone that was last added under a key; none if there is none.
  ZoneId newest(std::size_t key) const;
  ZoneId zone(std::int32_t entry) const { return entries_[entry].zone; }
  bool is_dropped(std::int32_t entry) const { return entries_[entry].next == dropped; }

 private:
  static constexpr std::int32_t last = -1;
  static constexpr std::int32_t dropped = -2;

  /// A node of a linked list, newest first. Most keys have few entries, and keep them in such a list.
  struct Entry {
    ZoneId zone;
    std::int32_t next = last;
  };

  /// The entries of a key that has many, in an array beside their signatures.
  struct Bucket {
    int scale = 0;
    std::vector<ZoneSignature> signatures;
    std::vector<std::int32_t> entries;
  };

  std::int32_t head(std::size_t key) const { return key < heads_.size() ? heads_[key] : last; }
  /// These drop the entries that the zone includes. `drop_covered_from_list` gives how many are left.
  std::size_t drop_covered_from_list(std::int32_t& head, PackedZone zone);
  void drop_covered(Bucket& bucket, PackedZone zone, const ZoneSignature& signature);
  /// Moves the entries of a list into a new bucket, whose scale suits the zone `like`.
  void make_bucket(std::int32_t& head, PackedZone like);
  void rescale(Bucket& bucket, PackedZone like);
  void put(Bucket& bucket, std::int32_t entry, const ZoneSignature& signature);

  const ZoneStore& zones_;
  Budget& budget_;
  GrowingArray<std::int32_t> heads_;  // an entry, `last`, or -2 - n for bucket n
  GrowingArray<Entry> entries_;
  std::deque<Bucket> buckets_;
};

}  // namespace taemu::symbolic
