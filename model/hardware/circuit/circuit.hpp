#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <string>
#include <vector>

#include "model/support/ids.hpp"

// A synchronous design as one word-level dataflow graph. Every node is an integer, and its width follows
// from the values that it can take. All registers share one clock and one synchronous reset.

namespace taemu::hardware {

using NodeId = Id<struct NodeTag>;
using NetId = Id<struct NetTag>;
using UnitId = Id<struct UnitTag>;
using CauseId = Id<struct CauseTag>;

/// The range of a node's values, from `low` to `high` inclusive.
struct Bounds {
  std::int64_t low = 0;
  std::int64_t high = 1;

  bool is_signed() const { return low < 0; }
  bool is_bit() const { return low >= 0 && high <= 1; }
  bool contains(std::int64_t value) const { return low <= value && value <= high; }
  bool contains(Bounds inner) const { return low <= inner.low && inner.high <= high; }
  /// The number of bits. A signed range is in two's complement, and has at least 2.
  int width() const;
  /// Truncates a value to `width` bits, and extends the sign if the range is signed.
  std::int64_t wrap(std::int64_t value) const;

  static Bounds of_bits(int count) { return {0, static_cast<std::int64_t>((std::uint64_t{1} << count) - 1)}; }
  bool operator==(const Bounds&) const = default;
};

constexpr Bounds one_bit{0, 1};
constexpr Bounds any_word{std::numeric_limits<std::int64_t>::min(), std::numeric_limits<std::int64_t>::max()};

Bounds hull(Bounds a, Bounds b);

/// The operation of a node. Arithmetic is exact, up to wrapping at 64 bits. Only `slice` drops bits.
enum class Op : std::uint8_t {
  constant,
  input,
  stored,  // what a register holds
  wire,    // its operand, under a name
  invert,  // of one bit
  bit_and,
  bit_or,
  bit_xor,
  add,
  subtract,
  multiply,
  divide,     // towards zero; 0 for a zero divisor
  remainder,  // likewise
  shift_left,
  shift_right,  // keeps the sign
  equal,
  less,
  choose,  // the second operand if the first is 1, else the third
  slice,   // the bits from position `value` up, as many as its bounds need
};

/// One operation of the dataflow graph, with the range of its result.
struct Node {
  Op op = Op::constant;
  std::array<NodeId, 3> operands;  // the unused ones are none
  std::int64_t value = 0;          // of a constant or a slice; the net of an input, a register or a wire
  Bounds bounds;
  CauseId cause;  // of the first that needed it; it takes no part in comparisons

  bool has_net() const { return op == Op::input || op == Op::stored || op == Op::wire; }
  NetId net() const { return NetId(value); }
  bool operator==(const Node& other) const {
    return op == other.op && operands == other.operands && value == other.value && bounds == other.bounds;
  }
};

/// What some logic was built for, in the model's terms.
struct Cause {
  std::string part;    // such as a process
  std::string detail;  // such as one of its edges; may be empty
};

/// A named input, register or wire. The texts come from the model, and the printers make them legal HDL.
struct Net {
  UnitId unit;  // a wire may have none; then each unit that reads it computes it
  std::string name;
  std::string meaning;              // in the model's terms, with the place in its file
  std::vector<std::string> values;  // names for a register's values, from 0; may be empty
  std::int64_t reset = 0;
  NodeId next;  // what a register takes at each clock edge
};

/// A module. It holds its nets, and the nameless logic that leads to them from other nets.
struct Unit {
  std::string name;
  std::string meaning;
  bool qualifies = false;  // outside the unit, its name prefixes those of its nets
};

/// An output port of the whole design.
struct Output {
  std::string name;
  int width = 0;              // 0 for a single bit, as opposed to a vector of one
  std::vector<NodeId> parts;  // of equal width, the lowest first
};

/// A signal that the emulator has too, so that the two can be compared.
struct Tap {
  enum class Kind : std::uint8_t {
    count,  // the cycle within the tick
    tick,
    stage,
    now,
    overrun,
    timelock,
    evaluation,
    conformance,
    cell,  // a location, a variable or a narrow clock's counter
    stamp,
    comparator,
    req,
    ack,
    served,
    generator,
    nap,
    monitor,
    pin,
    selection,  // which of the `count` edges has its `ack` high; 0 if none has
  };

  Kind kind{};
  std::int32_t index = 0;  // of the cell, comparator, edge, process, query or port
  NodeId node;             // a net or a constant
  std::string meaning;
  std::int32_t count = 1;  // of the edges from `index` on, which the hardware has as one
};

/// A whole design: its dataflow graph, its named nets and modules, and its ports.
struct Circuit {
  static constexpr UnitId top{0};

  Table<NodeId, Node> nodes;  // operands come first; only `Net::next` points ahead
  Table<NetId, Net> nets;
  Table<UnitId, Unit> units;
  Table<CauseId, Cause> causes;
  std::vector<NodeId> inputs;
  std::vector<Output> outputs;
  std::vector<Tap> taps;
  std::vector<std::string> heading;  // lines that say what the circuit was made from
  std::vector<std::string> notes;    // where it may judge a device otherwise than the emulator does

  const Net& net_of(NodeId node) const { return nets[nodes[node].net()]; }
  bool is_constant(NodeId node) const { return nodes[node].op == Op::constant; }
};

}  // namespace taemu::hardware
