#include "runtime/hardware/board/link.hpp"

#include <algorithm>

#include <boost/crc.hpp>

namespace taemu::hardware {
namespace {

constexpr std::string_view head_mark = "taemu";
constexpr char link_version = 1;
constexpr std::size_t head_size = 18;
constexpr std::size_t sum_size = 4;
constexpr int stamp_bits = 16;
constexpr int first_field_bit = stamp_bits + 1;

/// The upper half of a command's byte. No ASCII text, such as a program's probe for a modem, has one.
enum class Opcode : std::uint8_t { load = 0xA, identify, run, show };

char command_byte(Opcode opcode, std::uint64_t nibble = 0) {
  return static_cast<char>(static_cast<unsigned>(opcode) << 4U | (nibble & 0xFU));
}

/// Bits that are sent from the lowest up.
std::uint64_t bits_at(std::string_view bytes, int first, int count) {
  std::uint64_t value = 0;
  for (int bit = first + count; bit-- > first;)
    value = value << 1U | (static_cast<unsigned char>(bytes[bit / 8]) >> (bit % 8) & 1U);
  return value;
}

bool ends_in_its_sum(std::string_view bytes) {
  boost::crc_32_type sum;
  sum.process_bytes(bytes.data(), bytes.size() - sum_size);
  return bits_at(bytes.substr(bytes.size() - sum_size), 0, 32) == sum.checksum();
}

}  // namespace

std::string head_bytes(const Head& head) {
  std::string bytes = std::string(head_mark) + link_version;
  for (int i = 0; i < 4; ++i) bytes += static_cast<char>(head.hertz >> (8 * i));
  for (int i = 0; i < 8; ++i) bytes += static_cast<char>(head.identity >> (8 * i));
  return bytes;
}

std::optional<Head> find_head(std::string_view bytes) {
  const std::string start = std::string(head_mark) + link_version;
  for (std::size_t at = bytes.find(start); at != std::string_view::npos; at = bytes.find(start, at + 1)) {
    const std::string_view head = bytes.substr(at, head_size + sum_size);
    if (head.size() < head_size + sum_size || !ends_in_its_sum(head)) continue;
    const std::string_view facts = head.substr(start.size());
    return Head{static_cast<std::int64_t>(bits_at(facts, 0, 32)), bits_at(facts, 32, 64)};
  }
  return std::nullopt;
}

bool mentions_head(std::string_view bytes) { return bytes.find(head_mark) != std::string_view::npos; }

std::string identify_command() { return {command_byte(Opcode::identify)}; }

std::string run_command(std::int64_t cycles, std::span<const std::uint64_t> draws) {
  std::string bytes;
  const auto load = [&](std::uint64_t value, int bits) {
    for (int shift = bits - 4; shift >= 0; shift -= 4) bytes += command_byte(Opcode::load, value >> shift);
  };
  // They form one shift register, which starts with the length.
  for (std::size_t i = draws.size(); i-- > 0;) load(draws[i], 64);
  load(cycles - 1, std::countr_zero<std::uint64_t>(max_board_cycles));
  return bytes + command_byte(Opcode::run);
}

std::string show_command(bool passed) { return {command_byte(Opcode::show, passed ? 1 : 0)}; }

std::vector<RecordField> record_fields(const Table<PortId, Port>& ports) {
  std::vector<RecordField> fields;
  for (const PortId id : ports.ids()) {
    const Port& port = ports[id];
    if (!port.source)
      fields.push_back({id, port.width(), port.values.low < 0, port.from_device ? port.sync : 0});
  }
  return fields;
}

RecordDecoder::RecordDecoder(const Table<PortId, Port>& ports, std::int64_t cycles)
    : fields_(record_fields(ports)), board_cycles_(cycles), record_(ports.size()) {
  std::size_t bits = first_field_bit;
  for (const RecordField& field : fields_) {
    board_cycles_ = std::max(board_cycles_, cycles + field.age);
    bits += field.width;
  }
  word_bytes_ = (bits + 7) / 8;
  left_ = board_cycles_;
}

RecordDecoder::State RecordDecoder::feed(std::string_view bytes) {
  if (state_ == State::open) bytes_ += bytes;
  while (state_ == State::open) {
    const bool is_at_sum = left_ == 0 || has_overflowed_;
    if (bytes_.size() - decoded_ < (is_at_sum ? sum_size : word_bytes_)) break;
    if (!is_at_sum) {
      take_word(std::string_view(bytes_).substr(decoded_, word_bytes_));
      decoded_ += word_bytes_;
    } else if (ends_in_its_sum(std::string_view(bytes_).substr(0, decoded_ + sum_size))) {
      state_ = has_overflowed_ ? State::overflowed : State::whole;
    } else {
      state_ = State::damaged;
    }
  }
  return state_;
}

void RecordDecoder::take_word(std::string_view word) {
  constexpr std::int64_t mask = (1 << stamp_bits) - 1;
  // The stamp is the low part of the count of cycles left, once it has gone on to the next cycle. A word
  // comes whenever that part wraps, so the high part is that of the cycle after the last word.
  const std::int64_t left =
      ((left_ - 1) & ~mask) | ((static_cast<std::int64_t>(bits_at(word, 0, stamp_bits)) + 1) & mask);
  if (left >= left_ || (decoded_ == 0 && left != left_ - 1)) {
    state_ = State::damaged;
    return;
  }
  left_ = left;
  has_overflowed_ = bits_at(word, stamp_bits, 1) != 0;
  int first = first_field_bit;
  for (const RecordField& field : fields_) {
    auto value = static_cast<std::int64_t>(bits_at(word, first, field.width));
    first += field.width;
    if (field.is_signed && value >> (field.width - 1) != 0) value -= std::int64_t{1} << field.width;
    // What a synchroniser held at its reset is no value of the pin.
    const Cycle from = std::max(Cycle{0}, reached() - field.age);
    std::vector<Sample>& samples = record_[field.port];
    if (!samples.empty() && samples.back().from == from) samples.pop_back();
    if (samples.empty() || samples.back().value != value) samples.push_back({from, value});
  }
}

}  // namespace taemu::hardware
