#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "frontend/source/diagnostic.hpp"
#include "model/network/query.hpp"
#include "model/tester/fault.hpp"
#include "model/tester/settings.hpp"

// The names that scenarios, options and reports give to the values of an enumeration, in its order.

namespace taemu {

/// Where a reference verdict comes from; `automatic` is the first source that answers.
enum class ReferenceSource : std::uint8_t { automatic, none, verifyta, log, checker, model };

enum class Engine : std::uint8_t { systemc, native };

/// When machine code is made: once a run has taken a while, at its start, or never.
enum class Compile : std::uint8_t { automatic, first, never };

/// Makes a std::array of string views.
template <class... Text>
constexpr auto string_array(Text... text) {
  return std::array{std::string_view(text)...};
}

constexpr auto enum_names(Policy /*kind*/) { return string_array("eager", "lazy", "random"); }
constexpr auto enum_names(Timers /*kind*/) { return string_array("wide", "narrow"); }
constexpr auto enum_names(Verdict /*kind*/) { return string_array("satisfied", "violated"); }
constexpr auto enum_names(Fault::Kind /*kind*/) {
  return string_array("overrun", "zeno", "timelock", "evaluation", "conformance", "resolution");
}
constexpr auto enum_names(Engine /*kind*/) { return string_array("systemc", "native"); }
constexpr auto enum_names(Compile /*kind*/) { return string_array("auto", "first", "never"); }
constexpr auto enum_names(ReferenceSource /*kind*/) {
  return string_array("auto", "none", "verifyta", "log", "checker", "model");
}

template <class Enum>
constexpr std::string_view enum_name(Enum value) {
  return enum_names(value).at(static_cast<std::size_t>(value));
}

/// The position of `text` among the choices, in any case of letters. Throws BadValue.
std::size_t parse_choice(std::string_view text, std::span<const std::string_view> choices);

template <class Enum>
Enum parse_enum(std::string_view text) {
  return static_cast<Enum>(parse_choice(text, enum_names(Enum{})));
}

std::string without_spaces(std::string text);

}  // namespace taemu
