// Compiled expressions against the interpreter.

#include <random>

#include <fmt/format.h>

#include "model/network/text.hpp"
#include "model/semantics/compiler/compiled_expressions.hpp"
#include "model/semantics/compiler/expression_compiler.hpp"
#include "model/semantics/discrete_store.hpp"
#include "tests/model/compiler/processor.hpp"
#include "tests/support/random_setup.hpp"

namespace taemu::testing {
namespace {

constexpr std::int64_t resolution = 3;

std::shared_ptr<CompiledExpressions> code_for(const Network& network, CompiledExpressions::When when) {
  auto code = std::make_shared<CompiledExpressions>(network);
  code->compile_when(when);
  return code;
}

std::vector<ExprId> labels_of(const Example& example) {
  std::vector<ExprId> labels;
  for (const Edge& edge : example.network().edges) labels.insert(labels.end(), {edge.guard, edge.update});
  for (const Process& process : example.network().processes) {
    for (const Location& location : process.locations) labels.push_back(location.invariant);
  }
  for (const Query& query : example.queries) labels.push_back(expressions_of(query).front());
  std::erase(labels, ExprId{});
  return labels;
}

/// What an evaluation gave. All else counts only if there is a value.
struct Evaluated {
  std::optional<std::int64_t> value;
  std::int64_t steps = 0;
  std::int64_t stable_until = 0;
  std::vector<std::pair<std::int64_t, bool>> cells;

  Evaluated() = default;
  Evaluated(std::int64_t result, std::int64_t taken, Instant until, const State& state)
      : value(result), steps(taken), stable_until(until.count) {
    for (const Content& cell : state.cells) cells.emplace_back(cell.value, cell.running);
  }
};

void expect_equal(const Evaluated& actual, const Evaluated& expected) {
  EXPECT_EQ(actual.value, expected.value);
  EXPECT_EQ(actual.steps, expected.steps);
  EXPECT_EQ(actual.stable_until, expected.stable_until);
  EXPECT_EQ(actual.cells, expected.cells);
}

Evaluated evaluate(Evaluator& evaluator, const State& state, ExprId label) {
  evaluator.stable_until = Instant::never();
  try {
    const std::int32_t value = evaluator.value(label);
    return {value, evaluator.steps(), evaluator.stable_until, state};
  } catch (const ModelError&) {
    return {};
  }
}

class Expressions : public OnEachArchitecture {
 protected:
  /// Evaluates each label in turn, several times over, at random times and with random clocks. Counts the
  /// evaluations that gave a value.
  int expect_agreement(const Example& example, std::mt19937& random, int rounds = 6) {
    const Network& network = example.network();
    constexpr jit::Register cells{9};
    CompilationUnit unit{
        network, processor_.runtime, {cells}, resolution * instants_per_tick, in_context::stable_until, true,
        true};
    std::map<ExprId, jit::Routine> routines;
    for (const ExprId label : labels_of(example)) {
      const std::unique_ptr<jit::Assembler> out = processor_.runtime.new_assembler();
      out->move(cells, in_context::cells);
      out->move(jit::value_register, ExpressionCompiler(unit, *out).value(label));
      out->return_to_caller();
      routines[label] = out->finish();
    }

    State state = initial_discrete_state(network);
    Evaluator interpreter(network, &state, resolution, code_for(network, CompiledExpressions::When::never));
    int values = 0;
    for (int round = 0; round < rounds; ++round) {
      state.now = Instant{static_cast<std::int64_t>(40 + random() % 20)};
      for (const CellId cell : network.cells.ids()) {
        if (network.is_clock(cell))
          state.cells[cell] = {static_cast<std::int64_t>(random() % 20 * 2), random() % 3 > 0};
      }
      for (const auto& [label, routine] : routines) {
        SCOPED_TRACE(text_of(network, label));
        const Evaluated actual = run(routine, state);
        expect_equal(actual, evaluate(interpreter, state, label));
        actual.value ? interpreter.keep() : interpreter.undo();
        values += actual.value ? 1 : 0;
      }
    }
    return values;
  }

  void expect_agreement(Generator generate, int count) {
    int values = 0;
    count *= thoroughness();
    for (int seed = 0; seed < count && !HasFailure(); ++seed) {
      std::mt19937 random(seed);
      const RandomNetwork text = generate([&](int choices) { return static_cast<int>(random() % choices); });
      SCOPED_TRACE(fmt::format("seed {}\n{}", seed, text.xta));
      values += expect_agreement(Example(text.xta, text.queries), random);
    }
    EXPECT_GT(values / count, 15);
  }

 private:
  /// Runs a routine, and checks that its undo log brings the state back.
  Evaluated run(jit::Routine routine, State& state) {
    const State before = state;
    MachineContext context{.jit = {.frames = frames_.data()},
                           .now = state.now,
                           .stable_until = Instant::never(),
                           .steps_left = max_evaluation_steps,
                           .undo = log_.data(),
                           .undo_end = log_.data() + log_.size(),
                           .cells = &state.cells[CellId(0)]};
    const std::int64_t value = processor_.run(context.jit, routine);
    const Evaluated result(value, max_evaluation_steps - context.steps_left, context.stable_until, state);
    context.undo_from(log_.data());
    EXPECT_TRUE(state == before);
    return value == jit::Runtime::failed ? Evaluated{} : result;
  }

  Processor processor_{GetParam()};
  std::vector<Content> frames_ = std::vector<Content>(10'000);
  std::vector<Undo> log_ = std::vector<Undo>(10'000);
};

TEST_P(Expressions, AgreeOnRandomPrograms) { expect_agreement(random_program, 100); }
TEST_P(Expressions, AgreeOnRandomNetworks) { expect_agreement(random_network, 100); }

/// A network with one edge for each of these guards and updates.
std::string with_edges(const std::string& declarations, const std::vector<std::string>& labels) {
  std::string edges;
  for (const std::string& label : labels)
    edges += fmt::format("{}s -> s {{ {}; }}", edges.empty() ? "" : ", ", label);
  return fmt::format("{} process P() {{ state s; init s; trans {}; }} system P;", declarations, edges);
}

TEST_P(Expressions, KeepTheOrderOfEffectsAndSpillDeepOperands) {
  const Example example(with_edges(
      R"(int a = 1, b = 2, v[4] = {3, 1, 0, 2}, m[2][2]; bool f, g; int[0,3] k; clock c[2];
         typedef struct { int[0,50] n[2]; struct { bool on; int x; } in[2]; } thing; thing one, two[2];
         int bump(int &r) { return r++ % 7; }
         int pair(int p, int q) { return 3 * p - q; }
         int total(int w[4], int &r) { int s; for (i : int[0,3]) s += w[i] * bump(r); w[0] = 9; return s % 100; }
         void wind(clock &x, int n) { x = n; }
         thing make(int n) { thing t; t.n[n & 1] = n % 50; t.in[1].x = bump(t.in[0].x) + n; return t; })",
      {"assign a = (a + (a = 5)) * (b++ + b--) + (a += a) - --b", "assign v[k] += v[k = (k + 1) % 4]++ + k",
       "assign m[f = !f][g ^= 1] = a = v[bump(b) & 3] = b % 9", "assign a = b + bump(b) + b * bump(a) - a",
       "assign a = (a * 1 + (b * 2 - (v[0] * 3 + (v[k] * 4 - (v[2] * 5 + (k ** (f + 1) - a % 3)))))) % 99",
       "assign b = pair(pair(a, bump(a)), pair(b, total(v, v[1]))) % 50",
       "assign b = a * 2 + (f ? bump(a) : (g && bump(a) > 2)) + (sum (i : int[1,3]) bump(b) * i) - a",
       "assign two[f] = make(abs(a)), one = two[g], g = one == two[f], two[1].in = one.in",
       "assign wind(c[f], k), c[!f] = k + 1, wind(c[0], 0)", "assign f = a, g = (f xor b) + (b = 0)",
       "assign a = v[k]++ + m[g][f]--, v[2] %= 5, v[1] >>= 1, k |= 1", "assign one.n[0] -= 1"}));
  std::mt19937 random(1);
  EXPECT_GT(expect_agreement(example, random, 30), 250);
}

TEST_P(Expressions, TellWhenEachKindOfClockComparisonChanges) {
  std::vector<std::string> queries;
  for (const char* term : {"x", "x - y", "c[n() % 2] - c[k]"}) {
    for (const char* relation : {"<", "<=", "==", "!=", ">=", ">"}) {
      queries.push_back(fmt::format("E<> {} {} 2", term, relation));
      queries.push_back(fmt::format("E<> !({} {} n() - k) || deadlock", term, relation));
    }
  }
  const Example example(with_edges("clock x, y, c[2]; int[0,1] k; int n() { return 3; }", {"assign k = !k"}),
                        queries);
  std::mt19937 random(1);
  EXPECT_EQ(expect_agreement(example, random, 150), 150 * 37);
}

INSTANTIATE_TEST_SUITE_P(Each, Expressions, architectures());

TEST(Evaluator, GivesTheSameWritesAndMessagesOnceAnExpressionIsHot) {
  const Example example(
      with_edges("int[0,4000] n; int a[2]; void f(int &r) { r++; } void g() { int i; f(i); f(a[i]); }",
                 {"assign g(), n++"}));
  const Network& network = example.network();
  const ExprId update = network.edges[EdgeId(0)].update;
  const auto code = code_for(network, CompiledExpressions::When::hot);
  State state = initial_discrete_state(network);
  Evaluator evaluator(network, &state, 1, code);
  for (int i = 0; i < 4000; ++i) {
    evaluator.keep();
    evaluator.value(update);
    ASSERT_EQ(evaluator.writes().size(), 2);
    ASSERT_EQ(evaluator.writes()[1].content.value, i);
    ASSERT_EQ(evaluator.steps(), 4);
  }
  EXPECT_NE(code->find(update), nullptr);
  evaluator.keep();
  const State before = state;
  try {
    evaluator.value(update);
    ADD_FAILURE();
  } catch (const EvaluationError& error) {
    EXPECT_STREQ(error.what(), "in `n++`, the value 4001 is outside the range 0..4000");
  }
  evaluator.undo();
  EXPECT_TRUE(state == before);
}

TEST(Evaluator, AsksItsOracleAboutClocksAlsoInAHotGuard) {
  const Example example(with_edges("clock x; int n = 1;", {"guard n > 0 && x > 5"}));
  const Network& network = example.network();
  State state = initial_discrete_state(network);
  Evaluator evaluator(network, &state, 1, code_for(network, CompiledExpressions::When::after_one_use));
  for (int i = 0; i < 4; ++i) {
    EXPECT_FALSE(evaluator.holds(network.edges[EdgeId(0)].guard));
    const Oracle oracle(evaluator, [](ExprId /*id*/) { return std::optional(true); });
    EXPECT_TRUE(evaluator.holds(network.edges[EdgeId(0)].guard));
  }
}

}  // namespace
}  // namespace taemu::testing
