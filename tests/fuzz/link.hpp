#pragma once

#include <string>

namespace taemu::testing {

/// Takes the bytes as all that a board sends. The first two choose its pins and the length of the run. Gives
/// what is wrong with the record, if anything is.
std::string read_link(const std::string& bytes);

}  // namespace taemu::testing
