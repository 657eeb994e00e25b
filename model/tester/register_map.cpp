#include "model/tester/register_map.hpp"

#include "model/tester/signals.hpp"

namespace taemu {

std::vector<MappedRegister> map_registers(const Network& network, std::span<const Query> queries) {
  using Kind = MappedRegister::Kind;
  std::vector<MappedRegister> map;
  for (const Process& process : network.processes) map.push_back({Kind::location, process.location});
  for (const CellId cell : network.cells.ids()) {
    if (network.is_variable(cell)) map.push_back({Kind::variable, cell});
  }
  for (const CellId cell : network.cells.ids()) {
    if (network.is_clock(cell)) map.push_back({Kind::clock, cell});
  }
  for (std::size_t i = 0; i < queries.size(); ++i) {
    if (has_monitor(network, queries[i])) map.push_back({Kind::monitor, {}, i});
  }
  return map;
}

}  // namespace taemu
