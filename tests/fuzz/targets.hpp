#pragma once

#include <string>
#include <string_view>

namespace taemu::testing {

/// Gives the text to one of our parsers: "model", "queries", "log", "units", "vcd", "csv" or "link". A
/// refusal is a fine answer, and comes back as its message. Anything else that is thrown is a bug.
std::string stream(std::string_view parser, const std::string& text);

}  // namespace taemu::testing
