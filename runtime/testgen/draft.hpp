#pragma once

#include <map>
#include <optional>
#include <vector>

#include "model/tester/test_script.hpp"
#include "runtime/testgen/choices.hpp"
#include "runtime/testgen/goals.hpp"

namespace taemu::testgen {

/// A test that is being put together from the checker's witnesses.
struct Draft {
  /// Here an `await` has a wait too: the one that the witness had.
  std::vector<TestScript::Line> lines;
  std::int64_t slack = 0;  // the waits that `hasten` has taken out
  std::int64_t rest = 0;   // the ticks from the last line to the end of the witness
  /// The closed model's state there, as initial values. It is empty if no search can start from it.
  std::vector<std::int32_t> state;
  bool ends_in_timelock = false;
  /// A device may take a hidden edge later than the witness does. These are the ticks by which a line of the
  /// last witness may then come too soon, and the ticks after its end for which that is still open.
  std::map<std::size_t, std::int64_t> too_soon;
  std::int64_t unsure_for = 0;

  /// The script, which ends in this pause.
  TestScript script(std::int64_t pause) const;
  /// The position of the last line that times a step, if that is from `first` on.
  std::optional<std::size_t> last_step(const Network& network, std::size_t first) const;
  /// Lets each step from `first` up to `last` come as soon as it can, in any order between two outputs.
  void hasten(const Network& network, std::size_t first, std::size_t last);
  /// Lets each step wait until the hidden edges before it have surely been taken.
  Draft patient() const;
  /// Times a line from the step before it, and no longer from the outputs between the two.
  void move_before_outputs(std::size_t line);
  /// Keeps only the lines that time a step from `first` on, each at the time that it had.
  void drop_awaits(const Network& network, std::size_t first);
  /// The closed model, or a variant of it, with the draft's state as its initial one.
  Network started(Network network) const;
};

/// Adds a witness from that start, and then the transition that meets its goal. Gives nothing if there is no
/// such transition.
std::optional<Draft> extended(Draft draft, const ClosedModel& model, const Network& start,
                              const Choices& choices, const symbolic::TimedTrace& witness, const Goal& goal);

}  // namespace taemu::testgen
