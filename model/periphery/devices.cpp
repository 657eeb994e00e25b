#include "model/periphery/devices.hpp"

namespace taemu::periphery {

Devices::Devices(const Settings& settings, Ports& ports, Lines& lines, Observer& observer,
                 const StartDevice& start_device, std::uint64_t seed)
    : settings_(settings), lines_(lines), observer_(observer) {
  for (const DeviceId id : settings.wiring.devices.ids()) {
    if (std::unique_ptr<Device> device = start_device(id, seed))
      runners_.emplace_back(settings, id, std::move(device), ports, lines, observer);
  }
}

}  // namespace taemu::periphery
