#pragma once

#include <optional>
#include <vector>

#include "model/semantics/interpreter.hpp"
#include "model/semantics/pairings.hpp"
#include "model/semantics/priority.hpp"

namespace taemu {

/// Finds the action transitions that UPPAAL allows, given the requests.
class Candidates {
 public:
  /// Sees a transition before its updates are tried. Of a broadcast, it must judge by the processes alone.
  using Filter = std::function<bool(const Pairings&)>;

  Candidates(Interpreter& interpreter, const RequestTable& table);

  /// Must follow every change of the state or the requests: finds the priority that blocks the lower ones.
  void refresh();

  /// Finds the first candidate that an internal or sending request leads, and then the ones after it.
  bool first(const Request& own, const Filter& filter = {}, const Pairings::Rotation& rotation = {});
  bool next(const Filter& filter = {});
  const Transition& transition() const { return pairings_.transition(); }
  /// The candidate counts as enabled because a part of it cannot be evaluated.
  bool broken() const { return broken_; }

  /// The first `most` candidates of all owners.
  std::vector<Transition> list(std::size_t most);

 private:
  bool search(bool found, const Filter& filter);

  Interpreter& interpreter_;
  const Network& network_;
  const RequestTable& table_;
  Pairings pairings_;
  std::optional<Priority> top_;
  bool broken_ = false;
};

}  // namespace taemu
