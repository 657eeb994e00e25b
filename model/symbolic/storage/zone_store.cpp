#include "model/symbolic/storage/zone_store.hpp"

#include <array>

namespace taemu::symbolic {

ZoneId ZoneStore::save(const Zone& zone) {
  std::array<std::byte, 4096> buffer;
  std::pmr::monotonic_buffer_resource memory(buffer.data(), buffer.size());
  return save_packed(PackedZone(zone).pack(memory));
}

ZoneId ZoneStore::save_packed(PackedZone zone) {
  // The bytes also fix the dimension, since the first and the last bound of every zone are `<= 0`.
  const std::hash<std::string_view> hash;
  const std::int32_t number = index_.find_or_add(
      hash(zone.bytes()), [&](std::int32_t item) { return zones_[item].bytes() == zone.bytes(); },
      [&](std::int32_t item) { return hash(zones_[item].bytes()); });
  if (number == std::ssize(zones_)) {
    zones_.push_back(zone.copy(bounds_));
    budget_.hold_bytes(static_cast<std::int64_t>(sizeof zone + zone.bytes().size()));
  }
  return ZoneId(number);
}

bool ZoneStore::compare(PackedZone larger, PackedZone smaller) const {
  constexpr std::int64_t work_to_fetch = 25;
  budget_.spend(work_to_fetch + static_cast<std::int64_t>(larger.size()) / 16);
  return larger.includes(smaller);
}

}  // namespace taemu::symbolic
