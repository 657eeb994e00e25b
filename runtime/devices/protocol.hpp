#pragma once

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdint>
#include <cstring>
#include <stdexcept>
#include <string>
#include <string_view>
#include <sys/socket.h>
#include <type_traits>
#include <vector>

// The protocol between taemu and a device's process. taemu sends a Setup and then any number of CycleRanges,
// and each gets one Answer. Verilator's builds include this too, so it needs only the standard library.

namespace taemu::protocol {

/// The protocol's version. It is sent before the Setup, since a plug-in may be left from another release.
constexpr std::int64_t version = 4;
/// A cycle later than the end of any run.
constexpr std::int64_t never = std::int64_t{1} << 62;

/// The signal for a device that has run out of time. The device may answer with a Failure that gives the line
/// it is in.
constexpr int where_signal = SIGALRM;

using Values = std::vector<std::int64_t>;  // one for each pin

/// What a Pin carries. An `inout` port takes three Pins in a row, with one name and width: its `level`, its
/// `enable` and its `outside`.
enum class Part : std::uint8_t {
  whole,    // of an `in` or `out` port, or an input that is tied to a constant
  level,    // an output: the bits that the device drives, and 0 for the others
  enable,   // an output: a mask of the bits that it drives
  outside,  // an input: the line as the other drivers and its resistor would leave it
};

/// What a device reads from an `inout` pin, given the pin's three parts.
constexpr std::int64_t line_value(std::int64_t level, std::int64_t enable, std::int64_t outside) {
  return (level & enable) | (outside & ~enable);
}

/// The pins of a module that leaves the tri-state buffer of an `inout` port to its pad.
struct SplitPins {
  std::string enable;  // empty if the module has a real `inout`
  bool enable_is_low = false;
  std::string output;  // empty for an open drain, which drives 0
  std::string input;   // empty if the module does not read the line

  void each(auto&& visit) { visit(enable, enable_is_low, output, input); }
};

struct Pin {
  std::string name;
  bool is_output = false;
  bool is_event = false;
  std::int64_t low = 0;
  std::int64_t high = 0;
  std::int64_t width = 0;
  std::int64_t initial = 0;
  std::int64_t pulse = 0;
  Part part = Part::whole;
  SplitPins split;

  void each(auto&& visit) { visit(name, is_output, is_event, low, high, width, initial, pulse, part, split); }
};

struct Parameter {
  std::string name;
  std::int64_t value = 0;

  void each(auto&& visit) { visit(name, value); }
};

/// All that a device's process needs to start.
struct Setup {
  std::int64_t hertz = 0;  // of the base clock
  std::vector<Pin> pins;   // in the order of the ports, but with the ties last
  std::vector<Parameter> parameters;
  std::uint64_t seed = 1;  // of its random numbers
  bool is_wired = false;   // it runs in step with another device
  bool is_trial = false;   // only to find errors, so it prints nothing

  /// The device's own clock; 0 for a module that runs on the base clock.
  std::int64_t device_hertz = 0;

  std::string script;  // of Lua

  std::string clock;  // of Verilog and VHDL
  std::string reset;  // may be empty
  bool reset_is_low = false;
  bool starts_random = false;  // registers with no initial value start from the seed

  std::string firmware;  // of an AVR: the path of its ELF or Intel HEX file
  std::string mcu;

  void each(auto&& visit) {
    visit(hertz, pins, parameters, seed, is_wired, is_trial, device_hertz, script, clock, reset, reset_is_low,
          starts_random, firmware, mcu);
  }
};

/// A range of cycles with the same inputs. The cycles between two ranges were idle. A range may begin with
/// the last cycle of the one before, if that cycle's inputs have changed since.
struct CycleRange {
  std::int64_t from = 0;
  std::int64_t until = 0;
  Values values;
  /// The range is the last cycle again. A wired device gets one whenever a line of its `inout` pins has
  /// changed, after every device has run that cycle.
  bool is_revision = false;
  /// The revision in which the clock of a wired module falls, if that is the base clock.
  bool is_falling_edge = false;

  void each(auto&& visit) { visit(from, until, values, is_revision, is_falling_edge); }
};

struct Failure {
  std::string message;  // empty if all is well
  std::string file;     // as the device knows it; empty for a script
  std::int64_t line = 0;
  std::int64_t pin = -1;  // the index of the pin at fault, if any

  void each(auto&& visit) { visit(message, file, line, pin); }
};

/// A device's reply to a Setup or a CycleRange.
struct Answer {
  std::int64_t reached = 0;     // the cycle in which an output changed or it failed, or else `until`
  std::int64_t idle_until = 0;  // if the inputs stay as they are
  Values values;
  Failure failure;

  void each(auto&& visit) { visit(reached, idle_until, values, failure); }
};

/// One end of the socket. Each message is its length and then its fields.
class Link {
 public:
  explicit Link(int socket) : socket_(socket) {}

  /// `send` and `receive` return false if the other end has gone, or, with errno EAGAIN, if the socket's time
  /// limit ran out.
  bool send(auto& message) {
    out_.assign(sizeof(std::int64_t), '\0');
    put(message);
    const std::int64_t length = std::ssize(out_);
    std::memcpy(out_.data(), &length, sizeof length);
    for (std::string_view rest = out_; !rest.empty();) {
      const ssize_t count = ::send(socket_, rest.data(), rest.size(), MSG_NOSIGNAL);
      if (count < 0 && errno != EINTR) return false;
      if (count > 0) rest.remove_prefix(count);
    }
    return true;
  }

  bool receive(auto& message) {
    std::int64_t length = 0;
    if (!fill(sizeof length)) return false;
    unread_ = in_;
    get(length);
    if (!fill(length)) return false;
    unread_ = std::string_view(in_).substr(0, length).substr(sizeof length);
    get(message);
    in_.erase(0, length);
    return true;
  }

 private:
  bool fill(std::size_t size) {
    while (in_.size() < size) {
      errno = 0;
      const ssize_t count = recv(socket_, block_.data(), block_.size(), 0);
      if (count <= 0 && errno != EINTR) return false;
      if (count > 0) in_.append(block_.data(), count);
    }
    return true;
  }

  template <class Value>
  void put(Value& value) {
    if constexpr (std::is_scalar_v<Value>) {
      out_.append(reinterpret_cast<const char*>(&value), sizeof value);
    } else if constexpr (requires { value.size(); }) {
      const std::size_t size = value.size();
      put(size);
      for (auto& element : value) put(element);
    } else {
      value.each([this](auto&... fields) { (this->put(fields), ...); });
    }
  }

  template <class Value>
  void get(Value& value) {
    if constexpr (std::is_scalar_v<Value>) {
      expect(sizeof value);
      std::memcpy(&value, unread_.data(), sizeof value);
      unread_.remove_prefix(sizeof value);
    } else if constexpr (requires { value.size(); }) {
      std::size_t size = 0;
      get(size);
      expect(size);
      value.resize(size);
      for (auto& element : value) get(element);
    } else {
      value.each([this](auto&... fields) { (this->get(fields), ...); });
    }
  }

  void expect(std::size_t size) const {
    if (size > unread_.size()) throw std::length_error("a message between taemu and a device is cut short");
  }

  int socket_;
  std::string out_;
  std::string in_;
  std::string_view unread_;
  std::array<char, 4096> block_{};
};

}  // namespace taemu::protocol
