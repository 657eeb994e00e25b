#pragma once

#include <span>
#include <vector>

#include "model/semantics/evaluator.hpp"
#include "model/symbolic/dbm/packed_zone.hpp"
#include "model/symbolic/graph/clock_map.hpp"

namespace taemu::symbolic {

/// Finds the representative of a symbolic state among its images under the permutations of scalar sets.
///
/// It sorts the members of each set by what the state says of them. Where that leaves a tie between members
/// that are not alike, two images may get different representatives. That costs states, and is still sound.
class Symmetry {
 public:
  Symmetry(const Network& network, const ClockMap& clocks, std::span<const ScalarSetId> sets);

  /// True if each state is its own representative.
  bool is_trivial() const { return parts_.empty(); }
  /// The work of one `represent`, apart from that on the zone.
  std::int64_t work() const { return (10 + 10 * rounds_) * std::ssize(parts_) + 30 * std::ssize(members_); }

  /// Turns the state into its representative, by writes through the evaluator. `zone` is over the clocks
  /// `active`. Gives the argument with which `PackedZone::reorder` makes the representative's zone.
  std::span<const Clock> represent(const State& state, Evaluator& evaluator, PackedZone zone,
                                   std::span<const Clock> active);

 private:
  /// The members of all sets are numbered together.
  using Member = std::int32_t;
  static constexpr Member no_member = -1;

  /// A member that selects a cell: as the argument of its process, or as an index.
  struct Coordinate {
    Member member = 0;
    std::int32_t stride = 0;  // in `orbits_`
  };

  /// A cell that permutations move, or whose value they change.
  struct Part {
    CellId cell;
    Clock clock = 0;
    std::int32_t orbit = 0;  // where the cells that it can move to begin, in `orbits_`
    std::vector<Coordinate> coordinates;
    Member first_value = no_member;  // if it holds a member: the first of that set
  };

  /// What the members are sorted by.
  struct Rank {
    std::uint64_t colour = 0;  // a hash of the member's part in the locations and variables
    std::int64_t age = 0;      // grows with the values of its clocks
    Member member = 0;

    auto operator<=>(const Rank&) const = default;
  };

  void refine_colours(const State& state);
  void add_ages(PackedZone zone, std::span<const Clock> active);
  /// The index of the part that the permutation moves a part to.
  std::int32_t image_of(const Part& part) const;

  std::vector<std::pair<Member, Member>> sets_;  // the first member of each, and its end
  std::vector<Part> parts_;
  std::vector<std::int32_t> orbits_;         // indices into `parts_`
  std::vector<std::int32_t> part_of_clock_;  // -1 for a clock that stays
  int rounds_ = 1;

  std::vector<Rank> members_;
  std::vector<std::uint64_t> colours_;     // of the round before
  std::vector<std::int32_t> permutation_;  // each member's new number in its set
  std::vector<std::int32_t> values_;       // by part
  std::vector<std::int64_t> ages_;         // by active clock
  std::vector<Clock> order_;
};

}  // namespace taemu::symbolic
