#include "runtime/devices/vhdl/initial.hpp"

#include <algorithm>
#include <vector>

#include <fmt/format.h>

#include "model/support/strings.hpp"

namespace taemu::devices::vhdl {

const std::string_view initial_package = R"(library ieee; use ieee.std_logic_1164.all, ieee.math_real.all;
package taemu_initial is
  impure function number(left, right : integer) return integer;
  impure function logic return std_ulogic;
end;
use std.textio.all;
package body taemu_initial is
  shared variable first, second : positive;
  impure function read_seeds return boolean is
    variable seeds : line;
  begin
    if endfile(input) then return false; end if;
    readline(input, seeds); read(seeds, first); read(seeds, second);
    return true;
  end;
  constant is_random : boolean := read_seeds;
  impure function below(count : real) return real is
    variable share : real;
  begin
    uniform(first, second, share);
    return floor(share * count);
  end;
  impure function number(left, right : integer) return integer is
    variable low : real := realmin(real(left), real(right));
    variable high : real := realmax(real(left), real(right));
  begin
    if not is_random then return left; end if;
    -- An integer with no upper bound often is an index or a term of a sum, so it stays small.
    if high = real(integer'high) then
      low := realmax(low, 0.0);
      high := realmin(high, low + 2.0 ** integer(below(16.0) + 1.0) - 1.0);
    end if;
    return integer(low + below(high - low + 1.0));
  end;
  impure function logic return std_ulogic is
  begin
    if is_random and below(2.0) = 1.0 then return '1'; end if;
    return '0';
  end;
end;
)";

namespace {

std::string value_between(const std::string& type, const std::string& left, const std::string& right) {
  return fmt::format("{0}'val(work.taemu_initial.number({0}'pos({1}), {0}'pos({2})))", type, left, right);
}

/// The tokens after the first `end` that is outside parentheses; none if there is no such token.
Tokens tokens_after(Tokens tokens, std::initializer_list<std::string_view> ends) {
  return tokens.subspan(std::min(until(tokens, ends).size() + 1, tokens.size()));
}

}  // namespace

InitialValues::InitialValues(const DeviceJob& job) {
  for (const char* name : {"std_logic", "std_ulogic"}) types_[name] = {"work.taemu_initial.logic"};
  for (const char* name : {"bit", "boolean", "character", "integer", "natural", "positive"})
    types_[name] = scalar_type(name);
  const auto add_vector = [&](const std::string& name, const std::string& element) {
    types_[name] = {.value = fmt::format("(others => {})", types_.at(element).value), .is_open = true};
  };
  for (const char* name : {"std_logic", "std_ulogic", "bit", "boolean", "integer"})
    add_vector(fmt::format("{}_vector", name), name);
  for (const char* name : {"signed", "unsigned", "sfixed", "ufixed"}) {
    for (const char* prefix : {"", "u_", "unresolved_"})
      add_vector(fmt::format("{}{}", prefix, name), "std_ulogic");
  }

  std::vector<std::vector<Token>> files;
  for (const LocatedPath& file : job.spec().files)
    files.push_back(tokenize(job.sources.text(job.find(file.value))));
  // A package may use the types of a later file.
  for (std::size_t known = 0; known < types_.size();) {
    known = types_.size();
    for (const std::vector<Token>& file : files) {
      prefix_.clear();
      for (Tokens rest = file; rest.size() > 2; rest = rest.subspan(1)) {
        if (!prefix_.empty() || rest[0] == "package") follow(rest);
      }
    }
  }
  prefix_.clear();
}

void InitialValues::follow(Tokens rest) {
  if (rest.size() < 4) return;
  const bool starts_unit =
      (rest[0] == "entity" && rest[2] == "is") || (rest[0] == "architecture" && rest[2] == "of");
  if (starts_unit || (rest[0] == "package" && rest[1] == "body")) prefix_.clear();
  if (rest[2] != "is") return;
  // A record's user need not see the types of its fields by their plain names.
  if (rest[0] == "package") prefix_ = rest[3] == "generic" ? " " : fmt::format("work.{}.", rest[1].text);
  if (rest[0] != "type" && rest[0] != "subtype") return;
  const std::string name = prefix_ + std::string(rest[1].text);
  std::optional<Type> type = rest[0] == "type" ? read_definition(name, rest.subspan(3))
                                               : read_subtype(until(rest.subspan(3), {";"}));
  if (!type) {
    if (prefix_.empty()) types_.erase(rest[1].word);
  } else {
    types_[rest[1].word] = type->scalar.empty() ? *type : scalar_type(name);
  }
}

std::string InitialValues::missing_value(Tokens subtype) const {
  if (until(subtype, {":="}).size() < subtype.size()) return {};
  const std::optional<Type> type = read_subtype(subtype);
  return type && !type->is_open ? type->value : "";
}

InitialValues::Type InitialValues::scalar_type(const std::string& name) {
  return {value_between(name, name + "'left", name + "'right"), name};
}

std::optional<InitialValues::Type> InitialValues::read_subtype(Tokens subtype) const {
  const Tokens mark = until(subtype, {"(", "range"});
  if (mark.empty() || !types_.contains(mark.back().word)) return std::nullopt;
  Type type = types_.at(mark.back().word);
  type.is_open &= mark.size() == subtype.size();
  const Tokens range = tokens_after(subtype, {"range"});
  if (range.size() < 3 || type.scalar.empty()) return type;
  const Tokens right = tokens_after(range, {"to", "downto"});
  if (right.empty()) {
    // Such as `memory'range`.
    const std::string array = spelled(range.first(range.size() - 1));
    type.value = value_between(type.scalar, array + "left", array + "right");
  } else {
    type.value = value_between(type.scalar, spelled(until(range, {"to", "downto"})), spelled(right));
  }
  return type;
}

std::optional<InitialValues::Type> InitialValues::read_definition(const std::string& name,
                                                                  Tokens definition) const {
  if (definition[0] == "record") return read_record(until(definition.subspan(1), {"end"}));
  definition = until(definition, {";"});
  if (definition.size() < 3) return std::nullopt;
  if (definition[0] == "array") return read_array(definition);
  const bool is_integer =
      definition[0] == "range" && until(definition, {".", "units"}).size() == definition.size();
  return is_integer || definition[0] == "(" ? std::optional(scalar_type(name)) : std::nullopt;
}

std::optional<InitialValues::Type> InitialValues::read_array(Tokens definition) const {
  const std::optional<Type> element = read_subtype(tokens_after(definition, {"of"}));
  if (!element) return std::nullopt;
  Tokens indices = until(definition.subspan(2), {});
  Type type{.value = element->value,
            .is_open = element->is_open || (!indices.empty() && indices.back() == ">")};
  for (; !indices.empty(); indices = tokens_after(indices, {","}))
    type.value = fmt::format("(others => {})", type.value);
  return type;
}

std::optional<InitialValues::Type> InitialValues::read_record(Tokens fields) const {
  Type type;
  std::vector<std::string> values;
  for (; !fields.empty(); fields = tokens_after(fields, {";"})) {
    const std::optional<Type> field = read_subtype(tokens_after(until(fields, {";"}), {":"}));
    if (!field) return std::nullopt;
    type.is_open |= field->is_open;
    for (const Token& name : until(fields, {":"})) {
      if (name != ",") values.push_back(fmt::format("{} => {}", name.text, field->value));
    }
  }
  type.value = fmt::format("({})", joined(values));
  return type;
}

}  // namespace taemu::devices::vhdl
