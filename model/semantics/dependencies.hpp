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
  bool has_stopwatches = false;
  bool has_urgent_channels = false;
};

}  // namespace taemu
