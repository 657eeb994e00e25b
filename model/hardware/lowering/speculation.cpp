#include "model/hardware/lowering/speculation.hpp"

#include <algorithm>
#include <set>

namespace taemu::hardware {
namespace {

/// Visits the entries of a map whose cells are among these.
template <class Map, class Visit>
void for_each_within(const Map& map, const Footprint::Cells& ranges, const Visit& visit) {
  for (const IdRange<CellId> cells : ranges) {
    for (auto entry = map.lower_bound(cells.first); entry != map.end() && entry->first < cells.last; ++entry)
      visit(entry->first, entry->second);
  }
}

bool has_invariant(const Location& location) { return location.invariant || !location.rates.empty(); }

}  // namespace

Speculation Speculator::attempt(std::vector<Part> parts) {
  Speculation speculation{std::move(parts)};
  run_updates(speculation);
  Writers writers;
  std::set<ProcessId> invariant_readers;
  for (const Part& part : speculation.parts) {
    for (const auto& [cell, write] : part.writes) writers[cell].push_back(&part);
  }
  for (const auto& [cell, writing] : writers) {
    context_.plan.dependencies.invariant_readers.for_each(
        only(cell), [&](ProcessId reader) { invariant_readers.insert(reader); });
  }
  for (const Part& part : speculation.parts) {
    const ProcessId process = process_of(part);
    const Location& target = network_.target_of(network_.edges[part.edge]);
    if (!has_invariant(target)) continue;
    const Fallible after = processes_.invariant_after(seen_by(process, &part, writers), process, target);
    add_failure(speculation, process, part.taken, {after.broken, context_.invert(after.value)});
  }
  for (const ProcessId process : invariant_readers) check_staying_invariant(speculation, process, writers);

  std::vector<NodeId> broken;
  std::vector<NodeId> blocked;
  for (const auto& [process, failure] : speculation.by_process) {
    broken.push_back(failure.broken);
    blocked.push_back(failure.blocked);
  }
  speculation.all = {context_.any(std::move(broken)), context_.any(std::move(blocked))};
  return speculation;
}

void Speculator::run_updates(Speculation& speculation) {
  Writes so_far;
  for (auto first = speculation.parts.begin(); first != speculation.parts.end();) {
    const ProcessId process = process_of(*first);
    const auto last = std::find_if(first, speculation.parts.end(),
                                   [&](const Part& part) { return process_of(part) != process; });
    for (auto part = first; part != last; ++part) {
      context_.spend(1, network_.edges[part->edge].origin);
      const NodeId breaks = run(*part, so_far);
      add_failure(speculation, process, part->taken,
                  {context_.either(processes_.edges[part->edge].broken, breaks)});
    }
    for (; first != last; ++first) {
      if (last != speculation.parts.end()) add_writes(context_, so_far, first->writes, first->taken);
    }
  }
}

NodeId Speculator::run(Part& part, const Writes& before) {
  const ExprId update = network_.edges[part.edge].update;
  if (!update) return Builder::zero;
  bool depends = false;
  for_each_within(before, context_.plan.dependencies.updates[part.edge].reads,
                  [&](CellId, const Write&) { depends = true; });
  if (const auto known = run_first_.find(part.edge); !depends && known != run_first_.end()) {
    part.writes = known->second.first;
    return known->second.second;
  }
  context_.charge(part.edge);
  Executor code(context_, storage_, {.after = &before});
  code.value(update);
  part.writes = code.writes();
  if (!depends) run_first_[part.edge] = {part.writes, code.broken()};
  return code.broken();
}

Writes Speculator::seen_by(ProcessId process, const Part* own, const Writers& writers) {
  Writes seen;
  const auto see = [&](CellId cell, const std::vector<const Part*>& parts) {
    if (seen.contains(cell)) return;
    for (const Part* part : parts) {
      if (part != own && process_of(*part) == process) continue;
      const Write write = part->writes.at(cell);
      add_write(context_, seen, cell,
                {part == own ? write.when : context_.both(part->taken, write.when), write.value});
    }
  };
  for_each_within(writers, context_.plan.dependencies.invariants[process].reads, see);
  return seen;
}

void Speculator::check_staying_invariant(Speculation& speculation, ProcessId process,
                                         const Writers& writers) {
  std::vector<NodeId> moves;
  for (const Part& part : speculation.parts) {
    if (process_of(part) == process) moves.push_back(part.taken);
  }
  const NodeId stays = context_.invert(context_.any(std::move(moves)));
  if (stays == Builder::zero) return;
  const Writes seen = seen_by(process, nullptr, writers);
  if (seen.empty()) return;
  const Table<LocationId, Location>& locations = network_.processes[process].locations;
  for (const LocationId id : locations.ids()) {
    if (!has_invariant(locations[id])) continue;
    context_.spend(1, locations[id].origin);
    const Fallible before = processes_.invariant_after({}, process, locations[id]);
    const Fallible after = processes_.invariant_after(seen, process, locations[id]);
    if (after.value == before.value && after.broken == before.broken) continue;
    // An invariant that is already false blocks only the transitions into its location.
    const NodeId fails =
        context_.unless(context_.invert(after.value), processes_.ports[process].invariant_false);
    add_failure(speculation, process, context_.both(stays, storage_.is_in(process, id)),
                {after.broken, fails});
  }
}

void Speculator::add_failure(Speculation& speculation, ProcessId process, NodeId when,
                             FailureCondition failure) {
  FailureCondition& sum = speculation.by_process[process];
  sum.broken = context_.either(sum.broken, context_.both(when, failure.broken));
  sum.blocked = context_.either(sum.blocked, context_.both(when, failure.blocked));
}

}  // namespace taemu::hardware
