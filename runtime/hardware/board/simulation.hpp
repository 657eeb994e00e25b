#pragma once

#include <functional>
#include <memory>

#include "model/tester/device.hpp"
#include "runtime/hardware/board/top.hpp"

namespace taemu::hardware {

/// What a simulated board is made of. The tester must outlive the simulation.
struct SimulationSetup {
  const BoardTester& tester;
  const Board& board;
  BoardClock clock;
  const std::string& bitstream;
  StartDevice start_device;
  std::function<bool()> should_stop;
};

/// All that a bitstream's runs with a host depend on.
std::string simulation_key(const BoardTester& tester, const Board& board, const BoardClock& clock);

/// A bitstream that runs in Verilator, wired to the devices, with its UART on a pseudo-terminal. It has a
/// thread of its own.
class Simulation {
 public:
  /// Throws BadInput and ToolFailure.
  Simulation(Sources& sources, const SimulationSetup& setup);
  ~Simulation();

  const std::filesystem::path& port() const;
  /// The devices start afresh whenever the board ends their reset. Their random numbers then start from this
  /// seed.
  void seed_devices(std::uint64_t seed);
  /// Throws what has ended the simulation, if anything has. The port is then unplugged.
  void rethrow() const;

 private:
  class Bench;
  std::unique_ptr<Bench> bench_;
};

}  // namespace taemu::hardware
