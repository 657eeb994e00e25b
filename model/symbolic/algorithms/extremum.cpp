// Checks `sup` and `inf`.
// The extrapolated zones give an outer bound, which is the answer once a run attains it.

#include <algorithm>

#include "model/symbolic/algorithms/query_algorithm.hpp"
#include "model/symbolic/algorithms/unbounded_loop.hpp"

namespace taemu::symbolic {
namespace {

constexpr std::int64_t highest_ceiling = std::int64_t{1} << 40;
constexpr std::size_t max_cuts = 40;

/// Four times the largest constant that a clock is compared with.
std::int64_t first_ceiling(const Network& network) {
  std::int64_t largest = 1;
  for (const Expr& expression : network.expressions) {
    const auto* comparison = std::get_if<ClockBound>(&expression.node);
    const auto* bound =
        comparison != nullptr ? std::get_if<Literal>(&network.expressions[comparison->bound].node) : nullptr;
    if (bound != nullptr) largest = std::max<std::int64_t>(largest, bound->value);
  }
  return 4 * largest;
}

class ExtremumAlgorithm final : public QueryAlgorithm {
 public:
  ExtremumAlgorithm(const Extremum& form, const Network& network) : form_(form) {
    for (const Extremum::Measure& measure : form.measures) {
      const auto* term = std::get_if<ClockTerm>(&measure);
      records_.push_back({&measure, {term, form.supremum, term != nullptr ? first_ceiling(network) : 0}});
    }
  }

  bool shares_search() const override {
    return std::none_of(records_.begin(), records_.end(),
                        [](const Record& record) { return record.clock.term; });
  }

 private:
  /// The greatest value of a measure so far; for an `inf`, of its negation.
  struct Record {
    const Extremum::Measure* measure = nullptr;
    Measured clock;
    bool closed = false;     // its bound is final
    bool confirmed = false;  // and a run attains it
    Bound bound = -unbounded;
    std::int32_t position = -1;  // of the node that has it
  };

  void extend_query_bounds(QueryBounds& query_bounds) const override {
    query_bounds.predicates.push_back(form_.filter);
    for (const Record& record : records_) {
      if (record.clock.term != nullptr && !record.closed) query_bounds.measures.push_back(record.clock);
    }
    if (!shares_search()) query_bounds.timer = 0;
  }

  void begin(Exploration& /*exploration*/, ReachabilitySearch& /*search*/) override {
    for (Record& record : records_) {
      if (!record.closed) record = {record.measure, record.clock};
    }
  }

  Threshold signed_term(Conditions& conditions, const Record& record) const {
    const Threshold term = conditions.clocks_of(*record.clock.term);
    return form_.supremum ? term : Threshold{term.minus, term.plus};
  }

  Bound bound_in(Conditions& conditions, const Record& record, const Zone& zone) const {
    if (record.clock.term == nullptr)
      return at_most((form_.supremum ? 1 : -1) *
                     std::int64_t{conditions.value(std::get<ExprId>(*record.measure))});
    const Threshold term = signed_term(conditions, record);
    return zone.at(term.plus, term.minus);
  }

  void examine(Exploration& exploration, ReachabilitySearch& search) override {
    Conditions& conditions = exploration.space().graph().conditions();
    for (const Zone& part : conditions.where(form_.filter, true, search.zone())) {
      for (Record& record : records_) {
        const Bound bound = record.closed ? -unbounded : bound_in(conditions, record, part);
        if (bound <= record.bound) continue;
        record.bound = bound;
        record.position = search.position();
      }
    }
    // No later node can exceed an unbounded value, so there is no need to wait.
    for (Record& record : records_) {
      if (record.bound == unbounded && status() == Status::open) close(exploration, search, record);
    }
    if (std::all_of(records_.begin(), records_.end(), [](const Record& record) { return record.closed; }))
      conclude(exploration, search);
  }

  void conclude(Exploration& exploration, ReachabilitySearch& search) override {
    if (exploration.errors() != Exploration::Errors::none || records_.front().position < 0)
      return settle_without_witness(exploration, Verdict::satisfied);
    for (Record& record : records_) close(exploration, search, record);
    if (status() != Status::open) return;
    if (std::all_of(records_.begin(), records_.end(),
                    [](const Record& record) { return record.confirmed; })) {
      settle(exploration, Verdict::satisfied);
      mutable_answer().witness = witness_;
    } else {
      abandon(approximation_reason, exploration.space().budget().states());
    }
    for (const Record& record : records_) {
      const std::int64_t value = (form_.supremum ? 1 : -1) * value_of(record.bound);
      mutable_answer().values.push_back(record.bound == unbounded ? Extreme{}
                                                                  : Extreme{value, is_strict(record.bound)});
    }
  }

  /// Makes a record final, or asks for an exploration that can do better.
  void close(Exploration& exploration, ReachabilitySearch& search, Record& record) {
    if (record.closed) return;
    const SymbolicPath path = search.path_to(record.position);
    const bool approximate = any_approximate(path.moves);
    const bool reached = is_reached(exploration, path, record, approximate);
    record.confirmed = reached && (!approximate || !is_strict(record.bound));
    if (!reached && !exploration.preserves_paths()) return refine(exploration);
    const bool past_ceiling =
        record.clock.term != nullptr && std::abs(value_of(record.bound)) >= record.clock.ceiling;
    if (!reached && past_ceiling && record.clock.ceiling < highest_ceiling) {
      record.clock.ceiling *= 4;
      return ask_again();
    }
    if (!record.confirmed && !exploration.is_exact()) return refine(exploration);
    const bool is_difference = record.clock.term != nullptr && record.clock.term->minus.symbol;
    if (!reached && !approximate && is_difference && record.clock.cuts.size() < max_cuts) {
      const std::int64_t cut = (form_.supremum ? 1 : -1) * value_of(record.bound);
      record.clock.cuts.insert(record.clock.cuts.end(), {cut, cut + (form_.supremum ? -1 : 1)});
      return ask_again();
    }
    record.closed = true;
  }

  /// True if the path leads to the record's bound without any extrapolation. With stopwatches, a finite
  /// bound also needs a run that shows it.
  bool is_reached(Exploration& exploration, const SymbolicPath& path, const Record& record,
                  bool approximate) {
    StateSpace& space = exploration.space();
    Conditions& conditions = space.graph().conditions();
    Zone zone(space.graph().dimension());
    if (!space.graph().follow(path.moves, zone)) return false;
    const std::vector<Zone> parts = conditions.where(form_.filter, true, zone);
    const Threshold term = record.clock.term != nullptr ? signed_term(conditions, record) : Threshold{};
    for (const Zone& part : parts) {
      if (bound_in(conditions, record, part) != record.bound) continue;
      if (record.bound == unbounded) return true;
      Constraints goal = part.constraints();
      // A strict bound is shown by a value within one time unit of it.
      if (term.plus != term.minus)
        goal.push_back(Constraint{term.plus, term.minus, record.bound - 1}.negated());
      std::optional<TimedTrace> run = exploration.concretise(CandidateWitness{path.moves}.end_in(goal));
      if (run && &record == &records_.front()) witness_ = run;
      if (run || !approximate) return true;
    }
    return record.bound == unbounded && !parts.empty() && exploration.preserves_paths() &&
           has_unbounded_loop(space, path, term, form_.filter);
  }

  const Extremum& form_;
  std::vector<Record> records_;
  std::optional<TimedTrace> witness_;  // of the first measure
};

}  // namespace

std::unique_ptr<QueryAlgorithm> make_algorithm(const Extremum& form, const Network& network) {
  return std::make_unique<ExtremumAlgorithm>(form, network);
}

}  // namespace taemu::symbolic
