#pragma once

#include <map>
#include <optional>
#include <string>

#include "runtime/devices/job.hpp"
#include "runtime/devices/vhdl/tokens.hpp"

namespace taemu::devices::vhdl {

/// The VHDL package that the expressions below call. If it finds seeds on standard input, it draws random
/// values. Otherwise it gives '0', and the leftmost value of a number or an enumeration.
extern const std::string_view initial_package;

/// Writes the initial value that a declaration lacks, for `initial: zero` and `initial: random`.
class InitialValues {
 public:
  /// Learns the types of the packages in the device's files.
  explicit InitialValues(const DeviceJob& job);

  /// Takes the rest of a file, at each of its tokens in turn, and learns the type that is declared there.
  void follow(Tokens rest);
  /// The expression for a declaration, given its tokens after the `:`. It is empty if the declaration has a
  /// value, or its type is not made of bits, integers and enumerations.
  std::string missing_value(Tokens subtype) const;

 private:
  struct Type {
    std::string value;
    std::string scalar;    // the name of a number or an enumeration
    bool is_open = false;  // it has an array with no range
  };

  static Type scalar_type(const std::string& name);
  std::optional<Type> read_subtype(Tokens subtype) const;
  std::optional<Type> read_definition(const std::string& name, Tokens definition) const;
  std::optional<Type> read_array(Tokens definition) const;
  std::optional<Type> read_record(Tokens fields) const;

  std::map<std::string, Type> types_;  // of two with one name, the later
  std::string prefix_;                 // such as "work.types.", while that package is read
};

}  // namespace taemu::devices::vhdl
