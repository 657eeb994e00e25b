// The back end for AArch64. x9 to x12 are its scratch registers. A caller keeps its own link register.

#include <array>
#include <bit>
#include <cstddef>

#include <asmjit/arm/a64assembler.h>

#include "model/jit/backend.hpp"
#include "model/jit/runtime.hpp"

namespace taemu::jit {
namespace {

namespace a64 = asmjit::a64;

class Aarch64Backend final : public Backend {
 public:
  explicit Aarch64Backend(CodeMemory& memory) : Backend(memory) { attach(asmjit::Arch::kAArch64, out_); }

  void move(Operand to, Operand from) override {
    const auto* result = std::get_if<Register>(&to);
    store(to, read(from, result != nullptr ? native(*result) : a64::x9));
  }

  void load_byte(Register to, Memory from) override { out_.ldrb(native(to).w(), native(from)); }

  void load_address(Operand to, Memory of) override {
    out_.add(a64::x9, indexed_base(of), read(of.offset, a64::x10));
    store(to, a64::x9);
  }

  void apply(Operation operation, Operand target, Operand operand) override {
    const a64::GpX left = read(target, a64::x9);
    const a64::GpX right = read(operand, a64::x10);
    switch (operation) {
      case Operation::add: out_.add(left, left, right); break;
      case Operation::subtract: out_.sub(left, left, right); break;
      case Operation::bit_and: out_.and_(left, left, right); break;
      case Operation::bit_or: out_.orr(left, left, right); break;
      case Operation::bit_xor: out_.eor(left, left, right); break;
      case Operation::multiply: out_.mul(left, left, right); break;
      case Operation::divide: out_.sdiv(left, left, right); break;
      case Operation::remainder:
        out_.sdiv(a64::x11, left, right);
        out_.msub(left, a64::x11, right, left);
        break;
      case Operation::shift_left: out_.lsl(left, left, right); break;
      case Operation::shift_right: out_.asr(left, left, right); break;
      case Operation::minimum:
      case Operation::maximum:
        out_.cmp(left, right);
        out_.csel(left, left, right,
                  code_of(operation == Operation::minimum ? Condition::less : Condition::greater));
        break;
    }
    store(target, left);
  }

  void wrap(Register value) override { out_.sxtw(native(value), native(value).w()); }

  void set_if(Register to, Condition condition, Operand left, Operand right) override {
    compare(condition, left, right);
    out_.cset(native(to), code_of(condition));
  }

  void take_lowest_bit(Register position, Register bits) override {
    out_.rbit(native(position), native(bits));
    out_.clz(native(position), native(position));
    out_.sub(a64::x9, native(bits), 1);
    out_.and_(native(bits), native(bits), a64::x9);
  }

  void jump(Label label) override { out_.b(Backend::native(label)); }
  void jump_if(Condition condition, Operand left, Operand right, Label label) override {
    compare(condition, left, right);
    branch(condition, label);
  }
  void jump(Memory routine) override { out_.br(read(routine, a64::x9)); }
  void call(Routine routine) override { call_address(std::bit_cast<std::intptr_t>(routine)); }

  void call(HostFunction function, Operand argument) override {
    const std::array caller_saved{a64::x2, a64::x3, a64::x4, a64::x5};
    out_.mov(a64::x1, read(argument, a64::x9));
    out_.mov(a64::x0, native(context_register));
    push(caller_saved);
    call_address(std::bit_cast<std::intptr_t>(function));
    pop(caller_saved);
    out_.tst(a64::w0, 1);
    branch(Condition::no_common_bits, failure());
  }

  void return_to_caller() override { out_.ret(a64::x30); }

  void write_entry() override {
    const std::array callee_saved{a64::x19, a64::x20, a64::x21, a64::x22,
                                  a64::x23, a64::x24, a64::x25, a64::x26};
    const Label back = new_label();
    push(callee_saved);
    out_.mov(native(context_register), a64::x0);
    move(frame_register, Memory{context_register, offsetof(Context, frames)});
    push(std::array{read(stack_pointer, a64::x9), a64::x30});
    // A failure finds its return address on top of the stack.
    out_.adr(a64::x9, Backend::native(back));
    push(std::array{a64::x9, a64::x9});
    out_.mov(a64::x9, a64::sp);
    store(stack_pointer, a64::x9);
    out_.blr(a64::x1);
    bind(back);
    out_.add(a64::sp, a64::sp, 16);
    pop(std::array{a64::x9, a64::x30});
    store(stack_pointer, a64::x9);
    out_.mov(a64::x0, native(value_register));
    pop(callee_saved);
    return_to_caller();
  }

 private:
  static constexpr Memory stack_pointer{context_register, offsetof(Context, stack_pointer)};

  void write_failure() override {
    out_.mov(a64::sp, read(stack_pointer, a64::x9));
    out_.ldr(a64::x30, a64::ptr(a64::sp));
    move(value_register, Runtime::failed);
    return_to_caller();
  }

  static a64::GpX native(Register name) {
    constexpr std::array<a64::GpX, register_count> registers{a64::x19, a64::x20, a64::x2,  a64::x3,
                                                             a64::x4,  a64::x5,  a64::x21, a64::x22,
                                                             a64::x23, a64::x24, a64::x25, a64::x26};
    return registers.at(static_cast<std::size_t>(name));
  }

  a64::GpX indexed_base(Memory word) {
    if (!word.index) return native(word.base);
    out_.add(a64::x11, native(word.base), native(*word.index), asmjit::arm::lsl(3));
    return a64::x11;
  }

  a64::Mem native(Memory word) {
    constexpr std::int32_t farthest = 4095;  // for a byte
    const a64::GpX base = indexed_base(word);
    if (word.offset >= 0 && word.offset <= farthest && word.offset % 8 == 0)
      return a64::ptr(base, word.offset);
    return a64::ptr(base, read(word.offset, a64::x12));
  }

  /// Gives the register that holds an operand: its own, or else `scratch`.
  a64::GpX read(Operand operand, const a64::GpX& scratch) {
    if (const auto* own = std::get_if<Register>(&operand)) return native(*own);
    if (const auto* word = std::get_if<Memory>(&operand)) {
      out_.ldr(scratch, native(*word));
    } else {
      out_.mov(scratch, std::get<std::int64_t>(operand));
    }
    return scratch;
  }

  void store(Operand to, const a64::GpX& value) {
    if (const auto* word = std::get_if<Memory>(&to)) {
      out_.str(value, native(*word));
    } else if (native(std::get<Register>(to)) != value) {
      out_.mov(native(std::get<Register>(to)), value);
    }
  }

  static asmjit::arm::CondCode code_of(Condition condition) {
    using enum asmjit::arm::CondCode;
    constexpr std::array codes{kLT, kGE, kGT, kLE, kEQ, kNE, kHI, kLS, kNE, kEQ};
    return codes.at(static_cast<std::size_t>(condition));
  }

  void compare(Condition condition, Operand left, Operand right) {
    const a64::GpX first = read(left, a64::x9);
    const a64::GpX second = read(right, a64::x10);
    out_.emit(condition < Condition::common_bits ? a64::Inst::kIdCmp : a64::Inst::kIdTst, first, second);
  }

  /// Jumps if the flags show the condition. A conditional branch reaches only a megabyte, so it skips a plain
  /// one.
  void branch(Condition condition, Label label) {
    const Label skip = new_label();
    out_.b(code_of(opposite(condition)), Backend::native(skip));
    jump(label);
    bind(skip);
  }

  void call_address(std::int64_t address) {
    push(std::array{a64::x30, a64::x30});
    out_.blr(read(address, a64::x9));
    pop(std::array{a64::x9, a64::x30});
  }

  // Registers go to the stack in pairs, which keeps it aligned.
  template <std::size_t count>
  void push(const std::array<a64::GpX, count>& registers) {
    for (std::size_t i = 0; i < count; i += 2)
      out_.stp(registers.at(i), registers.at(i + 1), a64::ptr_pre(a64::sp, -16));
  }
  template <std::size_t count>
  void pop(const std::array<a64::GpX, count>& registers) {
    for (std::size_t i = count; i > 0; i -= 2)
      out_.ldp(registers.at(i - 2), registers.at(i - 1), a64::ptr_post(a64::sp, 16));
  }

  a64::Assembler out_;
};

}  // namespace

std::unique_ptr<Backend> make_aarch64_backend(CodeMemory& memory) {
  return std::make_unique<Aarch64Backend>(memory);
}

}  // namespace taemu::jit
