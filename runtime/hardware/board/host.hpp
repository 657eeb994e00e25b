#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <optional>

#include "runtime/hardware/board/link.hpp"
#include "runtime/os/serial_port.hpp"

namespace taemu::hardware {

/// The host's end of the link to a board. Its functions throw ToolFailure, which says what is wrong with the
/// link.
class Host {
 public:
  struct Options {
    std::filesystem::path port;
    std::string title;                                             // of the board, for messages
    std::chrono::milliseconds patience = std::chrono::seconds(2);  // for the next byte
    std::function<bool()> should_stop;
  };

  /// Opens the port, and asks the board what it holds.
  explicit Host(Options options);

  /// Nothing if the work was stopped.
  const std::optional<Head>& head() const { return head_; }

  /// Makes one run. Gives nothing if the work is stopped.
  std::optional<Record> run(const Table<PortId, Port>& ports, std::int64_t cycles,
                            std::span<const std::uint64_t> draws, std::uint64_t seed);
  void show(bool passed);

 private:
  std::optional<Head> identify();
  void send(std::string_view bytes);
  /// The next bytes; none if the patience runs out or the work is stopped.
  std::string receive(std::chrono::milliseconds patience);
  [[noreturn]] void fail(const std::string& problem, std::string_view advice) const;

  Options options_;
  std::optional<os::SerialPort> port_;
  std::optional<Head> head_;
};

}  // namespace taemu::hardware
