#pragma once

#include <compare>
#include <cstdint>
#include <string>

#include "model/network/origin.hpp"
#include "model/support/ids.hpp"

// Scalar sets, as symmetry reduction needs them. The type checker lets a model only copy members, compare
// them for equality and index with them. So a permutation of a set's members maps transitions to transitions,
// except where an Asymmetry is listed. It acts on:
//
//   values     in the cells whose `Type::scalar_set` is the set;
//   elements   of the arrays whose `Type::scalar_set` is the set;
//   processes  among those with the same `templates.front()`: the n-th with some `scalar_arguments` goes to
//   the
//              n-th with the permuted ones. The cells and the sets that the two own correspond in order;
//   edges      in the same way, by `number` and `scalar_selects`.
//
// Two causes of asymmetry are not listed, since the network itself shows them: the receivers of a broadcast
// update in the order of their processes, and a quantifier may stop before a member at which its body fails.

namespace taemu {

using ScalarSetId = Id<struct ScalarSetTag>;

/// The set that one `scalar[size]` declares. Its members are stored as the integers from 0.
struct ScalarSet {
  std::string name;  // of its typedef; empty if it has none
  std::int32_t size = 0;
  ProcessId owner;  // none for a global; each process of a template that declares a set has its own
  Origin origin;
};

/// One member of a scalar set.
struct ScalarValue {
  ScalarSetId set;
  std::int32_t member = 0;

  bool operator==(const ScalarValue&) const = default;
};

/// A place in a model or a query that may treat the members of a scalar set differently.
struct Asymmetry {
  enum class Kind : std::uint8_t {
    initial_value,  // a variable with no initialiser starts as member 0; the transitions stay symmetric
    local_value,    // a function's local with no initialiser starts as member 0
    iteration,      // a `for`, or a quantifier with side effects, takes the members in order
    number,         // a member is taken for a number or the reverse, as in a query's `P(0)`
  };

  Origin origin;
  ScalarSetId set;
  Kind kind{};

  auto operator<=>(const Asymmetry&) const = default;
};

}  // namespace taemu
