#include "runtime/engines/native/codegen/machine_memory.hpp"

#include <algorithm>
#include <utility>

namespace taemu::engines {

void MachineMemory::for_each_region(const CodePlan& code_plan, const auto& place) {
  const Network& network = code_plan.network;
  place(processes, words_for(network.processes.size()));
  place(claimed, code_plan.claims.words);
  place(current_code, network.processes.size());
  place(latched_code, network.processes.size());
  place(alarms, network.processes.size());
  for (std::span<Bits>* slots : {&asked, &blocked, &expiring})
    place(*slots, code_plan.first_words[network.processes.next()]);
  place(channels, network.edges.size());
  place(taken, network.edges.size());
  place(cells, network.cells.size());
  place(code, first_locations_.back());
}

MachineMemory::MachineMemory(const CodePlan& code_plan) : first_locations_{0} {
  for (const Process& process : code_plan.network.processes)
    first_locations_.push_back(first_locations_.back() + process.locations.next().index);

  std::size_t size = sizeof(Header);
  for_each_region(code_plan,
                  [&]<class T>(std::span<T> /*region*/, std::size_t count) { size += count * sizeof(T); });
  if (!std::in_range<std::int32_t>(size)) throw jit::CompileFailure("the state has too many cells");
  bytes_.resize(size);
  header = new (bytes_.data()) Header{};
  std::byte* next = bytes_.data() + sizeof(Header);
  for_each_region(code_plan, [&]<class T>(std::span<T>& region, std::size_t count) {
    region = {reinterpret_cast<T*>(std::exchange(next, next + count * sizeof(T))), count};
  });
  header->context.cells = cells.data();
  header->context.instants_per_unit = code_plan.plan.settings.resolution * instants_per_tick;
}

std::pair<ProcessId, LocationId> MachineMemory::location_at(std::int64_t position) const {
  const std::int64_t index = (8 * position - at(code.data()).offset) / std::int64_t{sizeof(LocationCode)};
  const auto first = std::upper_bound(first_locations_.begin(), first_locations_.end(), index) - 1;
  return {ProcessId(first - first_locations_.begin()), LocationId(index - *first)};
}

}  // namespace taemu::engines
