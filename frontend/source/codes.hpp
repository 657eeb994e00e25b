#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace taemu {

/// Every kind of diagnostic. codes.cpp holds their table.
enum class Code : std::uint8_t {
  // Files and limits
  unreadable_file,
  limit,
  // Scenarios, options and logs
  yaml_syntax,
  unknown_key,
  duplicate_key,
  missing_key,
  bad_value,
  conflicting_settings,
  bad_log,
  verifyta_failed,
  doubtful_reference,
  stale_reference,
  reachable_error,
  bad_steps,
  bad_recording,
  cannot_run,
  bad_device,
  ignored_delay,
  unused_stimulus,
  board_clock,
  usage,
  // Found by `taemu lint` alone
  race,
  overlapping_guards,
  shadowed_edge,
  impossible_guard,
  masked_timeout,
  several_listeners,
  zero_time_loop,
  no_whole_tick,
  unsent_channel,
  unheard_channel,
  unreachable_location,
  range_overflow,
  no_observer,
  bad_query,
  // Comments that silence warnings
  bad_allow,
  // UPPAAL models and queries
  syntax,
  unknown_name,
  bad_xml,
  unsupported,
  duplicate_name,
  type_mismatch,
  bad_type,
  not_constant,
  read_only,
  side_effect,
  out_of_range,
  bad_initialiser,
  bad_arguments,
  recursion,
  bad_clock_use,
  bad_system,
  urgent_clock_guard,
  channel_kind,
  starts_out_of_range,
  old_precedence,
  ignored,
};

enum class Severity : std::uint8_t { warning, error };

constexpr std::string_view enum_name(Severity severity) {
  return severity == Severity::error ? "error" : "warning";
}

/// The name, severity and default advice of one kind of diagnostic.
struct CodeInfo {
  Code code;
  std::string_view name;  // as users see it, such as "unknown-name"
  Severity severity;
  std::string_view advice;  // for a diagnostic that brings none of its own
};

std::span<const CodeInfo> all_codes();
const CodeInfo& info(Code code);

}  // namespace taemu
