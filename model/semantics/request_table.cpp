#include "model/semantics/request_table.hpp"

#include <algorithm>

#include "model/semantics/interpreter.hpp"

namespace taemu {
namespace {

auto position_of(std::vector<Request>& sorted, EdgeId edge) {
  return std::partition_point(sorted.begin(), sorted.end(),
                              [&](const Request& other) { return other.edge < edge; });
}

}  // namespace

RequestTable::RequestTable(const Network& network)
    : network_(network),
      of_process_(network.processes.size()),
      of_channel_(network.cells.size()),
      owners_(network.processes.size()),
      broken_(network.processes.size()) {}

void RequestTable::set(ProcessId process, std::span<const Request> requests) {
  std::vector<Request>& held = of_process_[process];
  if (std::equal(held.begin(), held.end(), requests.begin(), requests.end())) return;
  for (const Request& request : held) {
    if (!request.channel || !network_.edges[request.edge].listens()) continue;
    std::vector<Request>& listeners = of_channel_[request.channel];
    listeners.erase(position_of(listeners, request.edge));
  }
  held.assign(requests.begin(), requests.end());
  bool owns = false;
  bool broken = false;
  for (const Request& request : held) {
    broken |= request.broken;
    if (!network_.edges[request.edge].listens()) {
      owns = true;
    } else if (request.channel) {
      std::vector<Request>& listeners = of_channel_[request.channel];
      listeners.insert(position_of(listeners, request.edge), request);
    }
  }
  owners_.assign(process, owns);
  broken_.assign(process, broken);
}

void RequestTable::set_all(Interpreter& interpreter) {
  std::vector<Request> requests;
  for (const ProcessId process : network_.processes.ids()) {
    requests.clear();
    interpreter.add_requests(interpreter.location(process), requests);
    set(process, requests);
  }
}

void RequestTable::add_urgent(std::vector<EdgeId>& edges) const {
  for (const ProcessId owner : owners_) {
    for (const Request& request : of_process_[owner]) {
      const Edge& edge = network_.edges[request.edge];
      if (!edge.sync || !edge.sync->sends) continue;
      const Type& channel = network_.types[edge.sync->channel.type];
      if (!channel.urgent) continue;
      if (channel.broadcast || !request.channel) {
        edges.push_back(request.edge);
        continue;
      }
      for (const Request& listener : of_channel_[request.channel]) {
        if (network_.edges[listener.edge].process != owner)
          edges.insert(edges.end(), {request.edge, listener.edge});
      }
    }
  }
}

}  // namespace taemu
