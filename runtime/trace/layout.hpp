#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "model/tester/signals.hpp"
#include "runtime/trace/waveform.hpp"

namespace taemu {

/// The signal that shows each wire of the tester.
struct Layout {
  struct Handshake {
    SignalId req;
    SignalId ack;
  };

  /// The edges of a process that share a handshake: all that send on one channel, all that receive on it,
  /// or all `select` values of one internal edge.
  struct Port {
    CellId channel;
    bool sends = false;
    std::int32_t internal = -1;  // the edge's number

    static Port of(const Edge& edge, CellId channel) {
      return edge.sync ? Port{.channel = channel, .sends = edge.sync->sends} : Port{.internal = edge.number};
    }
    auto operator<=>(const Port&) const = default;
  };

  struct ProcessSignals {
    std::map<Port, Handshake> ports;
    SignalId offer;  // word 0 is none, and the process's edges follow
    SignalId fate;
    SignalId rival;  // word 0 is none, and the processes follow
  };

  struct Clock {
    CellId cell;
    std::optional<std::int64_t> saturation;
  };

  /// Its scopes hold the signals that a pattern matches.
  Waveform waveform;

  SignalId clk, tick, now, stage, overrun, timelock, evaluation;
  Table<CellId, SignalId> cells;  // none for a channel or a constant
  std::vector<Clock> clocks;
  Table<ComparatorId, SignalId> comparators;
  Table<ProcessId, ProcessSignals> processes;
  std::vector<SignalId> monitors;  // by query; none for one without a monitor
};

/// Throws TraceRefusal if a pattern matches nothing.
Layout lay_out(const Network& network, const Settings& settings, std::span<const Query> queries,
               std::span<const std::string> names, std::span<const std::string> patterns);

}  // namespace taemu
