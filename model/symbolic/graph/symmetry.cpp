#include "model/symbolic/graph/symmetry.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <string>

#include "model/support/mix.hpp"

namespace taemu::symbolic {
namespace {

/// Names a cell but for the members that select it. The cells with one name make an orbit.
struct OrbitName {
  std::string process_template;         // empty for a global
  std::vector<std::int32_t> arguments;  // of the process, and then its number among those with equal ones
  std::int32_t position = 0;            // among the cells of the process, or the global ones

  auto operator<=>(const OrbitName&) const = default;
};

/// A cell's orbit, and the members that select it there.
struct OrbitPlace {
  OrbitName orbit;
  std::vector<ScalarValue> members;

  void add_indices(const Network& network, CellId cell, std::span<const ScalarSetId> sets) {
    const Symbol& symbol = network.symbols[network.cells[cell].symbol];
    std::int32_t offset = cell.index - symbol.first;
    for (const Type* type = &network.types[symbol.type]; !type->is_leaf();) {
      if (type->kind == Type::Kind::record) {
        const Field& field = field_at(*type, offset);
        offset -= field.offset;
        type = &network.types[field.type];
        continue;
      }
      const std::int32_t stride = network.types[type->element].width;
      if (std::ranges::count(sets, type->scalar_set) > 0) {
        members.push_back({type->scalar_set, offset / stride});
        orbit.position -= offset / stride * stride;
      }
      offset %= stride;
      type = &network.types[type->element];
    }
  }
};

/// The place of the first cell of each process.
Table<ProcessId, OrbitPlace> first_places(const Network& network, std::span<const ScalarSetId> sets) {
  Table<ProcessId, OrbitPlace> places;
  std::map<OrbitName, std::int32_t> counts;
  for (const Process& process : network.processes) {
    OrbitPlace place{{process.templates.front()}};
    OrbitName exact = place.orbit;
    for (const ScalarValue& argument : process.scalar_arguments) {
      exact.arguments.push_back(argument.member);
      if (std::ranges::count(sets, argument.set) > 0) {
        place.members.push_back(argument);
      } else {
        place.orbit.arguments.push_back(argument.member);
      }
    }
    place.orbit.arguments.push_back(counts[exact]++);
    places.add(std::move(place));
  }
  return places;
}

}  // namespace

Symmetry::Symmetry(const Network& network, const ClockMap& clocks, std::span<const ScalarSetId> sets)
    : part_of_clock_(clocks.dimension(), -1) {
  if (sets.empty()) return;
  Table<ScalarSetId, Member> first_members(network.scalar_sets.size(), no_member);
  for (const ScalarSetId set : sets) {
    first_members[set] = sets_.empty() ? 0 : sets_.back().second;
    sets_.emplace_back(first_members[set], first_members[set] + network.scalar_sets[set].size);
  }
  members_.resize(sets_.back().second);
  colours_.resize(members_.size());
  permutation_.resize(members_.size());

  Table<ProcessId, OrbitPlace> next_places = first_places(network, sets);
  OrbitPlace next_global;
  std::map<OrbitName, std::int32_t> orbits;
  for (const CellId cell : network.cells.ids()) {
    const ProcessId owner = network.symbols[network.cells[cell].symbol].owner;
    OrbitPlace& next = owner ? next_places[owner] : next_global;
    OrbitPlace place = next;
    ++next.orbit.position;
    const Type& type = network.type_of(cell);
    if (!network.is_variable(cell) && type.kind != Type::Kind::location && clocks[cell] == 0) continue;
    place.add_indices(network, cell, sets);
    Part part{.cell = cell,
              .clock = clocks[cell],
              .first_value = type.scalar_set ? first_members[type.scalar_set] : no_member};
    if (place.members.empty() && part.first_value == no_member) continue;

    std::int32_t size = 1;
    std::int32_t position = 0;
    for (const auto& [set, member] : place.members) {
      part.coordinates.push_back({first_members[set] + member, size});
      position += member * size;
      size *= network.scalar_sets[set].size;
    }
    part.orbit = orbits.try_emplace(place.orbit, orbits_.size()).first->second;
    orbits_.resize(std::max<std::size_t>(orbits_.size(), part.orbit + size), -1);
    orbits_[part.orbit + position] = static_cast<std::int32_t>(parts_.size());
    if (part.clock != 0) part_of_clock_[part.clock] = static_cast<std::int32_t>(parts_.size());
    // Where a cell relates two members, what is known of one tells more of the other.
    if (part.coordinates.size() + (part.first_value == no_member ? 0 : 1) > 1) rounds_ = 3;
    parts_.push_back(std::move(part));
  }
  // A permutation must have a cell to move each one to.
  if (orbits_.size() != parts_.size() || std::ranges::count(orbits_, -1) > 0) parts_.clear();
  values_.resize(parts_.size());
}

std::span<const Clock> Symmetry::represent(const State& state, Evaluator& evaluator, PackedZone zone,
                                           std::span<const Clock> active) {
  for (Member member = 0; member < std::ssize(members_); ++member) members_[member] = {.member = member};
  for (int round = 0; round < rounds_; ++round) refine_colours(state);
  add_ages(zone, active);
  for (const auto& [first, end] : sets_) {
    std::sort(members_.begin() + first, members_.begin() + end);
    for (Member rank = first; rank < end; ++rank) permutation_[members_[rank].member] = rank - first;
  }

  for (const Part& part : parts_) {
    const std::int32_t value = state.value(part.cell);
    values_[image_of(part)] = part.first_value == no_member ? value : permutation_[part.first_value + value];
  }
  for (std::size_t i = 0; i < parts_.size(); ++i) {
    const Part& part = parts_[i];
    if (part.clock == 0 && values_[i] != state.value(part.cell)) evaluator.write(part.cell, {values_[i]});
  }

  order_.assign(part_of_clock_.size(), -1);
  for (Clock position = 0; position < std::ssize(active); ++position) {
    const std::int32_t part = part_of_clock_[active[position]];
    order_[part < 0 ? active[position] : parts_[image_of(parts_[part])].clock] = position;
  }
  std::erase(order_, -1);
  return order_;
}

void Symmetry::refine_colours(const State& state) {
  std::ranges::transform(members_, colours_.begin(), &Rank::colour);
  for (const Part& part : parts_) {
    if (part.clock != 0) continue;
    const std::int32_t value = state.value(part.cell);
    const Member held = part.first_value == no_member ? no_member : part.first_value + value;
    // The hash must not depend on the numbers of members.
    std::uint64_t hash = mix((static_cast<std::uint64_t>(part.orbit) << 32) +
                             (held == no_member ? static_cast<std::uint32_t>(value) : colours_[held]));
    for (const Coordinate& one : part.coordinates) {
      const bool is_first = one.member == part.coordinates.front().member;
      hash = mix(hash + colours_[one.member] + (one.member == held ? 1 : 0) + (is_first ? 2 : 0));
    }
    if (held != no_member) members_[held].colour += ~hash;
    for (const Coordinate& one : part.coordinates) members_[one.member].colour += hash * (2 * one.stride + 1);
  }
}

void Symmetry::add_ages(PackedZone zone, std::span<const Clock> active) {
  // A larger clock has larger bounds in its row, and smaller ones in its column.
  ages_.assign(active.size(), 0);
  zone.with_bounds([&]<class Narrow>(std::span<const Narrow> bounds) {
    constexpr int shift = sizeof(Narrow) == sizeof(Bound) ? 20 : 0;  // so that no sum overflows
    std::int64_t* const ages = ages_.data();
    for (std::size_t plus = 0, count = active.size(); plus < count; ++plus) {
      std::int64_t row = 0;
      for (std::size_t minus = 0; minus < count; ++minus) {
        const std::int64_t bound = bounds[plus * count + minus] >> shift;
        row += bound;
        ages[minus] -= bound;
      }
      ages[plus] += row;
    }
  });
  for (std::size_t position = 0; position < active.size(); ++position) {
    const std::int32_t part = part_of_clock_[active[position]];
    if (part < 0) continue;
    for (const Coordinate& one : parts_[part].coordinates) members_[one.member].age += ages_[position];
  }
}

std::int32_t Symmetry::image_of(const Part& part) const {
  std::int32_t position = part.orbit;
  for (const Coordinate& one : part.coordinates) position += permutation_[one.member] * one.stride;
  return orbits_[position];
}

}  // namespace taemu::symbolic
