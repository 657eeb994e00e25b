#pragma once

#include <string>

#include "runtime/report/report.hpp"

namespace taemu {

std::string help_text(Command command);

}  // namespace taemu
