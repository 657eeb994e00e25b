#include "model/symbolic/dbm/zone_signature.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <limits>

namespace taemu::symbolic {
namespace {

constexpr std::size_t lanes = 16;

/// The most that one bound may add to its sum.
std::int16_t share_of(PackedZone zone) {
  return static_cast<std::int16_t>(std::numeric_limits<std::int16_t>::max() / (zone.size() / lanes + 1));
}

}  // namespace

int ZoneSignature::scale_for(PackedZone zone) {
  // Later zones may have larger numbers.
  const Bound room = share_of(zone) / 4;
  const Bound magnitude = zone.magnitude();
  int scale = 0;
  while (magnitude >> scale > room) ++scale;
  return scale;
}

ZoneSignature::ZoneSignature(PackedZone zone, int scale) {
  const std::int16_t share = share_of(zone);
  std::array<std::int16_t, lanes> sums{};
  zone.with_bounds([&]<class Narrow>(std::span<const Narrow> bounds) {
    using Wide = std::conditional_t<sizeof(Narrow) == 1, std::int16_t, Narrow>;
    const int shift = std::min<int>(scale, 8 * sizeof(Wide) - 1);
    const auto add_block = [&](const Narrow* block) {
#pragma GCC unroll 1
      for (std::size_t lane = 0; lane < lanes; ++lane) {
        const Wide coarse = std::min<Wide>(std::max<Wide>(block[lane] >> shift, -share), share);
        sums[lane] += static_cast<std::int16_t>(block[lane] == no_bound<Narrow> ? share : coarse);
      }
    };
    const std::size_t whole = bounds.size() / lanes * lanes;
    for (std::size_t first = 0; first < whole; first += lanes) add_block(&bounds[first]);
    std::array<Narrow, lanes> rest{};
    std::copy(bounds.begin() + whole, bounds.end(), rest.begin());
    add_block(rest.data());
  });
  std::memcpy(&low_, sums.data(), sizeof low_);
  std::memcpy(&high_, &sums[lanes / 2], sizeof high_);
}

}  // namespace taemu::symbolic
