#include "frontend/diagnostics/codes.hpp"

#include <algorithm>
#include <array>

namespace taemu {
namespace {

constexpr std::array table{
    CodeInfo{Code::unreadable_file, "unreadable-file", Severity::error},
    CodeInfo{Code::limit, "limit", Severity::error},
    CodeInfo{Code::yaml_syntax, "yaml-syntax", Severity::error},
    CodeInfo{Code::unknown_key, "unknown-key", Severity::error},
    CodeInfo{Code::duplicate_key, "duplicate-key", Severity::error},
    CodeInfo{Code::missing_key, "missing-key", Severity::error},
    CodeInfo{Code::bad_value, "bad-value", Severity::error},
    CodeInfo{Code::conflicting_settings, "conflicting-settings", Severity::error},
    CodeInfo{Code::bad_log, "bad-log", Severity::error},
    CodeInfo{Code::cannot_run, "cannot-run", Severity::error},
    CodeInfo{Code::usage, "usage", Severity::error},
    CodeInfo{Code::syntax, "syntax", Severity::error},
    CodeInfo{Code::unknown_name, "unknown-name", Severity::error},
    CodeInfo{Code::bad_xml, "bad-xml", Severity::error},
    CodeInfo{Code::unsupported, "unsupported", Severity::error},
    CodeInfo{Code::duplicate_name, "duplicate-name", Severity::error},
    CodeInfo{Code::type_mismatch, "type-mismatch", Severity::error},
    CodeInfo{Code::bad_type, "bad-type", Severity::error},
    CodeInfo{Code::not_constant, "not-constant", Severity::error},
    CodeInfo{Code::read_only, "read-only", Severity::error},
    CodeInfo{Code::side_effect, "side-effect", Severity::error},
    CodeInfo{Code::out_of_range, "out-of-range", Severity::error},
    CodeInfo{Code::bad_initialiser, "bad-initialiser", Severity::error},
    CodeInfo{Code::bad_arguments, "bad-arguments", Severity::error},
    CodeInfo{Code::recursion, "recursion", Severity::error},
    CodeInfo{Code::bad_clock_use, "bad-clock-use", Severity::error},
    CodeInfo{Code::bad_system, "bad-system", Severity::error},
    CodeInfo{Code::urgent_clock_guard, "urgent-clock-guard", Severity::warning},
    CodeInfo{Code::channel_kind, "channel-kind", Severity::warning},
    CodeInfo{Code::starts_out_of_range, "starts-out-of-range", Severity::warning},
};

}  // namespace

std::span<const CodeInfo> all_codes() { return table; }

const CodeInfo& info(Code code) {
  return *std::find_if(table.begin(), table.end(), [&](const CodeInfo& row) { return row.code == code; });
}

}  // namespace taemu
