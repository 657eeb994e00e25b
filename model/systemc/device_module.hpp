#pragma once

#include <vector>

#include "model/systemc/tester.hpp"
#include "model/tester/device.hpp"

namespace taemu::systemc {

/// Runs a device beside the tester. It acts in the middle of a cycle, when the tester has settled, and lets
/// the device run ahead for as long as its inputs cannot change.
class DeviceModule : public sc_core::sc_module {
 public:
  SC_HAS_PROCESS(DeviceModule);
  DeviceModule(const sc_core::sc_module_name& name, BaseClock& clock, const Tester::Setup& setup,
               Tester& tester, Observer& observer, DeviceId id, Device& device);

 private:
  /// An `in` or `out` port, and the position of its value in `pins_`.
  struct Pin {
    PortId port;
    std::size_t position = 0;
  };
  /// An `inout` port, and the position of the first of its three values.
  struct Inout {
    PortId port;
    std::size_t position = 0;
    std::int64_t line = 0;  // its line's value, as `read_lines` last found it
  };

  void step();
  /// Copies the device's inputs into `pins_`. Gives true if one has changed.
  bool read_inputs();
  /// Gives true if one of the device's lines has changed since the last call, whoever moved it.
  bool read_lines();
  void drive_outputs();
  void run_ahead();
  /// Runs the device cycle by cycle. This is for one with an input or a line that another device drives,
  /// which may change in any cycle, even one that it has already run.
  void keep_in_step();
  /// Gives the device its falling edge, with the inputs that it has, whatever other devices do on that edge.
  void fall();
  /// The first later cycle in which an input may have changed.
  Cycle horizon(Cycle now) const;

  BaseClock& clock_;
  const Table<PortId, Port>& all_ports_;
  std::int64_t divider_;
  Tester& tester_;
  Observer& observer_;
  Device& device_;
  bool is_alone_;  // there is no other device
  std::vector<Pin> inputs_;
  std::vector<Pin> outputs_;
  std::vector<Inout> inouts_;
  std::vector<std::int64_t> pins_;  // as the device has them, in the cycle that it has come to
  PortId wired_;                    // a pin that ties it to the pace of another device
  Cycle last_{-1};                  // the last cycle that `keep_in_step` has run
  int revisions_ = 0;
  bool started_ = false;
  bool change_ = false;  // the device has run ahead to a cycle in which an output changes
};

}  // namespace taemu::systemc
