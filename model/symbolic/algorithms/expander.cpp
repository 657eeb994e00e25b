#include "model/symbolic/algorithms/expander.hpp"

#include <algorithm>

namespace taemu::symbolic {
namespace {

constexpr StateId source_state(0);

/// True if a zone is unlikely to overflow these lanes. Its bounds are mostly sums of a few constants.
template <class Lane>
bool suits(std::int64_t largest_constant) {
  return at_most(3 * largest_constant) < lane_limit<Lane>;
}

/// True if some clock is past a constant that it will be compared with. Extrapolation then forgets more of
/// this zone than of a larger one, which may so cover the zone and not its extrapolation.
template <class Lane>
bool is_past_a_constant(const VectorZone<Lane>& zone, const Abstraction& abstraction) {
  bool any = false;
  for (const Clock clock : abstraction.active().subspan(1)) {
    // As unsigned, the -1 of a missing bound is the larger.
    const LuBound& lu_bound = abstraction.lu_bound(clock);
    any |= is_past(zone.at(0, clock), std::min<std::uint64_t>(lu_bound.lower, lu_bound.upper));
  }
  return any;
}

}  // namespace

Expander::Expander(const Setup& setup, AssumedBounds& assumed_bounds, Budget& budget)
    : budget_(budget),
      dimension_(setup.clocks.dimension()),
      finds_deadlocks_(setup.finds_deadlocks),
      store_(setup.network),
      graph_(setup.network, setup.clocks, store_, &assumed_bounds, budget, setup.dead_variables),
      abstraction_(setup.network, setup.clock_bounds, budget),
      symmetry_(setup.symmetry),
      zones_(std::in_place_type<WideZones>) {
  if (abstraction_.has_differences()) return;
  const std::int64_t largest = setup.clock_bounds.largest();
  if (suits<std::int16_t>(largest)) {
    zones_.emplace<VectorZones<std::int16_t>>(dimension_);
  } else if (suits<std::int32_t>(largest)) {
    zones_.emplace<VectorZones<std::int32_t>>(dimension_);
  }
}

Expansion Expander::expand(const Source& source, std::pmr::memory_resource& memory) {
  source_ = source;
  memory_ = &memory;
  try {
    std::visit([&](auto& zones) { add_successors(zones); }, zones_);
  } catch (const BoundOverflow&) {
    constexpr std::int64_t work_per_exception = 3000;
    budget_.spend(work_per_exception);
    WideZones wide;
    add_successors(wide);
  }
  return {.successors = copy_into<Successor>(memory, successors_),
          .has_errors = here_.moves.has_errors(),
          .may_deadlock =
              finds_deadlocks_ && (here_.delay.approximate() || !graph_.deadlocked(here_, true).empty())};
}

void Expander::start() {
  // The last call may have ended with an exception.
  graph_.conditions().evaluator().undo();
  store_.start(source_.words);
  abstraction_.select_bounds(store_.state, {});
  here_.moves.clear();
  successors_.clear();
  bytes_ = 0;
}

template <class Lane>
void Expander::add_successors(VectorZones<Lane>& zones) {
  const std::int64_t size = std::int64_t{dimension_} * dimension_;
  budget_.spend(100 + 2 * size);
  start();
  graph_.read_delay(source_state, here_.delay);
  zones.before.embed(source_.zone, abstraction_.active());
  here_.delay.apply(zones.before);
  zones.before.unpack(here_.zone);
  graph_.actions().add_transitions(here_.zone, here_.moves);

  for (std::uint32_t i = 0; i < here_.moves.size(); ++i) {
    const SymbolicTransition& move = here_.moves[i];
    if (move.error) continue;
    budget_.spend(100 + size + size * dimension_ / 64);
    zones.after.assign(zones.before);
    if (!move.follow(zones.after)) continue;
    enter_target(move);
    const std::span<const Clock> active = abstraction_.active();
    std::optional<PackedZone> exact;
    if (is_past_a_constant(zones.after, abstraction_)) exact = zones.after.project(active, *memory_);
    zones.after.extrapolate(active, abstraction_.lu_bounds());
    const PackedZone extrapolated = zones.after.project(active, *memory_);
    add(i, extrapolated, exact.value_or(extrapolated));
  }
}

void Expander::add_successors(WideZones& zones) {
  start();
  source_.zone.unpack(zones.projection);
  here_.zone.embed(zones.projection, abstraction_.active(), dimension_);
  graph_.next(source_state, {}, here_);

  for (std::uint32_t i = 0; i < here_.moves.size(); ++i) {
    const SymbolicTransition& move = here_.moves[i];
    if (move.error) continue;
    budget_.spend(100 + 6 * std::ssize(here_.zone.bounds()));
    zones.after = here_.zone;
    if (!move.follow(zones.after)) continue;
    enter_target(move);
    zones.projection.project(zones.after, abstraction_.active());
    abstraction_.extrapolate(zones.projection, [&](const Zone& zone) {
      const PackedZone extrapolated = PackedZone(zone).pack(*memory_);
      add(i, extrapolated,
          abstraction_.splits() ? extrapolated : PackedZone(zones.projection).pack(*memory_));
    });
  }
}

void Expander::enter_target(const SymbolicTransition& move) {
  store_.load(move.target);
  abstraction_.select_bounds(store_.state, {});
}

void Expander::add(std::uint32_t move, PackedZone extrapolated, PackedZone to_cover) {
  const Successor::Packed reached{copy_into(*memory_, store_.changes(here_.moves[move].target)),
                                  extrapolated};
  Successor& successor = successors_.emplace_back(Successor{move, reached, reached, to_cover});
  bytes_ += static_cast<std::int64_t>(
      2 * (sizeof successor + reached.changes.size_bytes() + extrapolated.bytes().size()));
  budget_.borrow_bytes(bytes_);
  if (!source_.uses_symmetry) return;

  budget_.spend(symmetry_.work() + 2 * static_cast<std::int64_t>(extrapolated.size()));
  Evaluator& evaluator = graph_.conditions().evaluator();
  const std::span<const Clock> order =
      symmetry_.represent(store_.state, evaluator, extrapolated, abstraction_.active());
  const StateId image = store_.save(evaluator.writes());
  evaluator.undo();
  successor.representative = {copy_into(*memory_, store_.changes(image)),
                              extrapolated.reorder(order, *memory_)};
  const bool is_whole = to_cover.bytes().data() == extrapolated.bytes().data();
  successor.to_cover = is_whole ? successor.representative.zone : to_cover.reorder(order, *memory_);
}

}  // namespace taemu::symbolic
