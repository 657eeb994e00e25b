#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "frontend/diagnostics/diagnostic.hpp"

namespace taemu::uppaal {

/// Throws BadInput about a place in the input, in the same words at every stage.
struct Errors {
  const Sources& sources;
  std::string instance;  // the process being built, if any

  Diagnostic describe(Origin origin, Code code, std::string message, std::string advice = {}) const;
  [[noreturn]] void fail(Origin origin, Code code, std::string message, std::string advice = {}) const;
  /// `what` is a plural, such as "game edges".
  [[noreturn]] void unsupported(Origin origin, std::string_view what) const;
  /// Refuses a count of `what` that is past its limit.
  void limit(Origin origin, std::int64_t count, std::int64_t most, std::string_view what) const;
  void limit_nesting(Origin origin, std::int32_t depth) const;
};

/// The construct that a word starts in UPPAAL's extensions. These words are not reserved, because older
/// models use them as names; they explain a syntax error that follows.
std::optional<std::string_view> unsupported_keyword(std::string_view word);

/// The same for a name that the model does not declare.
std::optional<std::string_view> unsupported_name(std::string_view name);

}  // namespace taemu::uppaal
