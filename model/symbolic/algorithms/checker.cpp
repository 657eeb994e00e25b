#include "model/symbolic/algorithms/checker.hpp"

#include <algorithm>
#include <list>
#include <map>
#include <ranges>

#include <fmt/format.h>

#include "model/network/text.hpp"
#include "model/symbolic/algorithms/group_search.hpp"
#include "model/symbolic/graph/symmetric_sets.hpp"

namespace taemu::symbolic {
namespace {

/// The most work in one turn of a search.
constexpr std::int64_t longest_turn = 20'000'000;

/// Says why the model has no valid initial state. Empty if it has one.
std::string problem_at_start(const Network& network, const Dependencies& dependencies) {
  Interpreter interpreter(dependencies, 1);
  for (const ProcessId process : network.processes.ids()) {
    if (interpreter.invariant(process) == Truth::yes) continue;
    const Location& location = interpreter.location(process);
    return fmt::format("{}: the invariant of {}.{} does not hold in the initial state",
                       text_of(network, location.origin), network.processes[process].name, location.name);
  }
  return {};
}

/// Gives each query a group of its own, except those that can share a search. Of these, the ones that read a
/// log or other large data which the network itself ignores form a second group, so as not to burden the
/// first. Nor does a query that allows less symmetry burden those that allow more.
std::vector<Group> groups_of(const Group& all, const DataFlow& flow) {
  constexpr std::int64_t few_cells = 8;
  const IdSet<CellId> cone = flow.cone_of({});
  const auto is_burden = [&](const Member& member) {
    std::int64_t ignored = 0;
    for (const IdRange<CellId> cells : member.observed) {
      for (const CellId cell : cells)
        ignored += flow.network().is_variable(cell) && !cone.contains(cell) ? 1 : 0;
    }
    return ignored > few_cells;
  };
  std::map<std::pair<bool, std::vector<ScalarSetId>>, Group> shared;
  for (const Member& member : all) {
    if (member.algorithm->shares_search())
      shared[{is_burden(member), member.symmetric_sets}].push_back(member);
  }
  std::vector<Group> groups;
  for (auto& [key, group] : shared) groups.push_back(std::move(group));
  for (const Member& member : all) {
    if (!member.algorithm->shares_search()) groups.push_back({member});
  }
  return groups;
}

/// Searches for the groups in turns until all are done, and gives the first evaluation error that is met.
///
/// Equal turns would finish none of many long searches, and one at a time would starve the short ones. So
/// once each has begun, the first gets half of the work, and the others share the rest.
std::optional<Abort> take_turns(const std::vector<Group>& groups, const VerificationContext& fresh,
                                const DataFlow& flow) {
  const Limits& limits = fresh.budget.limits();
  std::optional<Abort> abort;
  std::int64_t work_left = limits.work;
  const auto run = [&](GroupSearch& search, std::int64_t work) {
    work_left -= search.run(work, work_left);
    if (!abort) abort = search.abort();
  };
  std::list<GroupSearch> searches;
  for (auto next = groups.begin(); next != groups.end() || !searches.empty();) {
    const std::int64_t open = std::ssize(searches) + (groups.end() - next);
    const std::int64_t turn = std::min(longest_turn, work_left / (8 * open));
    std::int64_t bytes = 0;
    for (const GroupSearch& search : searches) bytes += search.bytes();
    if (bytes > limits.bytes / 4) {
      // The limit holds for each search, so only one may go on growing.
      run(*std::ranges::max_element(searches, {}, &GroupSearch::bytes), turn);
    } else if (next != groups.end()) {
      run(searches.emplace_back(fresh, flow, *next++), turn);
    } else {
      run(searches.front(), turn * std::max<std::int64_t>(1, open - 1));
      for (GroupSearch& search : searches | std::views::drop(1)) run(search, turn);
    }
    searches.remove_if([](const GroupSearch& search) { return search.is_done(); });
  }
  return abort;
}

}  // namespace

Verification verify(const Network& network, std::span<const Query> queries, const Limits& limits,
                    std::int64_t resolution) {
  const Dependencies dependencies(network);
  const std::string problem = problem_at_start(network, dependencies);
  Verification result{std::vector<Answer>(queries.size(), {.reason_unknown = problem})};
  if (!problem.empty()) return result;

  std::vector<std::unique_ptr<QueryAlgorithm>> algorithms;
  const DataFlow flow(network);
  const auto sets = limits.symmetry ? symmetric_sets(network) : std::vector<ScalarSetId>();
  Group all;
  for (const Query& query : queries) {
    const Overloaded make{[](const Unsupported& /*form*/) { return std::unique_ptr<QueryAlgorithm>(); },
                          [&](const auto& form) { return make_algorithm(form, network); }};
    if (algorithms.emplace_back(std::visit(make, query.form)))
      all.push_back({algorithms.back().get(), flow.observed_by(query), symmetric_sets(network, query, sets)});
  }
  result.abort = take_turns(groups_of(all, flow), {network, dependencies, resolution, Budget(limits)}, flow);
  for (std::size_t i = 0; i < queries.size(); ++i) {
    result.answers[i] = algorithms[i]
                            ? algorithms[i]->answer()
                            : Answer{.reason_unknown = std::get<Unsupported>(queries[i].form).reason};
  }
  return result;
}

}  // namespace taemu::symbolic
