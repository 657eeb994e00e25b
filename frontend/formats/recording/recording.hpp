#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "model/network/origin.hpp"

namespace taemu::recording {

/// A signal that a port asks for.
struct WantedSignal {
  std::string name;
  int width = 1;
  bool is_signed = false;
  Origin origin;                         // of the `pin` in the scenario
  std::string preferred;                 // a whole path that takes the place of the name, if the file has it
  std::optional<bool> pulls_up;          // of a line, whose bits have that level while they are z
  std::vector<std::string> other_names;  // of other pins on its line, for a file that lacks the name
};

/// A wanted signal's new value; none while any of its bits is x, or is z with no pull.
struct SignalChange {
  std::int32_t signal = 0;  // its position among the wanted
  std::optional<std::int64_t> value;
};

/// The changes of one time stamp, in the order of the wanted: at most one for each signal, its last value
/// there, and only if that differs from the one before. Every signal starts unknown.
struct Sample {
  std::int64_t time = 0;  // in steps
  std::int64_t line = 0;  // of the time stamp; 0 if the format has no lines
  std::vector<SignalChange> changes;
};

/// The length of one step of the file's time, in seconds, in lowest terms.
struct TimeStep {
  std::int64_t numerator = 1;
  std::int64_t denominator = 1;
};

/// A VCD, an FST, a sigrok session or a logic analyser's CSV, read once from start to end.
class Recording {
 public:
  virtual ~Recording() = default;

  virtual TimeStep step() const = 0;
  /// Fills in the next sample that changes a wanted signal; times strictly ascend and are never negative.
  /// False at the end of the file. Only then is the file known to be whole.
  ///
  /// Once `should_stop` has fired, this may give a sample with no changes, at the time reached. Stop there:
  /// a further call may throw ToolFailure.
  virtual bool next(Sample& sample) = 0;
  /// The file's last time stamp, once `next` has given false.
  virtual std::int64_t end() const = 0;
};

}  // namespace taemu::recording
