#pragma once

#include <memory>
#include <memory_resource>
#include <span>
#include <variant>
#include <vector>

#include "model/symbolic/dbm/vector_zone.hpp"
#include "model/symbolic/graph/abstraction.hpp"
#include "model/symbolic/graph/symmetry.hpp"
#include "model/symbolic/graph/zone_graph.hpp"
#include "model/symbolic/storage/successor_store.hpp"

namespace taemu::symbolic {

template <class Item>
std::span<const Item> copy_into(std::pmr::memory_resource& memory, std::span<const Item> items) {
  Item* const copy = std::pmr::polymorphic_allocator<Item>(&memory).allocate(items.size());
  std::uninitialized_copy(items.begin(), items.end(), copy);
  return {copy, items.size()};
}

/// A node that follows from another, in a form that needs no store.
struct Successor {
  struct Packed {
    WordChanges changes;  // from the other node's state
    PackedZone zone;      // extrapolated
  };

  std::uint32_t move = 0;  // an index into the transitions that `StateSpace::next` gives
  Packed reached;
  /// What stands for it in a passed list: an image under a symmetry, or else the same.
  Packed representative;
  /// The successor adds nothing if this part of the representative's zone is covered. It may lack values that
  /// only extrapolation added.
  PackedZone to_cover;
};

/// All that a reachability search needs to know of a node.
struct Expansion {
  std::span<const Successor> successors;
  bool has_errors = false;    // a transition cannot be evaluated
  bool may_deadlock = false;  // it is looked for only if a query mentions `deadlock`
};

/// Works out the successors of nodes. The result and the work that is counted depend on the node alone, and
/// it changes nothing outside itself but its budget and assumed bounds. So each thread can have its own.
class Expander {
 public:
  /// What all expanders of a state space have in common. None of it changes.
  struct Setup {
    const Network& network;
    const ClockMap& clocks;
    const ClockBounds& clock_bounds;
    Symmetry symmetry;
    bool finds_deadlocks = false;
    const DeadVariables* dead_variables = nullptr;
  };

  /// A node whose timer does not run.
  struct Source {
    std::span<const std::uint64_t> words;
    PackedZone zone;
    bool uses_symmetry = false;
  };

  Expander(const Setup& setup, AssumedBounds& assumed_bounds, Budget& budget);

  /// All that the result points to is in `memory`.
  Expansion expand(const Source& source, std::pmr::memory_resource& memory);

 private:
  template <class Lane>
  struct VectorZones {
    explicit VectorZones(Clock dimension) : before(dimension), after(dimension) {}

    VectorZone<Lane> before;
    VectorZone<Lane> after;
  };
  /// Zones of full width, which also serve where clock differences must be kept.
  struct WideZones {
    Zone after;
    Zone projection;
  };

  /// These fill `here_` and `successors_`.
  template <class Lane>
  void add_successors(VectorZones<Lane>& zones);
  void add_successors(WideZones& zones);

  /// Enters the source, and selects its bounds.
  void start();
  void enter_target(const SymbolicTransition& move);
  /// Adds a successor in the entered state.
  void add(std::uint32_t move, PackedZone extrapolated, PackedZone to_cover);

  Budget& budget_;
  Clock dimension_;
  bool finds_deadlocks_;
  SuccessorStore store_;
  ZoneGraph graph_;
  Abstraction abstraction_;
  Symmetry symmetry_;
  std::variant<WideZones, VectorZones<std::int16_t>, VectorZones<std::int32_t>> zones_;

  // The current call.
  Source source_;
  std::pmr::memory_resource* memory_ = nullptr;
  std::int64_t bytes_ = 0;
  ExpandedState here_;
  std::vector<Successor> successors_;
};

}  // namespace taemu::symbolic
