#pragma once

#include <span>
#include <string>

#include "runtime/report/report.hpp"

namespace taemu {

std::string json_report(std::span<const ScenarioReport> batch);

}  // namespace taemu
