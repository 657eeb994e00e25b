#include "model/symbolic/algorithms/cycles.hpp"

#include <boost/graph/compressed_sparse_row_graph.hpp>
#include <boost/graph/strong_components.hpp>

namespace taemu::symbolic {
namespace {

/// Gives the number of each vertex's strongly connected component.
std::vector<std::uint32_t> strong_components_of(std::size_t vertices, const std::vector<Arc>& arcs) {
  std::vector<std::pair<std::size_t, std::size_t>> ends;
  ends.reserve(arcs.size());
  for (const Arc& arc : arcs) ends.emplace_back(arc.source, arc.target);
  const boost::compressed_sparse_row_graph<> graph(boost::edges_are_unsorted_multi_pass, ends.begin(),
                                                   ends.end(), vertices);
  std::vector<std::uint32_t> components(vertices);
  boost::strong_components(
      graph, boost::make_iterator_property_map(components.begin(), get(boost::vertex_index, graph)));
  return components;
}

}  // namespace

std::vector<std::vector<std::uint32_t>> cyclic_components(std::size_t vertices, std::vector<Arc> arcs,
                                                          Budget& budget) {
  constexpr std::int64_t work_per_item = 50;
  std::vector<std::uint32_t> component;
  for (bool has_dropped = true; has_dropped;) {
    budget.spend(work_per_item * static_cast<std::int64_t>(vertices + arcs.size()));
    component = strong_components_of(vertices, arcs);
    std::erase_if(arcs, [&](const Arc& arc) { return component[arc.source] != component[arc.target]; });
    std::vector<ClockSet> bounds(vertices, ClockSet().set());
    for (const Arc& arc : arcs) bounds[component[arc.source]] &= arc.bounds;
    has_dropped = std::erase_if(arcs, [&](const Arc& arc) {
                    return arc.takes_time && bounds[component[arc.source]].any();
                  }) > 0;
  }
  std::vector<bool> is_cyclic(vertices);
  for (const Arc& arc : arcs) is_cyclic[arc.source] = true;
  std::vector<std::vector<std::uint32_t>> members(vertices);
  for (std::uint32_t vertex = 0; vertex < vertices; ++vertex) {
    if (is_cyclic[vertex]) members[component[vertex]].push_back(vertex);
  }
  std::erase_if(members, [](const std::vector<std::uint32_t>& one) { return one.empty(); });
  return members;
}

}  // namespace taemu::symbolic
