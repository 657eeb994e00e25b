#pragma once

#include <chrono>
#include <filesystem>
#include <string>
#include <string_view>

namespace taemu::os {

/// The rate of a SerialPort. Its frames have 8 data bits, no parity and one stop bit.
constexpr int serial_baud = 1'000'000;

/// One end of a serial line. Its functions throw std::system_error, also once the other end is gone.
class Terminal {
 public:
  Terminal(const Terminal&) = delete;
  Terminal& operator=(const Terminal&) = delete;

  /// Gives the bytes that have come, and waits this long for the first.
  std::string read(std::chrono::milliseconds patience) const;
  /// Writes as many bytes as there is room for, and gives their number.
  std::size_t write(std::string_view bytes) const;

 protected:
  explicit Terminal(int descriptor);
  ~Terminal();

  int descriptor() const { return descriptor_; }

 private:
  int descriptor_;
};

/// A serial port that no other taemu has open.
class SerialPort : public Terminal {
 public:
  explicit SerialPort(const std::filesystem::path& device);
};

/// The far end of a new pseudo-terminal.
class PseudoTerminal : public Terminal {
 public:
  PseudoTerminal();

  /// What a SerialPort opens to talk to it.
  const std::filesystem::path& device() const { return device_; }

 private:
  std::filesystem::path device_;
};

}  // namespace taemu::os
