#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "model/tester/settings.hpp"

// The bytes between a host and a board. link.v is the other side, and docs/board.md gives the protocol.

namespace taemu::hardware {

/// The most cycles in a run on a board.
constexpr std::int64_t max_board_cycles = std::int64_t{1} << 44;

/// What a board says about the tester that it holds.
struct Head {
  std::int64_t hertz = 0;
  std::uint64_t identity = 0;

  bool operator==(const Head&) const = default;
};

/// The bytes of a head, without its checksum.
std::string head_bytes(const Head& head);

/// The first head among the bytes whose checksum is right.
std::optional<Head> find_head(std::string_view bytes);
/// True if the bytes have the start of a head, of any version.
bool mentions_head(std::string_view bytes);

/// Stops all that the board does, and asks for its head.
std::string identify_command();
/// Starts a run, with these draws in the order of the generators.
std::string run_command(std::int64_t cycles, std::span<const std::uint64_t> draws);
/// Lights the LED of a verdict.
std::string show_command(bool passed);

/// A port's place in the words of a record.
struct RecordField {
  PortId port;
  int width = 0;
  bool is_signed = false;
  std::int64_t age = 0;  // the cycles for which its value has been in a synchroniser
};

/// The fields from the lowest bit up. An input that is wired to another device has none.
std::vector<RecordField> record_fields(const Table<PortId, Port>& ports);

/// A pin's value from a cycle on.
struct Sample {
  Cycle from;
  std::int64_t value = 0;
};

/// The values of each pin, from cycle 0 on. One with no field has none.
using Record = Table<PortId, std::vector<Sample>>;

/// Turns the bytes that answer a run command into its record.
class RecordDecoder {
 public:
  enum class State : std::uint8_t { open, whole, overflowed, damaged };

  /// `cycles` is the length of the run at the pins.
  RecordDecoder(const Table<PortId, Port>& ports, std::int64_t cycles);

  /// The length that the board must run for, until the last values have come through.
  std::int64_t board_cycles() const { return board_cycles_; }

  /// Takes bytes while the state is open, and gives the state.
  State feed(std::string_view bytes);
  /// The cycle of the last word.
  Cycle reached() const { return {board_cycles_ - 1 - left_}; }
  /// Only a whole record is true to the pins.
  Record take() { return std::move(record_); }

 private:
  void take_word(std::string_view word);

  std::vector<RecordField> fields_;
  std::int64_t board_cycles_;
  std::size_t word_bytes_ = 0;
  std::int64_t left_;  // the cycles after that of the last word
  State state_ = State::open;
  bool has_overflowed_ = false;
  std::string bytes_;
  std::size_t decoded_ = 0;  // of those bytes
  Record record_;
};

}  // namespace taemu::hardware
