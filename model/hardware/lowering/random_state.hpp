#pragma once

#include "model/hardware/lowering/storage.hpp"

namespace taemu::hardware {

/// The random policy's registers: a generator for each process that needs one, and the naps. A nap
/// is a number of ticks for which a process makes no offer.
class Generators {
 public:
  explicit Generators(LoweringContext& context)
      : context_(context), random_state_(context.network.processes.size()) {}

  /// The 64 bits that the process would draw in this round.
  NodeId draw(ProcessId process);
  /// Applies the random policy of docs/tester.md: the owner draws, and may nap. Returns whether it offers.
  NodeId consult(Storage& storage, ProcessId owner, NodeId has_candidate, NodeId urged);
  void step(ProcessId process, NodeId when) { random_state_[process].steps.push_back(when); }

  /// Drives the generators and the naps. `commits` is high in a FIRE cycle that is to change registers.
  void connect(const Timebase& timebase, NodeId commits, const Table<EdgeId, NodeId>& acks);

 private:
  struct Registers {
    NodeId generator;  // none if nothing reads it, and on a board
    NodeId draw;
    std::vector<NodeId> steps;
    NodeId nap;  // the ticks left of the nap; none unless the process is a random owner
    std::vector<Arm> naps;
  };

  NodeId nap_length(Storage& storage, ProcessId owner);

  LoweringContext& context_;
  Table<ProcessId, Registers> random_state_;
};

}  // namespace taemu::hardware
