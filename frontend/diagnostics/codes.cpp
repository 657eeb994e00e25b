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
    CodeInfo{Code::syntax, "syntax", Severity::error},
    CodeInfo{Code::unknown_name, "unknown-name", Severity::error},
};

}  // namespace

std::span<const CodeInfo> all_codes() { return table; }

const CodeInfo& info(Code code) {
  return *std::find_if(table.begin(), table.end(), [&](const CodeInfo& row) { return row.code == code; });
}

}  // namespace taemu
