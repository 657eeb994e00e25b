#include "model/hardware/lowering/selections.hpp"

#include <algorithm>
#include <bit>

#include "model/network/text.hpp"
#include "model/network/walk.hpp"
#include "model/tester/offers.hpp"

namespace taemu::hardware {
namespace {

/// An edge's labels, with the literals of its update set apart. What tells edges apart is only compared among
/// those that were written as one.
struct Labels {
  Labels(const Network& network, const Edge& edge)
      : request((edge.guard ? text_of(network, edge.guard) : "") + ";" +
                (edge.sync ? text_of(network, *edge.sync) : "")),
        shape{edge.number, edge.source.index, edge.target.index} {
    walk(network, edge.update, [&](ExprId id) {
      const Expr::Node& node = network.expressions[id].node;
      shape.push_back(static_cast<std::int32_t>(node.index()));
      std::visit([&](const auto& one) { add(one); }, node);
      if (std::holds_alternative<Literal>(node)) literals.push_back(id);
    });
  }

  std::string request;
  std::vector<std::int32_t> shape;
  std::vector<ExprId> literals;

 private:
  void add(const Place& place) {
    shape.insert(shape.end(),
                 {place.symbol.index, place.offset, static_cast<std::int32_t>(place.subscripts.size())});
  }
  void add(const Load& node) { add(node.place); }
  void add(const Assign& node) { add(node.target); }
  void add(const Binary& node) { shape.push_back(static_cast<std::int32_t>(node.op)); }
  void add(const Bulk& node) {
    add(node.left);
    add(node.right);
  }
  void add(const Call& node) {
    for (const Argument& argument : node.arguments) {
      if (const auto* place = std::get_if<Place>(&argument)) add(*place);
    }
  }
  void add(const auto& /*node*/) {}
};

NodeId look_up_from(Builder& builder, std::span<const std::int32_t> table, NodeId index) {
  if (table.size() == 1) return builder.constant(table.front());
  const std::size_t half = std::bit_floor(table.size() - 1);
  const NodeId lower = look_up_from(builder, table.first(half), index);
  const NodeId upper = look_up_from(builder, table.subspan(half), index);
  return builder.choose(builder.slice(index, std::countr_zero(half), one_bit), upper, lower);
}

}  // namespace

Selections find_selections(const Network& network) {
  Selections found;
  for (const Process& process : network.processes) {
    for (EdgeId first = process.edges.first, next; first < process.edges.last; first = next) {
      next = first + 1;
      if (network.edges[first].selection.empty() || !is_offerable(network.edges[first])) continue;
      const Labels own(network, network.edges[first]);
      Selection selection{.count = 0};
      for (next = first; next < process.edges.last; next = next + 1, ++selection.count) {
        const Labels other(network, network.edges[next]);
        if (other.request != own.request || other.shape != own.shape) break;
        for (std::size_t i = 0; i < own.literals.size(); ++i)
          selection.literals[own.literals[i]].push_back(
              std::get<Literal>(network.expressions[other.literals[i]].node).value);
      }
      std::erase_if(selection.literals, [](const auto& entry) {
        return std::ranges::adjacent_find(entry.second, std::not_equal_to()) == entry.second.end();
      });
      if (selection.count > 1) found.emplace(first, std::move(selection));
    }
  }
  return found;
}

NodeId look_up(Builder& builder, std::span<const std::int32_t> table, NodeId index) {
  const std::int64_t step = std::int64_t{table[1]} - table[0];
  const auto is_uneven = [&](std::int64_t one, std::int64_t next) { return next - one != step; };
  if (std::ranges::adjacent_find(table, is_uneven) != table.end()) return look_up_from(builder, table, index);
  return builder.plus(builder.apply(Op::multiply, index, builder.constant(step)), table[0]);
}

}  // namespace taemu::hardware
