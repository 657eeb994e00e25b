#include "model/semantics/compiler/value_stack.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "model/semantics/compiler/machine_context.hpp"

namespace taemu {
namespace {

bool uses(const ValueStack::Value& value, jit::Register temporary) {
  const auto* word = std::get_if<jit::Memory>(&value.at);
  return word != nullptr ? word->base == temporary : value.at == jit::Operand(temporary);
}

std::optional<jit::Register> temporary_of(const ValueStack::Value& value) {
  for (const jit::Register temporary : temporaries) {
    if (uses(value, temporary)) return temporary;
  }
  return std::nullopt;
}

}  // namespace

jit::Memory frame_cell(std::int32_t slot) { return {jit::frame_register, slot * cell_bytes}; }

jit::Register ValueStack::push_register(Range range) {
  const jit::Register free = free_register();
  push(free, range);
  return free;
}

jit::Operand ValueStack::pop() {
  const jit::Operand at = values_.back().at;
  values_.pop_back();
  release(1);
  return at;
}

void ValueStack::pop_second() {
  if (values_.back().at == jit::Operand(frame_cell(values_.back().slot))) load();
  (*this)[1] = {values_.back().at, values_.back().range, (*this)[1].slot};
  pop();
}

jit::Register ValueStack::load(std::size_t depth) {
  Value& value = (*this)[depth];
  const std::optional<jit::Register> own = temporary_of(value);
  const jit::Register to = own ? *own : free_register();
  out_.move(to, value.at);
  value.at = to;
  return to;
}

void ValueStack::spill() {
  for (Value& value : values_) {
    if (!std::holds_alternative<std::int64_t>(value.at)) spill(value);
  }
}

void ValueStack::spill(Value& value) {
  if (value.at != jit::Operand(frame_cell(value.slot))) out_.move(frame_cell(value.slot), value.at);
  value.at = frame_cell(value.slot);
}

jit::Register ValueStack::free_register() {
  for (const jit::Register temporary : temporaries) {
    if (std::none_of(values_.begin(), values_.end(), [&](const Value& one) { return uses(one, temporary); }))
      return temporary;
  }
  Value& deepest = *std::find_if(values_.begin(), values_.end(), temporary_of);
  const jit::Register freed = *temporary_of(deepest);
  spill(deepest);
  return freed;
}

std::int32_t ValueStack::reserve(std::int32_t cells) {
  if (cells > max_frame_cells - top_)
    throw jit::CompileFailure(fmt::format("nested calls have more than {} cells of locals", max_frame_cells));
  top_ += cells;
  frame_size_ = std::max(frame_size_, top_);
  return top_ - cells;
}

}  // namespace taemu
