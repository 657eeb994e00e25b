#pragma once

#include <deque>

#include "model/tester/line_resolver.hpp"
#include "model/tester/pins.hpp"
#include "model/tester/plan.hpp"
#include "runtime/engines/run.hpp"

namespace taemu::engines {

/// Judges what the conformance checker cannot, since it sees only a line's value: whether its drivers fight,
/// and whose work each change is. A change is an output of the devices that made it, and an input to the
/// rest.
class LineLog {
 public:
  LineLog(const Plan& plan, const RunOptions& options);

  void on_pin(PortId port, std::int64_t value, Cycle cycle);
  /// Gives a fault if the line's drivers fight.
  std::optional<Fault> on_line(const SettledLine& line);
  /// Corrects the checker's counts for the devices with an `inout`, and adds those that never gave an output.
  void finish(Cycle end, RunResult& result);

 private:
  void count_until(Cycle until);
  void count_cycle(Cycle cycle);
  Fault fault_for(const SettledLine& line, const Fight& fight) const;
  void add_if_untested(DeviceId device, RunResult& result) const;

  const Network& network_;
  const Settings& settings_;
  const RunOptions& options_;
  PinSampler sampler_;
  std::deque<PinChange> moves_;  // the changes of lines that are a device's work, and not yet counted
  Table<PortId, PortCounts> counts_;
  Table<PortId, std::int64_t> values_;            // of the lines, as far as they are counted
  Table<DeviceId, std::optional<Cycle>> asked_;   // the cycle of the last input to each device
  Table<PortId, std::optional<Cycle>> answered_;  // the last such input that each output has answered
};

}  // namespace taemu::engines
