#pragma once

#include <optional>
#include <string>

#include <nlohmann/json_fwd.hpp>

#include "runtime/results/report.hpp"

// What the files that write the JSON report share.

namespace taemu::output {

using OrderedJson = nlohmann::ordered_json;

OrderedJson or_null(std::optional<std::int64_t> number);
OrderedJson text_or_null(const std::string& text);
OrderedJson requirement_json(const Requirement& requirement);
OrderedJson warnings_json(std::span<const Warning> warnings);
OrderedJson fault_json(const Fault& fault);
OrderedJson port_json(const PortText& port);
void add_clock(OrderedJson& json, const RunSetup& setup);

/// These add a command's members to the object of its scenario. Each has a file of its own.
void add_run(OrderedJson& json, const RunReport& run);
void add_hardware(OrderedJson& json, const HardwareReport& report);
void add_verification(OrderedJson& json, const VerifyReport& report);

// The members that are named after the commands for directed tests.
OrderedJson generate_json(const GenerateReport& report);
OrderedJson mutate_json(const MutateReport& report);
OrderedJson shrink_json(const ShrinkReport& report);

}  // namespace taemu::output
