#pragma once

#include "model/hardware/lowering/path.hpp"
#include "model/hardware/lowering/timebase.hpp"

namespace taemu::hardware {

/// The registers that hold the model's state: locations, variables and clocks.
class Storage {
 public:
  Storage(LoweringContext& context, const Timebase& timebase);

  /// The value of a cell. A clock's is in ticks, and a narrow clock saturates.
  NodeId value(CellId cell);
  /// The value of a clock without saturation. A narrow clock gets a stamp for this.
  NodeId true_value(CellId clock);
  NodeId is_in(ProcessId process, LocationId location);

  void stop(CellId clock, NodeId when);
  NodeId is_running(CellId clock) const { return context_.invert(slots_[clock].stopped); }

  /// Adds a write to a cell, which overrides the earlier ones. A clock's value is in ticks.
  void write(CellId cell, Arm arm) { slots_[cell].writes.push_back(arm); }
  /// All the writes to a cell so far, merged into one.
  Write written(CellId cell);
  /// Drives the registers. Call it after all the functions above.
  void connect();

 private:
  struct Slot {
    NodeId held;   // the register; none for a wide clock
    NodeId stamp;  // a clock's stamp; `elapsed` is `now` minus it
    NodeId elapsed;
    NodeId stopped = LoweringContext::zero;
    std::vector<Arm> writes;
  };

  void charge(CellId cell);
  Net net_of(CellId cell, std::string_view suffix, std::string_view what) const;
  void add_stamp(CellId clock);
  void connect_counter(const Slot& slot, std::int64_t saturation);
  void connect_stamp(const Slot& slot);

  LoweringContext& context_;
  const Network& network_;
  const Timebase& timebase_;
  Table<CellId, Slot> slots_;
};

}  // namespace taemu::hardware
