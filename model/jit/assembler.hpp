#pragma once

#include <cstdint>
#include <optional>
#include <stdexcept>
#include <variant>

namespace taemu::jit {

/// Thrown when there can be no machine code. `what()` gives the reason, as a clause.
class CompileFailure : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// One of twelve 64-bit registers. Routines have no calling convention but what their authors agree on.
enum class Register : std::uint8_t {};

constexpr int register_count = 12;
constexpr Register context_register{0};  // points to the Context throughout
constexpr Register frame_register{1};    // starts as Context::frames
constexpr Register value_register{2};    // the argument and the result of Runtime::run

/// The word at `base + 8 * index + offset`.
struct Memory {
  Register base{};
  std::int32_t offset = 0;
  std::optional<Register> index;

  Memory operator+(std::int32_t bytes) const { return {base, offset + bytes, index}; }
  bool operator==(const Memory&) const = default;
};

using Operand = std::variant<std::int64_t, Register, Memory>;

/// The operations on words. A shift count must be from 0 to 63, and `shift_right` keeps the sign. `divide`
/// and `remainder` take values of 32 bits, and a divisor other than 0 and -1.
enum class Operation : std::uint8_t {
  add,
  subtract,
  bit_and,
  bit_or,
  bit_xor,
  // These need a register as their target.
  multiply,
  divide,
  remainder,
  shift_left,
  shift_right,
  minimum,
  maximum,
};

/// The tests of two words. Each stands next to its opposite.
enum class Condition : std::uint8_t {
  less,
  greater_equal,
  greater,
  less_equal,
  equal,
  not_equal,
  above,  // without a sign
  not_above,
  common_bits,
  no_common_bits,
};

constexpr Condition opposite(Condition condition) {
  return static_cast<Condition>(static_cast<unsigned>(condition) ^ 1U);
}

enum class Label : std::uint32_t {};

/// The address of machine code that ends with a return.
using Routine = const void*;

/// The start of the memory that a routine works on.
struct Context {
  void* stack_pointer = nullptr;  // where a failure returns to
  void* frames = nullptr;
};

/// A function that machine code may call. It gives false to make the routine fail.
using HostFunction = bool (*)(Context& context, std::int64_t argument) noexcept;

/// Writes one routine, in instructions that are the same for every processor. It does not optimise.
class Assembler {
 public:
  virtual ~Assembler() = default;

  virtual void move(Operand to, Operand from) = 0;
  virtual void load_byte(Register to, Memory from) = 0;
  virtual void load_address(Operand to, Memory of) = 0;
  /// `target = target operation right`.
  virtual void apply(Operation operation, Operand target, Operand right) = 0;
  /// Wraps a value to 32 bits with a sign.
  virtual void wrap(Register value) = 0;
  /// Sets `to` to 1 or 0.
  virtual void set_if(Register to, Condition condition, Operand left, Operand right) = 0;
  /// Clears the lowest set bit of `bits`, which must have one, and gives its position.
  virtual void take_lowest_bit(Register position, Register bits) = 0;

  virtual Label new_label() = 0;
  virtual void bind(Label label) = 0;
  /// A jump to this label leaves all routines at once, and makes Runtime::run fail.
  virtual Label failure() = 0;
  virtual void jump(Label label) = 0;
  virtual void jump_if(Condition condition, Operand left, Operand right, Label label) = 0;
  /// Goes on in the routine whose address is in this word.
  virtual void jump(Memory routine) = 0;
  virtual void call(Routine routine) = 0;
  /// Keeps all registers.
  virtual void call(HostFunction function, Operand argument) = 0;
  virtual void return_to_caller() = 0;

  /// Ends the routine, and puts it where it can run. Throws CompileFailure.
  virtual Routine finish() = 0;
};

}  // namespace taemu::jit
