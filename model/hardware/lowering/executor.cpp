#include "model/hardware/lowering/executor.hpp"

#include <algorithm>
#include <stdexcept>

namespace taemu::hardware {

Executor::Executor(LoweringContext& context, Storage& storage, ReadOptions read_options)
    : context_(context),
      network_(context.network),
      storage_(&storage),
      read_options_(std::move(read_options)) {
  path_.stack.resize(network_.outer_frame_size, Builder::zero);
}

Executor::Executor(LoweringContext& context, CheckerView view)
    : context_(context), network_(context.network), checker_(std::move(view)) {
  path_.stack.resize(network_.outer_frame_size, Builder::zero);
}

NodeId Executor::value(ExprId id) {
  if (path_.has_ended()) return Builder::zero;
  return std::visit([&](const auto& node) { return lower(node, id); }, network_.expressions[id].node);
}

NodeId Executor::lower(const Literal& node, ExprId id) {
  const auto found = context_.selected.find(id);
  return found == context_.selected.end() ? context_.constant(node.value) : found->second;
}

NodeId Executor::lower(const Load& node, ExprId /*id*/) { return load(address(node.place)); }

NodeId Executor::lower(const Unary& node, ExprId /*id*/) {
  return calculate(context_, node.op, value(node.operand));
}

NodeId Executor::lower(const Binary& node, ExprId /*id*/) {
  const NodeId left = value(node.left);
  NodeId right = Builder::zero;
  const auto find_right = [&] { right = value(node.right); };
  if (node.op == BinaryOp::logical_and) {
    branch(context_.nonzero(left), find_right, [] {});
  } else if (node.op == BinaryOp::logical_or) {
    branch(context_.equal(left, 0), find_right, [] {});
  } else {
    find_right();
  }
  return checked(calculate(context_, node.op, left, right));
}

NodeId Executor::lower(const Conditional& node, ExprId /*id*/) {
  const NodeId condition = truth(node.condition);
  NodeId then = Builder::zero;
  NodeId otherwise = Builder::zero;
  branch(condition, [&] { then = value(node.then); }, [&] { otherwise = value(node.otherwise); });
  return context_.choose(condition, then, otherwise);
}

NodeId Executor::lower(const Assign& node, ExprId /*id*/) {
  const Address target = address(node.target);
  const NodeId operand = value(node.value);
  if (node.op == BinaryOp::comma) return store(target, node.target.type, operand);
  const NodeId old = load(target);
  const NodeId stored = store(target, node.target.type, checked(calculate(context_, node.op, old, operand)));
  return node.yields_old ? old : stored;
}

NodeId Executor::lower(const Bulk& node, ExprId id) {
  const Origin origin = network_.expressions[id].origin;
  const Address left = address(node.left);
  const Address right = address(node.right);
  switch (node.op) {
    case Bulk::Op::copy: copy(left, node.left.type, right, origin); return Builder::zero;
    case Bulk::Op::equal: break;
  }
  std::vector<NodeId> same;
  for (std::int32_t offset = 0; offset < network_.types[node.left.type].width; ++offset) {
    context_.spend(1, origin);
    const NodeId first = load(left + offset);
    same.push_back(context_.apply(Op::equal, first, load(right + offset)));
  }
  return context_.all(std::move(same));
}

NodeId Executor::lower(const Quantifier& node, ExprId id) {
  NodeId total = Builder::zero;
  std::vector<NodeId> undecided;
  std::vector<Fork> forks;
  count_through(node.variable, network_.expressions[id].origin, [&] {
    const NodeId term = value(node.body);
    switch (node.op) {
      case Quantifier::Op::forall: undecided.push_back(context_.nonzero(term)); break;
      case Quantifier::Op::exists: undecided.push_back(context_.equal(term, 0)); break;
      case Quantifier::Op::sum: total = calculate(context_, BinaryOp::add, total, term).value; return true;
    }
    if (!context_.is_constant(undecided.back())) forks.push_back(fork(undecided.back()));
    return undecided.back() != Builder::zero;
  });
  rejoin(forks);
  switch (node.op) {
    case Quantifier::Op::forall: return context_.all(std::move(undecided));
    case Quantifier::Op::exists: return context_.invert(context_.all(std::move(undecided)));
    case Quantifier::Op::sum: break;
  }
  return total;
}

NodeId Executor::lower(const ClockBound& node, ExprId id) {
  const bool is_difference = static_cast<bool>(node.term.minus.symbol);
  const Address clock = address(node.term.clock);
  const Address minus = is_difference ? address(node.term.minus) : Address{};
  const NodeId units = value(node.bound);
  if (storage_ == nullptr) {
    return select(clock, [&](std::int32_t cell) {
      return select(minus, [&](std::int32_t other) {
        return checker_.compare(CellId(cell), is_difference ? CellId(other) : CellId(), node.relation, units);
      });
    });
  }
  NodeId bound = context_.apply(Op::multiply, units, context_.constant(context_.plan.settings.resolution));

  const auto saturates = [&](std::int32_t offset) {
    const std::optional<std::int64_t> top = context_.saturation(CellId(clock.base + offset));
    return top && *top <= context_.bounds(bound).high;
  };
  const bool stamps = read_options_.true_clocks &&
                      (is_difference || std::any_of(clock.offsets.begin(), clock.offsets.end(), saturates));
  NodeId term = load(clock, stamps);
  if (is_difference) term = context_.apply(Op::subtract, term, load(minus, stamps));
  if (read_options_.next_tick) {
    // Moving the bound spares a second wide adder.
    const auto runs = [&](std::int32_t cell) { return storage_->is_running(CellId(cell)); };
    bound = context_.apply(Op::subtract, bound, select(clock, runs));
    if (is_difference) bound = context_.apply(Op::add, bound, select(minus, runs));
  }
  const NodeId result = compare(context_, node.relation, term, bound);
  return read_options_.comparator && !context_.is_constant(result) ? read_options_.comparator(id, result)
                                                                   : result;
}

NodeId Executor::lower(const Deadlock& /*node*/, ExprId /*id*/) {
  throw std::logic_error("`deadlock` has no hardware");
}

NodeId Executor::checked(Fallible result) {
  fail(result.broken);
  return result.value;
}

void Executor::fail(NodeId when) {
  broken_ = context_.either(broken_, context_.both(path_.active, when));
  // This also ends a loop that can only go on past the end of an array.
  if (when == Builder::one) path_.active = Builder::zero;
}

}  // namespace taemu::hardware
