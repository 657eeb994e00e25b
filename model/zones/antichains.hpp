#pragma once

#include <deque>

#include "model/zones/zone_store.hpp"

namespace taemu::zones {

/// For each key, the largest of the zones that were added under it. Entries are numbered from 0 as they come.
class Antichains {
 public:
  Antichains(const ZoneStore& zones, Meter& meter) : zones_(zones), meter_(meter) {}

  bool covers(std::size_t key, const Zone& zone) const;
  /// `zone` is what `id` stands for. The entries within it are dropped.
  void add(std::size_t key, ZoneId id, const Zone& zone);

  ZoneId zone(std::int32_t entry) const { return entries_[entry].zone; }
  bool is_dropped(std::int32_t entry) const { return entries_[entry].next == dropped; }

 private:
  static constexpr std::int32_t last = -1;
  static constexpr std::int32_t dropped = -2;

  struct Entry {
    ZoneId zone;
    std::int32_t next = last;  // under the same key
  };

  const ZoneStore& zones_;
  Meter& meter_;
  std::deque<std::int32_t> newest_;
  std::deque<Entry> entries_;
};

}  // namespace taemu::zones
