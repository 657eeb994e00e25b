#include "frontend/diagnostics/codes.hpp"

#include <algorithm>
#include <array>

namespace taemu {
namespace {

constexpr std::array table{
    CodeInfo{Code::unreadable_file, "unreadable-file", Severity::error,
             "check the path; one in a scenario is relative to the scenario"},
    CodeInfo{Code::limit, "limit", Severity::error,
             "make this part smaller; docs/language.md lists the limits"},
    CodeInfo{Code::yaml_syntax, "yaml-syntax", Severity::error,
             "check the indentation, and put text that holds ': ' or ' #' in double quotes"},
    CodeInfo{Code::unknown_key, "unknown-key", Severity::error, "docs/scenario.md lists the keys"},
    CodeInfo{Code::duplicate_key, "duplicate-key", Severity::error, "keep one of the two"},
    CodeInfo{Code::missing_key, "missing-key", Severity::error, "add it; docs/scenario.md lists the keys"},
    CodeInfo{Code::bad_value, "bad-value", Severity::error,
             "docs/scenario.md lists the values that each key and option takes"},
    CodeInfo{Code::conflicting_settings, "conflicting-settings", Severity::error,
             "change one of the settings, or leave it out"},
    CodeInfo{Code::bad_log, "bad-log", Severity::error,
             "save the output of verifyta again, for this model and these queries"},
    CodeInfo{Code::verifyta_failed, "verifyta-failed", Severity::error,
             "run verifyta by hand to see why, or go without it by --reference none"},
    CodeInfo{Code::doubtful_reference, "doubtful-reference", Severity::warning,
             "check that the log is about these queries, in this order"},
    CodeInfo{Code::cannot_run, "cannot-run", Severity::error,
             "change the model or the settings that this message names"},
    CodeInfo{Code::usage, "usage", Severity::error, "see taemu --help"},
    CodeInfo{Code::race, "race", Severity::warning,
             "order the two by a channel or a committed location, if the outcome matters"},
    CodeInfo{Code::overlapping_guards, "overlapping-guards", Severity::warning,
             "make the guards exclude each other, or try the other edge with --policy random"},
    CodeInfo{Code::shadowed_edge, "shadowed-edge", Severity::warning,
             "make the guards exclude each other, or give the process the random policy"},
    CodeInfo{Code::impossible_guard, "impossible-guard", Severity::warning,
             "correct the guard, or remove the edge"},
    CodeInfo{Code::masked_timeout, "masked-timeout", Severity::warning,
             "guard the receiving edge with the opposite of the timeout"},
    CodeInfo{Code::several_listeners, "several-listeners", Severity::warning,
             "use a broadcast channel to reach them all, or a channel for each listener"},
    CodeInfo{Code::zero_time_loop, "zero-time-loop", Severity::warning,
             "on the loop, reset a clock and wait for it"},
    CodeInfo{Code::no_whole_tick, "no-whole-tick", Severity::warning,
             "raise the resolution, as with --resolution 2"},
    CodeInfo{Code::unsent_channel, "unsent-channel", Severity::warning,
             "add a process that sends on it, such as a model of the environment"},
    CodeInfo{Code::unheard_channel, "unheard-channel", Severity::warning,
             "add a process that receives on it, or make it a broadcast channel"},
    CodeInfo{Code::unreachable_location, "unreachable-location", Severity::warning,
             "add an edge that leads to it, or remove it"},
    CodeInfo{Code::range_overflow, "range-overflow", Severity::warning,
             "guard the edge, or widen the range; a store outside it halts the tester"},
    CodeInfo{Code::bad_query, "bad-query", Severity::warning,
             "correct the query, or remove it; in a run it fails"},
    CodeInfo{Code::bad_allow, "bad-allow", Severity::warning,
             "write `taemu: allow CODE` or `taemu: allow-everywhere CODE`; docs/lint.md lists the codes"},
    CodeInfo{Code::syntax, "syntax", Severity::error,
             "look just before this place for a missing `;`, `,` or bracket"},
    CodeInfo{Code::unknown_name, "unknown-name", Severity::error, "declare it before this place"},
    CodeInfo{Code::bad_xml, "bad-xml", Severity::error,
             "open the file in UPPAAL's editor, and save it again"},
    CodeInfo{Code::unsupported, "unsupported", Severity::error, "docs/language.md lists what taemu refuses"},
    CodeInfo{Code::duplicate_name, "duplicate-name", Severity::error, "rename one of the two"},
    CodeInfo{Code::type_mismatch, "type-mismatch", Severity::error, "compare the declaration with this use"},
    CodeInfo{Code::bad_type, "bad-type", Severity::error, "docs/language.md says where each type can stand"},
    CodeInfo{Code::not_constant, "not-constant", Severity::error, "use only literals and `const` names here"},
    CodeInfo{Code::read_only, "read-only", Severity::error,
             "copy the value into a variable, and change that"},
    CodeInfo{Code::side_effect, "side-effect", Severity::error, "move the change into the edge's update"},
    CodeInfo{Code::out_of_range, "out-of-range", Severity::error, "change the value, or widen the range"},
    CodeInfo{Code::bad_initialiser, "bad-initialiser", Severity::error,
             "give one value for each element or field"},
    CodeInfo{Code::bad_arguments, "bad-arguments", Severity::error, "give one argument for each parameter"},
    CodeInfo{Code::recursion, "recursion", Severity::error, "write it as a loop"},
    CodeInfo{Code::bad_clock_use, "bad-clock-use", Severity::error,
             "docs/language.md says how clocks can be compared and set"},
    CodeInfo{Code::bad_system, "bad-system", Severity::error,
             "compare the system line with the templates that it names"},
    CodeInfo{Code::urgent_clock_guard, "urgent-clock-guard", Severity::warning,
             "move the clock guard to an edge before this one"},
    CodeInfo{Code::channel_kind, "channel-kind", Severity::warning,
             "declare the channel and the parameter alike"},
    CodeInfo{Code::starts_out_of_range, "starts-out-of-range", Severity::warning,
             "give it an initial value inside its range"},
    CodeInfo{Code::old_precedence, "old-precedence", Severity::warning,
             "add parentheses, so that every version of UPPAAL reads it alike"},
    CodeInfo{Code::ignored, "ignored", Severity::warning,
             "remove it, or check that the test does not rely on it"},
};

}  // namespace

std::span<const CodeInfo> all_codes() { return table; }

const CodeInfo& info(Code code) {
  return *std::find_if(table.begin(), table.end(), [&](const CodeInfo& row) { return row.code == code; });
}

}  // namespace taemu
