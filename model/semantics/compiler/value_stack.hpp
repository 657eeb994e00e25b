#pragma once

#include <array>
#include <vector>

#include "model/jit/assembler.hpp"
#include "model/network/type.hpp"

namespace taemu {

/// The registers that compiled expressions overwrite. Their caller may keep values in the later ones.
inline constexpr std::array temporaries{jit::value_register, jit::Register{3}, jit::Register{4},
                                        jit::Register{5}};

/// The operands that an expression has computed and not yet used, as its compiler sees them. A number or a
/// variable is loaded only once that is needed. Each value has a cell in the frame to be spilled to.
///
/// Depths count from the top. Taking a register never spills the top three values.
class ValueStack {
 public:
  struct Value {
    jit::Operand at;
    Range range;  // of an integer of the model; it means nothing for a pointer or a time
    std::int32_t slot = 0;
  };

  /// The frame's first `locals` cells are taken.
  ValueStack(jit::Assembler& out, std::int32_t locals) : out_(out) { reserve(locals); }

  Value& operator[](std::size_t depth) { return values_[values_.size() - 1 - depth]; }
  void push(jit::Operand at, Range range = all_32_bits) { values_.push_back({at, range, reserve(1)}); }
  /// Pushes a free register, and gives it.
  jit::Register push_register(Range range = all_32_bits);
  /// The result must be used before a register is taken.
  jit::Operand pop();
  /// Pops the value below the top one.
  void pop_second();

  /// Puts a value into a register of its own, which the caller may overwrite.
  jit::Register load(std::size_t depth = 0);
  /// Moves all values to the frame. This must come before a branch, a call, and a write to a variable.
  void spill();

  /// Takes cells of the frame, and gives the first. They and the values are released in reverse order.
  /// Throws jit::CompileFailure past `max_frame_cells`.
  std::int32_t reserve(std::int32_t cells);
  void release(std::int32_t cells) { top_ -= cells; }
  /// The most cells that were ever taken.
  std::int32_t frame_size() const { return frame_size_; }

 private:
  jit::Register free_register();
  void spill(Value& value);

  jit::Assembler& out_;
  std::vector<Value> values_;
  std::int32_t top_ = 0;
  std::int32_t frame_size_ = 0;
};

/// A cell of the current frame.
jit::Memory frame_cell(std::int32_t slot);

}  // namespace taemu
