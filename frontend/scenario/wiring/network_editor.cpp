#include "frontend/scenario/wiring/network_editor.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "model/network/text.hpp"

namespace taemu {

NetworkEditor::NetworkEditor(const Sources& sources, Network& edited, Settings& settings)
    : network(edited), sources_(sources), settings_(settings) {
  for (const CellId cell : network.cells.ids()) {
    if (network.is_variable(cell) || network.type_of(cell).kind == Type::Kind::channel)
      cells_.emplace(name_of(network, cell), cell);
  }
}

void NetworkEditor::fail(Origin where, Code code, std::string message, std::string advice) const {
  throw BadInput(diagnose(sources_, where, code, std::move(message), std::move(advice)));
}

CellId NetworkEditor::find(const Target& target) const {
  std::string name = without_spaces(target.name.text);
  if (target.is_channel && name.ends_with('!')) name.pop_back();
  const auto found = cells_.find(name);
  if (found != cells_.end() && network.is_variable(found->second) != target.is_channel) return found->second;
  const char* wanted = target.is_channel ? "channel" : "variable";
  if (found != cells_.end()) {
    fail(target.name.origin, Code::type_mismatch,
         fmt::format("`{}` is a {}, and a {} is needed here", name,
                     target.is_channel ? "variable" : "channel", wanted),
         "a channel carries events, and a variable has a value");
  }
  std::vector<std::string> known;
  for (const auto& [other, cell] : cells_) {
    if (network.is_variable(cell) != target.is_channel) known.push_back(other);
  }
  const std::string advice = suggestion(name, known);
  fail(target.name.origin, Code::unknown_name, fmt::format("the model has no {} `{}`", wanted, name),
       advice.empty() ? "name a single one, such as go, level[2] or Process.level" : advice);
}

ProcessId NetworkEditor::find_process(const Snippet& name) const {
  std::vector<std::string> known;
  for (const ProcessId id : network.processes.ids()) {
    if (network.processes[id].name == without_spaces(name.text)) return id;
    known.push_back(network.processes[id].name);
  }
  fail(name.origin, Code::unknown_name, fmt::format("the system has no process `{}`", name.text),
       suggestion(name.text, known));
}

ProcessId NetworkEditor::add_process(const std::string& name, const std::string& location) {
  Process process{.name = name, .origin = origin};
  const auto is_taken = [&](const Process& other) { return other.name == process.name; };
  while (std::any_of(network.processes.begin(), network.processes.end(), is_taken)) process.name += '_';
  process.templates = {process.name};
  process.locations.add({.name = location, .origin = origin});
  settings_.policies.add(Policy::driven);
  // The process may name any cell, and so tell the members of any scalar set apart.
  for (const ScalarSetId set : network.scalar_sets.ids())
    network.asymmetries.push_back({origin, set, Asymmetry::Kind::number});
  return network.processes.add(std::move(process));
}

SymbolId NetworkEditor::add_symbol(ProcessId owner, std::string name, Type type, Symbol::Storage storage) {
  const auto is_taken = [&](const Symbol& other) { return other.owner == owner && other.name == name; };
  while (std::any_of(network.symbols.begin(), network.symbols.end(), is_taken)) name += '_';
  return network.add_stored({.name = name,
                             .type = network.types.add(std::move(type)),
                             .storage = storage,
                             .owner = owner,
                             .origin = origin});
}

CellId NetworkEditor::add_variable(ProcessId owner, const std::string& name, Range range,
                                   std::int32_t initial) {
  const CellId cell =
      network.cells_of(add_symbol(owner, name, {.range = range}, Symbol::Storage::state)).first;
  network.cells[cell].initial = initial;
  return cell;
}

CellId NetworkEditor::add_clock(ProcessId owner, const std::string& name) {
  return network.cells_of(add_symbol(owner, name, {.kind = Type::Kind::clock}, Symbol::Storage::state)).first;
}

ExprId NetworkEditor::look_up(ProcessId owner, const std::string& name, std::span<const std::int32_t> values,
                              CellId index) {
  const auto [low, high] = std::minmax_element(values.begin(), values.end());
  if (*low == *high) return literal(*low);
  const auto count = static_cast<std::int32_t>(values.size());
  const TypeId element = network.types.add({.range = {*low, *high}});
  const SymbolId array = add_symbol(
      owner, name, {.kind = Type::Kind::array, .range = {0, count - 1}, .width = count, .element = element},
      Symbol::Storage::constant);
  for (std::int32_t i = 0; i < count; ++i)
    network.cells[network.cells_of(array).first + i].initial = values[i];
  return add(
      Load{{.symbol = array, .type = element, .subscripts = {{load(index), network.symbols[array].type}}}});
}

ExprId NetworkEditor::join(ExprId left, BinaryOp op, ExprId right) {
  if (left && right) return add(Binary{op, left, right});
  return left ? left : right;
}

}  // namespace taemu
