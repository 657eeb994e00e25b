// The back end for x86-64, with the System V calling convention. rax, rcx and rdx are its scratch registers.

#include <array>
#include <bit>
#include <cstddef>
#include <utility>

#include <asmjit/x86.h>

#include "model/jit/backend.hpp"
#include "model/jit/runtime.hpp"

namespace taemu::jit {
namespace {

namespace x86 = asmjit::x86;

class X86Backend final : public Backend {
 public:
  explicit X86Backend(CodeMemory& memory) : Backend(memory) { attach(asmjit::Arch::kX64, out_); }

  void move(Operand to, Operand from) override {
    if (to == from) return;
    if (const auto* number = std::get_if<std::int64_t>(&from);
        number != nullptr && std::holds_alternative<Register>(to)) {
      out_.mov(native(std::get<Register>(to)), *number);
    } else {
      emit(x86::Inst::kIdMov, target(to), from);
    }
  }

  void load_byte(Register to, Memory from) override { out_.movzx(native(to).r32(), native(from, 1)); }

  void load_address(Operand to, Memory of) override {
    if (const auto* result = std::get_if<Register>(&to)) {
      out_.lea(native(*result), native(of));
    } else {
      out_.lea(x86::rax, native(of));
      out_.mov(native(std::get<Memory>(to)), x86::rax);
    }
  }

  void apply(Operation operation, Operand to, Operand right) override {
    switch (operation) {
      case Operation::add: return emit(x86::Inst::kIdAdd, target(to), right);
      case Operation::subtract: return emit(x86::Inst::kIdSub, target(to), right);
      case Operation::bit_and: return emit(x86::Inst::kIdAnd, target(to), right);
      case Operation::bit_or: return change_bits(x86::Inst::kIdOr, x86::Inst::kIdBts, to, right);
      case Operation::bit_xor: return change_bits(x86::Inst::kIdXor, x86::Inst::kIdBtc, to, right);
      case Operation::multiply: return emit(x86::Inst::kIdImul, target(to), right);
      case Operation::divide: return divide(std::get<Register>(to), right, x86::eax);
      case Operation::remainder: return divide(std::get<Register>(to), right, x86::edx);
      case Operation::shift_left: return shift(x86::Inst::kIdShl, to, right);
      case Operation::shift_right: return shift(x86::Inst::kIdSar, to, right);
      case Operation::minimum: return replace(x86::Inst::kIdCmovg, to, right);
      case Operation::maximum: return replace(x86::Inst::kIdCmovl, to, right);
    }
  }

  void wrap(Register value) override { out_.movsxd(native(value), native(value).r32()); }

  void set_if(Register to, Condition condition, Operand left, Operand right) override {
    out_.xor_(x86::edx, x86::edx);
    out_.set(compare(condition, left, right), x86::dl);
    out_.mov(native(to), x86::rdx);
  }

  void take_lowest_bit(Register position, Register bits) override {
    // An older processor runs this as `bsf`, which gives the same.
    out_.tzcnt(native(position), native(bits));
    out_.lea(x86::rax, x86::ptr(native(bits), -1));
    out_.and_(native(bits), x86::rax);
  }

  void jump(Label label) override { out_.jmp(Backend::native(label)); }
  void jump_if(Condition condition, Operand left, Operand right, Label label) override {
    out_.j(compare(condition, left, right), Backend::native(label));
  }
  void jump(Memory routine) override { out_.jmp(native(routine)); }
  void call(Routine routine) override { out_.call(asmjit::imm(routine)); }

  void call(HostFunction function, Operand argument) override {
    const std::array caller_saved{x86::rdi, x86::rsi, x86::r8, x86::r9, x86::r10, x86::r11};
    load(x86::rcx, argument);
    push(caller_saved);
    // The stack is aligned to 16 bytes, with the old pointer on top.
    out_.mov(x86::rax, x86::rsp);
    out_.and_(x86::rsp, -16);
    out_.push(x86::rax);
    out_.push(x86::rax);
    out_.mov(x86::rdi, native(context_register));
    out_.mov(x86::rsi, x86::rcx);
    out_.mov(x86::rax, std::bit_cast<std::intptr_t>(function));
    out_.call(x86::rax);
    out_.pop(x86::rsp);
    pop(caller_saved);
    out_.test(x86::al, x86::al);
    out_.jz(Backend::native(failure()));
  }

  void return_to_caller() override { out_.ret(); }

  void write_entry() override {
    const std::array callee_saved{x86::rbx, x86::rbp, x86::r12, x86::r13, x86::r14, x86::r15};
    push(callee_saved);
    out_.mov(native(context_register), x86::rdi);
    out_.mov(native(value_register), x86::rdx);
    move(frame_register, Memory{context_register, offsetof(Context, frames)});
    out_.push(stack_pointer());
    // The call puts its return address here.
    out_.lea(x86::rax, x86::ptr(x86::rsp, -8));
    out_.mov(stack_pointer(), x86::rax);
    out_.call(x86::rsi);
    out_.pop(stack_pointer());
    out_.mov(x86::rax, native(value_register));
    pop(callee_saved);
    out_.ret();
  }

 private:
  void write_failure() override {
    out_.mov(x86::rsp, stack_pointer());
    move(value_register, Runtime::failed);
    out_.ret();
  }

  static x86::Gpq native(Register name) {
    constexpr std::array<x86::Gpq, register_count> registers{x86::rbx, x86::rbp, x86::rdi, x86::rsi,
                                                             x86::r8,  x86::r9,  x86::r10, x86::r11,
                                                             x86::r12, x86::r13, x86::r14, x86::r15};
    return registers.at(static_cast<std::size_t>(name));
  }
  static x86::Mem native(Memory word, std::uint32_t bytes = 8) {
    return word.index ? x86::ptr(native(word.base), native(*word.index), 3, word.offset, bytes)
                      : x86::ptr(native(word.base), word.offset, bytes);
  }
  static x86::Mem stack_pointer() { return native({context_register, offsetof(Context, stack_pointer)}); }

  /// A register or a word in memory.
  static asmjit::Operand target(Operand operand) {
    if (const auto* word = std::get_if<Memory>(&operand)) return native(*word);
    return native(std::get<Register>(operand));
  }
  /// The same; a number goes through `scratch`.
  asmjit::Operand target(Operand operand, const x86::Gpq& scratch) {
    return std::holds_alternative<std::int64_t>(operand) ? load(scratch, operand) : target(operand);
  }

  x86::Gpq load(x86::Gpq scratch, Operand from) {
    const auto* number = std::get_if<std::int64_t>(&from);
    out_.emit(x86::Inst::kIdMov, scratch, number != nullptr ? asmjit::imm(*number) : target(from));
    return scratch;
  }

  /// Writes an instruction with two operands. The right one goes through rax if it does not fit.
  void emit(asmjit::InstId instruction, const asmjit::Operand& left, Operand right) {
    const auto* number = std::get_if<std::int64_t>(&right);
    if (number != nullptr && std::in_range<std::int32_t>(*number)) {
      out_.emit(instruction, left, asmjit::imm(*number));
    } else if (number != nullptr || (left.isMem() && std::holds_alternative<Memory>(right))) {
      out_.emit(instruction, left, load(x86::rax, right));
    } else {
      out_.emit(instruction, left, target(right));
    }
  }

  /// The position of a number's only bit, if that is too high for an instruction's own operand.
  static std::optional<int> high_bit(Operand operand) {
    const auto* number = std::get_if<std::int64_t>(&operand);
    if (number == nullptr || std::in_range<std::int32_t>(*number)) return std::nullopt;
    const auto bits = static_cast<std::uint64_t>(*number);
    return std::has_single_bit(bits) ? std::optional(std::countr_zero(bits)) : std::nullopt;
  }

  void change_bits(asmjit::InstId by_mask, asmjit::InstId by_position, Operand to, Operand mask) {
    const std::optional<int> bit = std::holds_alternative<Register>(to) ? high_bit(mask) : std::nullopt;
    bit ? emit(by_position, target(to), *bit) : emit(by_mask, target(to), mask);
  }

  void divide(Register to, Operand divisor, const x86::Gpd& result) {
    load(x86::rcx, divisor);
    out_.mov(x86::eax, native(to).r32());
    out_.cdq(x86::edx, x86::eax);
    out_.idiv(x86::edx, x86::eax, x86::ecx);
    out_.movsxd(native(to), result);
  }

  void shift(asmjit::InstId instruction, Operand to, Operand count) {
    if (std::holds_alternative<std::int64_t>(count)) return emit(instruction, target(to), count);
    out_.emit(instruction, target(to), load(x86::rcx, count).r8());
  }

  void replace(asmjit::InstId conditional_move, Operand to, Operand right) {
    const asmjit::Operand other = target(right, x86::rax);
    out_.emit(x86::Inst::kIdCmp, target(to), other);
    out_.emit(conditional_move, target(to), other);
  }

  /// Sets the flags, and gives the condition on them.
  x86::CondCode compare(Condition condition, Operand left, Operand right) {
    using enum x86::CondCode;
    if (condition < Condition::common_bits) {
      constexpr std::array codes{kL, kGE, kG, kLE, kE, kNE, kA, kBE};
      emit(x86::Inst::kIdCmp, target(left, x86::rcx), right);
      return codes.at(static_cast<std::size_t>(condition));
    }
    const bool common = condition == Condition::common_bits;
    if (const std::optional<int> bit = high_bit(right)) {
      emit(x86::Inst::kIdBt, target(left, x86::rcx), *bit);
      return common ? kC : kNC;
    }
    if (std::holds_alternative<Memory>(right)) std::swap(left, right);
    emit(x86::Inst::kIdTest, target(left, x86::rcx), right);
    return common ? kNZ : kZ;
  }

  void push(const std::array<x86::Gpq, 6>& registers) {
    for (const x86::Gpq& saved : registers) out_.push(saved);
  }
  void pop(const std::array<x86::Gpq, 6>& registers) {
    for (std::size_t i = registers.size(); i-- > 0;) out_.pop(registers.at(i));
  }

  x86::Assembler out_;
};

}  // namespace

std::unique_ptr<Backend> make_x86_backend(CodeMemory& memory) { return std::make_unique<X86Backend>(memory); }

}  // namespace taemu::jit
