#pragma once

#include <memory_resource>

#include "model/support/ids.hpp"
#include "model/symbolic/dbm/packed_zone.hpp"
#include "model/symbolic/storage/growing_array.hpp"
#include "model/symbolic/storage/hash_index.hpp"

namespace taemu::symbolic {

using ZoneId = Id<struct ZoneTag>;

/// Stores each distinct zone once, in as few bytes a bound as its numbers allow.
class ZoneStore {
 public:
  explicit ZoneStore(Budget& budget) : budget_(budget), index_(budget) {}

  ZoneId save(const Zone& zone);
  /// The zone must be as narrow as `PackedZone::pack` makes it.
  ZoneId save_packed(PackedZone zone);
  void load(ZoneId id, Zone& zone) const { zones_[id.index].unpack(zone); }
  /// The bounds never move or change, so other threads may read them for as long as the store lasts.
  PackedZone operator[](ZoneId id) const { return zones_[id.index]; }

  /// These test inclusion between a stored zone and another, which must have the same dimension.
  bool includes(ZoneId id, PackedZone other) const { return compare((*this)[id], other); }
  bool lies_within(ZoneId id, PackedZone other) const { return compare(other, (*this)[id]); }

 private:
  bool compare(PackedZone larger, PackedZone smaller) const;

  Budget& budget_;
  HashIndex index_;
  std::pmr::monotonic_buffer_resource bounds_;
  GrowingArray<PackedZone> zones_;
};

}  // namespace taemu::symbolic
