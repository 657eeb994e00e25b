#include <map>
#include <random>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gtest/gtest.h>

#include "model/symbolic/algorithms/checker.hpp"
#include "model/tester/script.hpp"
#include "runtime/engines/emulator.hpp"
#include "tests/model/symbolic/whole_ticks.hpp"
#include "tests/support/random_setup.hpp"

namespace taemu::testing {
namespace {

using Ending = symbolic::TimedTrace::Ending;

/// The generators' largest bound, with their largest reset on top for a difference.
constexpr std::int64_t largest_bound = 10;

/// Adds queries of the other kinds, made of the predicates that it has.
RandomNetwork with_all_kinds(RandomNetwork network, const std::function<int(int)>& pick) {
  const auto predicate = [&] {
    const std::string& query = network.queries[pick(3)];
    return query.substr(query.find('('));
  };
  const auto measures = network.xta.find("scalar") == std::string::npos
                            ? std::array{"u + v", "P0.x", "g", "P0.x - P1.x"}
                            : std::array{"n", "P(1).x", "g", "since[turn]"};
  for (const std::string& query :
       {"A<> " + predicate(), "E[] " + predicate(), predicate() + " --> " + predicate(),
        fmt::format("{}{{{}}}: {}", pick(2) == 0 ? "sup" : "inf", predicate(), measures.at(pick(4)))})
    network.queries.push_back(query);
  return network;
}

/// A seeded network, and the checker's answers.
struct Verified {
  Verified(int seed, Generator generator) : random(seed), setup(with_all_kinds(generator(pick), pick), pick) {
    // Every other network starts on hulls, which only large ones would come to.
    limits.nodes_before_hulls = seed % 2 == 0 ? 10'000 : -1000;
    result = symbolic::verify(network(), queries(), limits);
  }

  const Network& network() const { return setup.example.network(); }
  const std::vector<Query>& queries() const { return setup.example.queries; }
  std::string text(std::size_t query) const {
    return fmt::format("{}{}\n{} within {} of {}\n{}", setup.text.xta, queries()[query].formula,
                       setup.text.conditions[1], std::get<Deadline>(queries().back().form).within,
                       setup.text.conditions[0], result.answers[query].reason_unknown);
  }

  std::mt19937 random;
  std::function<int(int)> pick = [this](int count) { return static_cast<int>(random() % count); };
  RandomSetup setup;
  symbolic::Limits limits{.work = 100'000'000, .nodes_before_threads = 0};
  symbolic::Verification result;
};

/// True if the checker says that no witness exists.
bool rules_out(const symbolic::Answer& answer) { return answer.verdict && !answer.witness; }

void expect_within(const Extremum& form, const symbolic::Answer& answer, double seen) {
  if (!answer.verdict && answer.values.empty()) return;
  ASSERT_FALSE(answer.values.empty());
  const std::optional<std::int64_t> bound = answer.values.front().value;
  EXPECT_TRUE(!bound || (form.supremum ? seen <= *bound : seen >= *bound)) << seen << " against " << *bound;
}

void expect_replay(const Verified& trial, std::size_t index) {
  const symbolic::TimedTrace& witness = *trial.result.answers[index].witness;
  const Query& query = trial.queries()[index];
  Settings settings = trial.setup.example.settings();
  settings.resolution = witness.resolution;
  engines::Emulator emulator(trial.network(), settings, {query}, Engine::systemc);
  ScriptWriter writer(emulator.plan());
  for (const auto& [tick, transition] : witness.steps) {
    ASSERT_EQ(writer.wait_until(tick), tick);
    ASSERT_EQ(writer.add(transition, true), "");
  }
  const std::int64_t ticks = symbolic::ticks_to_show(witness, query);
  const RunResult run = emulator.run(
      {.ticks = ticks, .divider = writer.script().min_divider(emulator.plan()), .script = &writer.script()});
  EXPECT_EQ(run.transitions, std::ssize(witness.steps));
  EXPECT_GT(run.ticks, witness.end.count);
  if (std::holds_alternative<Reachability>(query.form) || std::holds_alternative<Deadline>(query.form)) {
    const Observation& seen = run.observations.front();
    // Beside a loop that changes nothing, the tester raises no timelock. Its replay ends where time stops.
    const bool stops_while_pending =
        witness.ending == Ending::stuck && run.ticks < ticks && seen.deadline.pending > 0;
    EXPECT_TRUE(seen.witness || stops_while_pending);
  }
}

/// What whole ticks show, the checker must not rule out.
void expect_no_less(WholeTicks& ticks, const Query& query, const symbolic::Answer& answer) {
  const Overloaded finds{[&](const Liveness& form) { return ticks.has_witness(form, true); },
                         [&](const Unsupported& /*form*/) { return false; },
                         [&](const Extremum& form) {
                           const std::optional<std::int64_t> seen = ticks.extreme(form);
                           if (seen && std::abs(*seen) <= largest_bound) expect_within(form, answer, *seen);
                           return false;
                         },
                         [&](const auto& form) { return ticks.has_witness(form); }};
  EXPECT_FALSE(std::visit(finds, query.form) && rules_out(answer));
}

/// With closed guards and predicates, whole ticks show all that dense time does.
void expect_no_more(WholeTicks& ticks, const Query& query, const symbolic::Answer& answer) {
  ASSERT_TRUE(answer.verdict);
  if (const auto* form = std::get_if<Reachability>(&query.form);
      form != nullptr && query.formula != "E<> deadlock") {
    EXPECT_EQ(ticks.has_witness(*form), answer.witness.has_value());
  }
  const bool is_timed =
      query.formula.find(".x") != std::string::npos || query.formula.find("g >") != std::string::npos;
  const auto* liveness = std::get_if<Liveness>(&query.form);
  if (liveness != nullptr && !is_timed && answer.witness && answer.witness->ending != Ending::stuck) {
    EXPECT_TRUE(ticks.has_witness(*liveness, false));
  }
  const auto* extremum = std::get_if<Extremum>(&query.form);
  if (extremum == nullptr) return;
  const std::optional<std::int64_t> seen = ticks.extreme(*extremum);
  ASSERT_EQ(answer.values.empty(), !seen);
  if (seen && std::abs(*seen) <= largest_bound) {
    EXPECT_EQ(answer.values.front(), (symbolic::Extreme{seen, false}));
  }
  if (seen && std::abs(*seen) > largest_bound) {
    EXPECT_GE(std::abs(answer.values.front().value.value_or(*seen)), std::abs(*seen));
  }
}

TEST(RandomVerdicts, EqualThoseOfWholeTicksWhereGuardsAreClosed) {
  std::map<bool, int> verdicts;
  const int networks = 60 * thoroughness();
  for (int seed = 0; seed < networks && !HasFailure(); ++seed) {
    const Verified trial(seed, random_closed_network);
    WholeTicks ticks(trial.network(), largest_bound, 20'000);
    for (std::size_t i = 0; i < trial.queries().size(); ++i) {
      SCOPED_TRACE(fmt::format("seed {}\n{}", seed, trial.text(i)));
      const symbolic::Answer& answer = trial.result.answers[i];
      expect_no_less(ticks, trial.queries()[i], answer);
      if (answer.witness) expect_replay(trial, i);
      if (!ticks.is_complete() || answer.reason_unknown == "the search used up its budget") continue;
      expect_no_more(ticks, trial.queries()[i], answer);
      ++verdicts[answer.witness.has_value()];
    }
  }
  EXPECT_GT(verdicts[true], 2 * networks);
  EXPECT_GT(verdicts[false], networks);
}

void expect_no_contradiction(Verified& trial, Engine engine) {
  engines::Emulator emulator(trial.network(), trial.setup.settings, trial.queries(), engine, Compile::never);
  for (int run = 0; run < 3; ++run) {
    ++trial.setup.options.seed;
    const RunResult result = emulator.run(trial.setup.options);
    for (std::size_t i = 0; i < trial.queries().size(); ++i) {
      SCOPED_TRACE(trial.text(i));
      const Observation& seen = result.observations[i];
      EXPECT_FALSE(seen.witness && rules_out(trial.result.answers[i]));
      if (!seen.values.empty())
        expect_within(std::get<Extremum>(trial.queries()[i].form), trial.result.answers[i],
                      seen.values.front());
    }
  }
}

TEST(RandomVerdicts, HaveWitnessesThatReplayAndNoRunAgainstThem) {
  int decided = 0;
  const int networks = 60 * thoroughness();
  for (int seed = 0; seed < networks && !HasFailure(); ++seed) {
    SCOPED_TRACE(fmt::format("seed {}", seed));
    Verified trial(seed,
                   std::array{random_network, random_lively_network, random_closed_network}.at(seed % 3));
    WholeTicks ticks(trial.network(), largest_bound + 3, 2000);
    for (std::size_t i = 0; i < trial.queries().size(); ++i) {
      SCOPED_TRACE(trial.text(i));
      const symbolic::Answer& answer = trial.result.answers[i];
      if (!ticks.meets_error()) expect_no_less(ticks, trial.queries()[i], answer);
      if (answer.witness) expect_replay(trial, i);
      // Only stopwatches and errors leave a search that has ended without a verdict.
      if (!trial.result.abort && trial.setup.text.xta.find('\'') == std::string::npos) {
        EXPECT_TRUE(answer.verdict || answer.reason_unknown == "the search used up its budget");
      }
      decided += answer.verdict ? 1 : 0;
    }
    expect_no_contradiction(trial, Engine::systemc);
    expect_no_contradiction(trial, Engine::native);
  }
  EXPECT_GT(decided, 5 * networks);
}

/// All that a user can see of a verification.
std::string text_of(const symbolic::Verification& result) {
  std::string text = result.abort ? result.abort->message : "";
  for (const symbolic::Answer& answer : result.answers) {
    text += fmt::format("\n{} {} {}:", answer.verdict == Verdict::satisfied, answer.states,
                        answer.reason_unknown);
    if (!answer.witness) continue;
    for (const auto& [tick, transition] : answer.witness->steps) {
      text += fmt::format(" {}", tick.count);
      for (const EdgeId edge : transition.edges) text += fmt::format(",{}", edge.index);
    }
  }
  return text;
}

TEST(RandomVerdicts, DependNeitherOnSymmetryNorOnThreads) {
  int compared = 0;
  int reduced = 0;
  const int networks = 40 * thoroughness();
  for (int seed = 0; seed < networks && !HasFailure(); ++seed) {
    SCOPED_TRACE(fmt::format("seed {}", seed));
    // An odd seed would start on hulls, which do without symmetry.
    const Verified trial(2 * seed, seed % 4 == 3 ? random_lively_network : random_symmetric_network);
    symbolic::Limits limits = trial.limits;
    limits.jobs = 2;
    EXPECT_EQ(text_of(symbolic::verify(trial.network(), trial.queries(), limits)), text_of(trial.result));
    limits.symmetry = false;
    const symbolic::Verification plain = symbolic::verify(trial.network(), trial.queries(), limits);
    for (std::size_t i = 0; i < trial.queries().size(); ++i) {
      SCOPED_TRACE(trial.text(i));
      const symbolic::Answer& answer = trial.result.answers[i];
      if (answer.witness) expect_replay(trial, i);
      if (!answer.verdict || !plain.answers[i].verdict) continue;
      EXPECT_EQ(answer.verdict, plain.answers[i].verdict);
      EXPECT_EQ(answer.values, plain.answers[i].values);
      ++compared;
      reduced += rules_out(answer) && 2 * answer.states < plain.answers[i].states ? 1 : 0;
    }
  }
  EXPECT_GT(compared, 5 * networks);
  EXPECT_GT(reduced, networks / 8);
}

}  // namespace
}  // namespace taemu::testing
