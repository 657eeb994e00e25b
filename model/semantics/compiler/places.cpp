// Loads and stores of variables, arrays and records.

#include <algorithm>
#include <bit>

#include "model/semantics/compiler/expression_compiler.hpp"

namespace taemu {
namespace {

using jit::Condition;
using jit::Operation;

/// The values that a place can hold. A variable with no initialiser starts at 0, even outside its range, and
/// what a reference names may have another range.
Range values_of(const Network& network, const Place& place) {
  if (network.symbols[place.symbol].storage == Symbol::Storage::reference) return all_32_bits;
  const Range declared = network.types[place.type].range;
  return {std::min(declared.low, 0), std::max(declared.high, 0)};
}

}  // namespace

jit::Operand ExpressionCompiler::cell(const Place& place) {
  push_pointer(place);
  const jit::Register pointer = stack_.load();
  out_.apply(Operation::subtract, pointer, unit_.cells.base);
  out_.apply(Operation::subtract, pointer, unit_.cells.offset);
  out_.apply(Operation::shift_right, pointer, std::countr_zero(unsigned{cell_bytes}));
  return stack_.pop();
}

ExpressionCompiler::Address ExpressionCompiler::address_of(const Place& place) {
  const Symbol& symbol = network_.symbols[place.symbol];
  Address address;
  switch (symbol.storage) {
    case Symbol::Storage::state:
    case Symbol::Storage::constant: address.word = unit_.cells + symbol.first * cell_bytes; break;
    case Symbol::Storage::local: address.word = frame_cell(symbol.first); break;
    case Symbol::Storage::reference:
      stack_.push(frame_cell(symbol.first));
      address.is_computed = true;
      break;
  }
  address.word.offset += place.offset * cell_bytes;
  for (const Subscript& subscript : place.subscripts) {
    const Type& array = network_.types[subscript.array];
    const auto stride = static_cast<std::uint32_t>(network_.types[array.element].width * cell_bytes);
    push(subscript.index);
    const jit::Register index = stack_.load();
    if (array.range.low != 0) out_.apply(Operation::subtract, index, array.range.low);
    out_.jump_if(Condition::above, index, array.range.size() - 1, out_.failure());
    std::has_single_bit(stride) ? out_.apply(Operation::shift_left, index, std::countr_zero(stride))
                                : out_.apply(Operation::multiply, index, stride);
    out_.apply(Operation::add, index, address.is_computed ? stack_[1].at : address.word.base);
    if (address.is_computed) stack_.pop_second();
    address.is_computed = true;
  }
  return address;
}

jit::Memory ExpressionCompiler::word_at(const Address& address, std::size_t depth) {
  return address.is_computed ? jit::Memory{stack_.load(depth), address.word.offset} : address.word;
}

void ExpressionCompiler::push_pointer(const Place& place) {
  const Address address = address_of(place);
  const jit::Memory word = word_at(address, 0);
  out_.load_address(address.is_computed ? word.base : stack_.push_register(), word);
}

void ExpressionCompiler::push(const Load& node, ExprId /*id*/) {
  const Address address = address_of(node.place);
  const jit::Memory word = word_at(address, 0);
  if (address.is_computed) stack_.pop();
  stack_.push(word, values_of(network_, node.place));
}

void ExpressionCompiler::push(const Assign& node, ExprId /*id*/) {
  if (assign(node)) stack_.pop_second();
}

bool ExpressionCompiler::assign(const Assign& node) {
  stack_.spill();
  const Address address = address_of(node.target);
  push(node.value);
  std::size_t depth = 1;  // of the pointer
  if (node.op != BinaryOp::comma) {
    // The old value takes the operand's place, and a copy of it becomes the left operand.
    const jit::Memory word = word_at(address, depth++);
    const jit::Register left = stack_.push_register(values_of(network_, node.target));
    out_.move(left, word);
    const ValueStack::Value operand = stack_[1];
    if (std::holds_alternative<std::int64_t>(operand.at)) {
      stack_.push(operand.at, operand.range);
    } else {
      out_.move(stack_.push_register(operand.range), operand.at);
    }
    stack_[2].at = 0;
    if (node.yields_old) {
      out_.move(frame_cell(stack_[2].slot), left);
      stack_[2] = {frame_cell(stack_[2].slot), all_32_bits, stack_[2].slot};
    }
    calculate(node.op);
  }

  const bool is_clock = network_.types[node.target.type].kind == Type::Kind::clock;
  is_clock ? require_in({0, all_32_bits.high}) : fit(node.target.type);
  const jit::Memory word = word_at(address, depth);
  if (network_.symbols[node.target.symbol].storage != Symbol::Storage::local) log_write(word);
  is_clock ? set_clock(word) : out_.move(word, stack_[0].at);
  if (node.op != BinaryOp::comma) node.yields_old ? void(stack_.pop()) : stack_.pop_second();
  return address.is_computed;
}

void ExpressionCompiler::fit(TypeId type) {
  const Type& leaf = network_.types[type];
  leaf.kind == Type::Kind::boolean ? make_boolean() : require_in(leaf.range);
}

void ExpressionCompiler::log_write(jit::Memory word) {
  if (!unit_.is_trial) return;
  const jit::Register entry = stack_.push_register();
  out_.move(entry, in_context::undo);
  out_.jump_if(Condition::equal, entry, in_context::undo_end, out_.failure());
  out_.load_address(jit::Memory{entry, offsetof(Undo, where)}, word);
  out_.move(jit::Memory{entry, offsetof(Undo, old)}, word);
  out_.move(jit::Memory{entry, offsetof(Undo, old)} + running_offset, word + running_offset);
  out_.apply(Operation::add, entry, std::int64_t{sizeof(Undo)});
  out_.move(in_context::undo, stack_.pop());
}

void ExpressionCompiler::push(const Bulk& node, ExprId /*id*/) {
  stack_.spill();
  push_pointer(node.left);
  push_pointer(node.right);
  switch (node.op) {
    case Bulk::Op::copy:
      copy(node.left.type, network_.symbols[node.left.symbol].storage == Symbol::Storage::local);
      return stack_.push(0, {0, 0});
    case Bulk::Op::equal: return compare_cells(network_.types[node.left.type].width);
  }
}

void ExpressionCompiler::copy(TypeId type, bool to_local) {
  spend(network_.types[type].width);
  stack_.load(1);
  stack_.load(0);
  copy_part(type, 0, to_local);
  stack_.pop();
  stack_.pop();
}

// All other values are spilled, so the two pointers stay in their registers.
void ExpressionCompiler::copy_part(TypeId type, std::int32_t offset, bool to_local) {
  const Type& shape = network_.types[type];
  const jit::Memory to{stack_.load(1), offset * cell_bytes};
  const jit::Memory from{stack_.load(0), offset * cell_bytes};
  if (shape.is_leaf()) {
    out_.move(stack_.push_register(), from);
    fit(type);
    if (!to_local) log_write(to);
    out_.move(to, stack_.pop());
  }
  for (const Field& field : shape.fields) copy_part(field.type, offset + field.offset, to_local);
  if (shape.kind != Type::Kind::array) return;
  const auto advance = [&](std::int32_t cells) {
    for (const jit::Register pointer : {to.base, from.base})
      out_.apply(Operation::add, pointer, cells * cell_bytes);
  };
  repeat(static_cast<std::int32_t>(shape.range.size()), [&] {
    copy_part(shape.element, offset, to_local);
    advance(network_.types[shape.element].width);
  });
  advance(-shape.width);
}

void ExpressionCompiler::compare_cells(std::int32_t width) {
  spend(width);
  const jit::Register left = stack_.load(1);
  const jit::Register right = stack_.load(0);
  const jit::Register equal = stack_.push_register({0, 1});
  const jit::Label end = out_.new_label();
  out_.move(equal, 0);
  repeat(width, [&] {
    out_.jump_if(Condition::not_equal, jit::Memory{left}, jit::Memory{right}, end);
    for (const jit::Register pointer : {left, right}) out_.apply(Operation::add, pointer, cell_bytes);
  });
  out_.move(equal, 1);
  out_.bind(end);
  stack_.pop_second();
  stack_.pop_second();
}

}  // namespace taemu
