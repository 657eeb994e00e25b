#pragma once

#include "frontend/scenario/node_reader.hpp"
#include "frontend/scenario/scenario.hpp"

// Reads the keys whose value may be a list or a map, and checks the rules between the keys of one map. Each
// of these is a ScenarioKey::ReadNode.

namespace taemu {

/// Reads a map whose keys are independent of each other, such as `clock`.
void read_section(Scenario& scenario, const NodeReader& reader, const YamlNode& node);

void read_constants(Scenario& scenario, const NodeReader& reader, const YamlNode& node);
void read_policies(Scenario& scenario, const NodeReader& reader, const YamlNode& node);
void read_signals(Scenario& scenario, const NodeReader& reader, const YamlNode& node);
void read_values(Scenario& scenario, const NodeReader& reader, const YamlNode& node);
void read_allowed(Scenario& scenario, const NodeReader& reader, const YamlNode& node);
void read_queries(Scenario& scenario, const NodeReader& reader, const YamlNode& node);

void read_stimuli(Scenario& scenario, const NodeReader& reader, const YamlNode& node);
void read_stimulus_times(Scenario& scenario, const NodeReader& reader, const YamlNode& node);

void read_script(Scenario& scenario, const NodeReader& reader, const YamlNode& node);
void read_script_edges(Scenario& scenario, const NodeReader& reader, const YamlNode& node);
/// Reads the scenario that `extends` names into this one. It is defined beside `load_scenario`.
void read_extended(Scenario& scenario, const NodeReader& reader, const YamlNode& node);

void read_devices(Scenario& scenario, const NodeReader& reader, const YamlNode& node);
void read_processes(Scenario& scenario, const NodeReader& reader, const YamlNode& node);
void read_parameters(Scenario& scenario, const NodeReader& reader, const YamlNode& node);
void read_header(Scenario& scenario, const NodeReader& reader, const YamlNode& node);
void read_ports(Scenario& scenario, const NodeReader& reader, const YamlNode& node);

}  // namespace taemu
