#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/trace/output_file.hpp"
#include "runtime/trace/waveform.hpp"

namespace taemu {

/// Streams a value change dump. It writes only real changes, in the order of the signals' ids, so the bytes
/// do not depend on the order of the calls to `set`. Every signal starts at 0.
class VcdWriter {
 public:
  /// Declares the signals that are in a scope, and ignores the others. The waveform must outlive the writer.
  VcdWriter(const std::filesystem::path& path, const Waveform& waveform, std::string_view timescale);

  VcdWriter(const VcdWriter&) = delete;
  VcdWriter& operator=(const VcdWriter&) = delete;
  /// Writes out what an error in the run has left behind.
  ~VcdWriter();

  bool declares(SignalId signal) const { return !wires_[signal].code.empty(); }

  void set(SignalId signal, std::int64_t value) {
    Wire& wire = wires_[signal];
    wire.next = value;
    if (wire.queued || value == wire.shown) return;
    wire.queued = true;
    queue_.push_back(signal);
  }

  /// Shows what was set, from this time on. Times must increase.
  void commit(std::int64_t time);
  /// Makes the last values last until this time.
  void extend(std::int64_t time);
  void close();

 private:
  struct Wire {
    std::string code;
    std::int64_t shown = 0;
    std::int64_t next = 0;
    bool queued = true;  // stays so for an undeclared signal, which keeps that out of the queue
  };

  void declare(const Scope& scope);
  void flush();
  void put_time(std::int64_t time);
  void put_value(SignalId id);

  const Waveform& waveform_;
  OutputFile file_;
  std::string buffer_;
  Table<SignalId, Wire> wires_;
  std::vector<SignalId> queue_;
  bool started_ = false;
};

}  // namespace taemu
