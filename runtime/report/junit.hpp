#pragma once

#include <span>
#include <string>

#include "runtime/report/report.hpp"

namespace taemu {

std::string junit_report(std::span<const ScenarioReport> batch);

}  // namespace taemu
