#pragma once

#include <memory>

#include "model/network/network.hpp"
#include "model/tester/device.hpp"
#include "runtime/hardware/board/link.hpp"

namespace taemu::hardware {

/// A device that does what a board has recorded. With it, the emulator repeats the board's run, and judges
/// it. It throws ToolFailure where the emulator's tester drives a pin otherwise than the board's did. The
/// network and the settings must outlive it.
std::unique_ptr<Device> replay_record(std::shared_ptr<const Record> record, const Network& network,
                                      const Settings& settings, DeviceId device, std::uint64_t seed);

}  // namespace taemu::hardware
