#include "runtime/hardware/export/export.hpp"

#include <algorithm>
#include <array>

#include "runtime/hardware/export/printers.hpp"

namespace taemu::hardware {
namespace {

constexpr std::array formats{
    ExportFormat{.name = "verilog",
                 .file = "tester.v",
                 .print_text = [](const Circuit& circuit) { return print_verilog(Netlist(circuit)); },
                 .has_register_map = true},
    ExportFormat{.name = "vhdl",
                 .file = "tester.vhd",
                 .print_text = [](const Circuit& circuit) { return print_vhdl(Netlist(circuit)); },
                 .has_register_map = true},
    ExportFormat{.name = "mcode",
                 .file = "tester.m",
                 .print_files = [](const Circuit& circuit) { return print_mcode(Netlist(circuit)); },
                 .has_register_map = true},
    ExportFormat{.name = "xta", .file = "tester.xta"},
    ExportFormat{.name = "graphml", .file = "tester.graphml", .print_text = print_graphml},
    ExportFormat{.name = "top", .file = "top.v"},
};

std::string_view format_name(Language language) {
  switch (language) {
    case Language::verilog: return "verilog";
    case Language::vhdl: return "vhdl";
    case Language::mcode: break;
  }
  return "mcode";
}

}  // namespace

std::vector<ExportFile> ExportFormat::print(const Circuit& circuit) const {
  if (print_files != nullptr) return print_files(circuit);
  return {{std::string(file), print_text(circuit)}};
}

bool ExportFormat::may_print(std::string_view file_name) const {
  if (print_files == nullptr) return file_name == file;
  const std::string_view extension = file.substr(file.rfind('.'));
  return file_name.ends_with(extension) && file_name != extension;
}

std::span<const ExportFormat> export_formats() { return formats; }

const ExportFormat& format_of(Language language) {
  return *std::ranges::find(formats, format_name(language), &ExportFormat::name);
}

std::map<std::string, std::string> signal_meanings(const Circuit& circuit) {
  std::map<std::string, std::string> meanings;
  for (const Module& module : Netlist(circuit).modules) {
    const std::string prefix = module.instance.empty() ? "" : module.instance + ".";
    for (const auto& [node, name] : module.names) {
      if (circuit.nodes[node].has_net()) meanings[prefix + name] = circuit.net_of(node).meaning;
    }
  }
  return meanings;
}

}  // namespace taemu::hardware
