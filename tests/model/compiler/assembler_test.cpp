#include <array>
#include <cstddef>
#include <functional>
#include <limits>
#include <sys/wait.h>
#include <unistd.h>

#include "tests/model/compiler/processor.hpp"

namespace taemu::testing {
namespace {

using jit::Condition;
using jit::Memory;
using jit::Operand;
using jit::Operation;
using jit::Register;
using jit::value_register;

constexpr std::int64_t far_word = 9000;

struct Words {
  jit::Context context;
  std::array<std::int64_t, far_word + 1> words{};
};

constexpr Memory word(std::int64_t number) {
  return {jit::context_register, static_cast<std::int32_t>(offsetof(Words, words) + 8 * number)};
}

constexpr std::array<std::int64_t, 9> samples{0,
                                              1,
                                              -1,
                                              7,
                                              -4096,
                                              0x7fffffff,
                                              0x80000000,
                                              std::int64_t{1} << 40,
                                              std::numeric_limits<std::int64_t>::min() + 2};

class Assembler : public OnEachArchitecture {
 protected:
  jit::Routine write(const std::function<void(jit::Assembler&)>& body) {
    const std::unique_ptr<jit::Assembler> out = processor.runtime.new_assembler();
    body(*out);
    out->return_to_caller();
    return out->finish();
  }
  std::int64_t run(const std::function<void(jit::Assembler&)>& body) {
    return processor.run(memory.context, write(body));
  }

  /// Puts a number into an operand of this form: itself, a register, or a word near or far.
  static Operand place(jit::Assembler& out, std::int64_t number, int form, int side) {
    if (form == 0) return number;
    const Operand at = form == 1 ? Operand(static_cast<Register>(5 + 6 * side)) : word(side * far_word);
    out.move(at, number);
    return at;
  }

  /// Calls `check` with each pair of samples, and each pair of forms.
  static void for_each_case(const std::function<void(std::int64_t, std::int64_t, int, int)>& check) {
    for (const std::int64_t left : samples) {
      for (const std::int64_t right : samples) {
        for (int forms = 0; forms < 9; ++forms) check(left, right, forms / 3, forms % 3);
      }
    }
  }

  Processor processor{GetParam()};
  Words memory;
};

/// Gives nothing for operands that the operation does not take.
std::optional<std::int64_t> result_of(Operation operation, std::int64_t left, std::int64_t right) {
  const auto a = static_cast<std::uint64_t>(left);
  const auto b = static_cast<std::uint64_t>(right);
  const bool divides = std::in_range<std::int32_t>(left) && std::in_range<std::int32_t>(right) && b + 1 > 1;
  switch (operation) {
    case Operation::add: return a + b;
    case Operation::subtract: return a - b;
    case Operation::bit_and: return a & b;
    case Operation::bit_or: return a | b;
    case Operation::bit_xor: return a ^ b;
    case Operation::multiply: return a * b;
    case Operation::divide: return divides ? std::optional(left / right) : std::nullopt;
    case Operation::remainder: return divides ? std::optional(left % right) : std::nullopt;
    case Operation::shift_left: return b < 64 ? std::optional(left << b) : std::nullopt;
    case Operation::shift_right: return b < 64 ? std::optional(left >> b) : std::nullopt;
    case Operation::minimum: return std::min(left, right);
    case Operation::maximum: break;
  }
  return std::max(left, right);
}

TEST_P(Assembler, AppliesEachOperationToEachKindOfOperand) {
  for_each_case([&](std::int64_t left, std::int64_t right, int left_form, int right_form) {
    if (left_form == 0) return;
    const auto last = static_cast<int>(left_form == 1 ? Operation::maximum : Operation::bit_xor);
    decltype(memory.words) expected{};
    run([&](jit::Assembler& out) {
      for (int i = 0; i <= last; ++i) {
        const std::optional<std::int64_t> result = result_of(static_cast<Operation>(i), left, right);
        const Operand target = place(out, left, left_form, 0);
        if (result) out.apply(static_cast<Operation>(i), target, place(out, right, right_form, 1));
        out.move(word(1 + i), target);
        expected.at(1 + i) = result.value_or(left);
      }
    });
    for (int i = 1; i <= last + 1; ++i)
      ASSERT_EQ(memory.words.at(i), expected.at(i)) << left << " and " << right << " in operation " << i - 1;
  });
}

TEST_P(Assembler, TestsEachConditionOnEachKindOfOperand) {
  for_each_case([&](std::int64_t left, std::int64_t right, int left_form, int right_form) {
    const std::array truths{left<right, left> right, left == right,
                            static_cast<std::uint64_t>(left) > static_cast<std::uint64_t>(right),
                            (left & right) != 0};
    run([&](jit::Assembler& out) {
      const Operand first = place(out, left, left_form, 0);
      const Operand second = place(out, right, right_form, 1);
      for (int i = 0; i < 10; ++i) {
        const jit::Label skip = out.new_label();
        out.set_if(value_register, static_cast<Condition>(i), first, second);
        out.jump_if(opposite(static_cast<Condition>(i)), first, second, skip);
        out.apply(Operation::add, value_register, 2);
        out.bind(skip);
        out.move(word(1 + i), value_register);
      }
    });
    for (int i = 0; i < 10; ++i)
      ASSERT_EQ(memory.words.at(1 + i), truths.at(i / 2) == (i % 2 == 0) ? 3 : 0)
          << left << ", " << right << ": " << i;
  });
}

TEST_P(Assembler, JumpsThroughATableByTheLowestBit) {
  for (const std::int64_t number : {3, 63}) {
    memory.words.at(far_word - 63 + number) = std::bit_cast<std::int64_t>(
        write([&](jit::Assembler& out) { out.apply(Operation::add, value_register, number); }));
  }
  const jit::Routine dispatch = write([](jit::Assembler& out) {
    out.take_lowest_bit(Register{3}, value_register);
    out.jump(Memory{jit::context_register, word(far_word - 63).offset, Register{3}});
  });
  EXPECT_EQ(processor.run(memory.context, dispatch, 0x108), 0x103);
  EXPECT_EQ(processor.run(memory.context, dispatch, std::numeric_limits<std::int64_t>::min()), 63);
}

TEST_P(Assembler, FailsFromAnyDepthOfCalls) {
  jit::Routine routine =
      write([](jit::Assembler& out) { out.jump_if(Condition::less, value_register, 0, out.failure()); });
  for (int depth = 0; depth < 3; ++depth) {
    routine = write([&](jit::Assembler& out) {
      out.call(routine);
      out.apply(Operation::add, value_register, 1);
    });
  }
  EXPECT_EQ(processor.run(memory.context, routine, -1), jit::Runtime::failed);
  EXPECT_EQ(processor.run(memory.context, routine, 1), 4);
}

TEST_P(Assembler, KeepsAllRegistersOverACallOfTheHost) {
  // mov x2, #0; mov x3, #0; mov x4, #0; mov x5, #0; mov x0, x1; ret
  const std::array<std::uint32_t, 6> emulated{0xd2800002, 0xd2800003, 0xd2800004,
                                              0xd2800005, 0xaa0103e0, 0xd65f03c0};
  jit::HostFunction is_one = [](jit::Context&, std::int64_t number) noexcept {
    return std::to_string(number) == "1";
  };
  if (processor.is_emulated()) is_one = std::bit_cast<jit::HostFunction>(emulated.data());
  const jit::Routine routine = write([&](jit::Assembler& out) {
    for (int i = 3; i < jit::register_count; ++i) out.move(static_cast<Register>(i), 1 << i);
    out.call(is_one, value_register);
    for (int i = 3; i < jit::register_count; ++i)
      out.apply(Operation::add, value_register, static_cast<Register>(i));
  });
  EXPECT_EQ(processor.run(memory.context, routine, 1), 4096 - 8 + 1);
  EXPECT_EQ(processor.run(memory.context, routine, 0), jit::Runtime::failed);
}

INSTANTIATE_TEST_SUITE_P(Each, Assembler, architectures());

TEST(Runtime, LetsAForkedProcessAddRoutinesOfItsOwn) {
  jit::Runtime runtime;
  jit::Context context;
  const auto constant = [&](std::int64_t number) {
    const std::unique_ptr<jit::Assembler> out = runtime.new_assembler();
    out->move(value_register, number);
    out->return_to_caller();
    return out->finish();
  };
  const jit::Routine inherited = constant(1);
  const pid_t child = fork();
  if (child == 0)
    _exit(static_cast<int>(runtime.run(context, inherited) + runtime.run(context, constant(2))));
  const jit::Routine later = constant(5);
  int status = 0;
  waitpid(child, &status, 0);
  EXPECT_EQ(WEXITSTATUS(status), 3);
  EXPECT_EQ(runtime.run(context, later), 5);
}

}  // namespace
}  // namespace taemu::testing
