// Symmetry reduction on small models. random_test.cpp also tries it on random networks.

#include <fmt/format.h>
#include <gtest/gtest.h>

#include "model/symbolic/algorithms/checker.hpp"
#include "tests/support/networks.hpp"

namespace taemu::symbolic {
namespace {

/// A network with one process for each of four members. Each has these edges from `a` to `b` to `c`.
std::string four_members(const std::string& declarations, const std::string& first,
                         const std::string& second = "guard false;") {
  return fmt::format(R"(typedef scalar[4] id_t; {}
    process P(const id_t me) {{ clock x; state a, b, c; init a; trans a -> b {{ {} }}, b -> c {{ {} }}; }}
    system P;)",
                     declarations, first, second);
}

Verification verify_all(const std::string& model, const std::vector<std::string>& formulas,
                        bool symmetry = true) {
  const testing::Example example(model, formulas);
  return verify(example.network(), example.queries, {.symmetry = symmetry});
}

/// The states of a whole search, with symmetry and without.
std::pair<std::int64_t, std::int64_t> states_of(const std::string& model) {
  return {verify_all(model, {"A[] true"}).answers.front().states,
          verify_all(model, {"A[] true"}, false).answers.front().states};
}

TEST(Symmetry, StoresOneOfEachSetOfSymmetricStates) {
  // How many are in `b`, against which.
  EXPECT_EQ(states_of(four_members("", "")), std::pair(5L, 16L));
  // The order of the resets stays in the zones: 1 + 4 + 12 + 24 + 24 orders.
  EXPECT_EQ(states_of(four_members("", "assign x = 0;", "guard x == 1 && me != me;")), std::pair(5L, 65L));
}

TEST(Symmetry, PermutesTwoSetsAndTheSetOfOneProcess) {
  // The 2 by 3 matrices of bits make 13 classes.
  const auto [reduced, plain] = states_of(R"(typedef scalar[2] row_t;
    process P() { typedef scalar[3] column_t; bool bit[row_t][column_t]; state l; init l;
      trans l -> l { select i : row_t, j : column_t; guard !bit[i][j]; assign bit[i][j] = true; }; }
    system P;)");
  EXPECT_EQ(plain, 64);
  EXPECT_EQ(reduced, 13);
}

TEST(Symmetry, StartsFromAnInitialStateThatHasAFavourite) {
  const Verification result =
      verify_all(four_members("id_t first;", "guard first != me;"),
                 {"E<> (sum (i : id_t) P(i).b) == 3", "A[] exists (i : id_t) P(i).a"});
  ASSERT_TRUE(result.answers[0].witness);
  EXPECT_EQ(result.answers[0].witness->steps.size(), 3U);
  EXPECT_EQ(result.answers[1].verdict, Verdict::satisfied);
  EXPECT_EQ(result.answers[1].states, 4);
}

TEST(Symmetry, IsLeftOutOnlyForTheQueriesThatNameAMember) {
  std::vector<std::string> formulas{"A[] true"};
  for (int member = 0; member < 4; ++member)
    formulas.push_back(fmt::format("E<> P({}).b && (sum (i : id_t) P(i).b) == 1", member));
  const Verification result = verify_all(four_members("", ""), formulas);
  EXPECT_EQ(result.answers.front().states, 5);
  for (const Answer& answer : result.answers) EXPECT_EQ(answer.verdict, Verdict::satisfied);
}

TEST(Symmetry, IsLeftOutWhereTheOrderOfTheMembersMatters) {
  const std::string broadcast = R"(typedef scalar[4] id_t; broadcast chan all; int n; bool heard[id_t];
    process P(const id_t me) {{ state a, b; init a; trans a -> b {{ }}, b -> b {{ sync all?; assign {}; }}; }}
    process S() {{ state l; init l; trans l -> l {{ sync all!; }}; }}
    system P, S;)";
  const auto with_listeners = [&](const char* update) {
    return fmt::format(fmt::runtime(broadcast), update);
  };
  for (const std::string& model :
       {four_members("id_t last() { id_t found; for (i : id_t) found = i; return found; }",
                     "guard last() != me;"),
        with_listeners("heard[me] = n == 0, n = 1"),
        four_members("int[0,1] d[id_t];", "guard exists (i : id_t) 1 / (1 + d[i] - d[me]) > 0;"),
        four_members("int[0,1] d[id_t]; clock c[id_t];",
                     "guard forall (i : id_t) c[i] >= 1 / (1 + d[i] - d[me]);")}) {
    const auto [reduced, plain] = states_of(model);
    EXPECT_EQ(reduced, plain) << model;
  }
  const auto [reduced, plain] = states_of(with_listeners("heard[me] = n == 0"));
  EXPECT_LT(reduced, plain);
}

}  // namespace
}  // namespace taemu::symbolic
