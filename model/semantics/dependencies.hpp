#pragma once

#include <vector>

#include "model/network/footprint.hpp"

namespace taemu {

/// Who reads and writes what in a network, so that a change is followed only to where it can matter.
struct Dependencies {
  explicit Dependencies(const Network& whole);

  const Network& network;
  Footprints footprints;
  Table<EdgeId, Footprint> updates;
  Table<ProcessId, Footprint> invariants;  // of all its locations, rates included
  Readers<ProcessId> invariant_readers;
  std::vector<ProcessId> stopwatch_owners;  // the processes that have a rate
  bool has_urgent_channels = false;
};

}  // namespace taemu
