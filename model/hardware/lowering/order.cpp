#include "model/hardware/lowering/order.hpp"

#include <bit>
#include <set>

#include "model/tester/random.hpp"

namespace taemu::hardware {
namespace {

/// How many places the counted alternatives of one set have.
struct Count {
  NodeId value = Builder::zero;
  std::set<std::int64_t> possible{0};  // empty if there are too many to list

  void add(Builder& b, const Alternative& alternative) {
    constexpr std::size_t max_listed = 64;
    value =
        b.apply(Op::add, value, b.choose(alternative.counted, b.constant(alternative.weight), Builder::zero));
    for (const std::int64_t sum : std::set(possible)) possible.insert(sum + alternative.weight);
    if (possible.size() > max_listed) possible.clear();
  }

  /// True if a product for each possible count takes fewer adders than a multiplier would.
  bool has_few_values() const {
    if (possible.empty()) return false;
    int adders = 0;
    for (const std::int64_t sum : possible)
      adders += sum == 0 ? 0 : std::popcount(static_cast<std::uint64_t>(sum)) - 1;
    return adders <= static_cast<int>(std::bit_width(static_cast<std::uint64_t>(*possible.rbegin())));
  }
};

NodeId scaled(Builder& b, NodeId bits, NodeId count) {
  return b.slice(b.apply(Op::multiply, bits, count), Draw::pick_bits, {0, b.bounds(count).high - 1});
}

}  // namespace

Order::Order(Builder& builder, std::vector<Alternative> alternatives, NodeId draw, int first_bit)
    : builder_(&builder), alternatives_(std::move(alternatives)) {
  if (!draw) return;
  std::map<std::int32_t, Count> counts;
  for (const Alternative& alternative : alternatives_) {
    Count& count = counts[alternative.set];
    positions_.push_back(count.value);
    if (alternative.counted != Builder::zero) count.add(builder, alternative);
  }
  const NodeId bits = builder.slice(draw, first_bit, Bounds::of_bits(Draw::pick_bits));
  // The sets that need a multiplier share one. The counts of all but one of them are 0.
  NodeId shared = Builder::zero;
  for (const auto& [set, count] : counts) {
    if (!count.has_few_values()) shared = builder.apply(Op::bit_or, shared, count.value);
  }
  for (const auto& [set, count] : counts) {
    NodeId& start = starts_[set];
    if (!count.has_few_values()) {
      start = builder.narrow(scaled(builder, bits, shared), {0, builder.bounds(count.value).high - 1});
      continue;
    }
    // With a count of 0 nothing is eligible, so the start does not matter.
    for (const std::int64_t sum : count.possible) {
      if (sum == 0) continue;
      const NodeId own = scaled(builder, bits, builder.constant(sum));
      start = start ? builder.choose(builder.equal(count.value, sum), own, start) : own;
    }
    if (!start) start = Builder::zero;
  }
}

std::vector<NodeId> Order::first(const std::vector<NodeId>& eligible) const {
  Builder& b = *builder_;
  std::vector<NodeId> chosen(eligible.size(), Builder::zero);
  std::map<std::int32_t, NodeId> found_in;
  const auto consider = [&](std::size_t i, NodeId fits) {
    NodeId& found = found_in.try_emplace(alternatives_[i].set, Builder::zero).first->second;
    chosen[i] = b.either(chosen[i], b.unless(fits, found));
    found = b.either(found, fits);
  };
  for (std::size_t i = 0; i < positions_.size(); ++i) {
    const NodeId start = starts_.at(alternatives_[i].set);
    const NodeId last = b.plus(positions_[i], alternatives_[i].weight - 1);
    if (start != Builder::zero) consider(i, b.unless(eligible[i], b.apply(Op::less, last, start)));
  }
  for (std::size_t i = 0; i < eligible.size(); ++i) consider(i, eligible[i]);
  return chosen;
}

NodeId Order::place_of(std::size_t alternative) const {
  if (starts_.empty()) return Builder::zero;
  Builder& b = *builder_;
  const Alternative& own = alternatives_[alternative];
  const NodeId place = b.apply(Op::subtract, starts_.at(own.set), positions_[alternative]);
  const NodeId has_start = b.unless(b.less(place, own.weight), b.less(place, 0));
  return b.choose(has_start, b.narrow(place, {0, own.weight - 1}), Builder::zero);
}

}  // namespace taemu::hardware
