#include "model/semantics/sync_rules.hpp"

#include <string>

#include <gtest/gtest.h>

#include "model/semantics/priority.hpp"

namespace taemu {
namespace {

/// Four processes with two edges each, so that edge n belongs to process n / 2.
class SyncRules : public ::testing::Test {
 protected:
  SyncRules() {
    for (std::int64_t i = 0; i < 4; ++i) {
      Process process{.edges = {EdgeId(2 * i), EdgeId(2 * i + 2)}};
      process.locations.add({});
      const Edge edge{.process = network.processes.add(process), .source = LocationId(0), .sync = Sync{}};
      network.edges.add(edge);
      network.edges.add(edge);
    }
    network.cells.add({});
  }

  static std::vector<EdgeId> edge_ids(std::string_view digits) {
    std::vector<EdgeId> edges;
    for (const char digit : digits) edges.emplace_back(digit - '0');
    return edges;
  }
  static auto starting_at(std::size_t first) {
    return [first](ProcessId /*listener*/, std::size_t /*count*/) { return first; };
  }
  /// The edges of the current transition and of all later ones, such as "20 24".
  std::string remaining() {
    std::string text;
    do {
      if (!text.empty()) text += ' ';
      for (const EdgeId edge : enumerator.transition().edges) text += std::to_string(edge.index);
    } while (enumerator.next());
    return text;
  }

  Network network;
  TransitionEnumerator<EdgeId> enumerator{network};
  const CellId channel{0};
};

TEST_F(SyncRules, ABinarySenderPairsWithEachListenerOfAnotherProcess) {
  const std::vector<EdgeId> listeners = edge_ids("0345");
  const Partners<EdgeId> partners = partners_of<EdgeId>(network, ProcessId(1), listeners);
  ASSERT_TRUE(enumerator.start_binary(EdgeId(2), channel, partners, starting_at(0)));
  EXPECT_EQ(remaining(), "20 24 25");
  ASSERT_TRUE(enumerator.start_binary(EdgeId(2), channel, partners, starting_at(2)));
  EXPECT_EQ(remaining(), "25 20 24");
  const std::vector<EdgeId> own = edge_ids("3");
  EXPECT_FALSE(enumerator.start_binary(EdgeId(2), channel, partners_of<EdgeId>(network, ProcessId(1), own),
                                       starting_at(0)));
}

TEST_F(SyncRules, ABroadcastTakesOneListenerOfEachProcess) {
  enumerator.start_broadcast(EdgeId(2), channel, {}, starting_at(0));
  EXPECT_EQ(remaining(), "2");
  std::vector<EdgeId> partners = edge_ids("01467");
  enumerator.start_broadcast(EdgeId(2), channel, partners, starting_at(0));
  EXPECT_EQ(remaining(), "2046 2047 2146 2147");
  enumerator.start_broadcast(EdgeId(2), channel, partners, starting_at(1));
  EXPECT_FALSE(enumerator.next_partner());
  EXPECT_EQ(remaining(), "2147 2146 2047 2046");
}

TEST_F(SyncRules, ADroppedListenerStaysOutOfLaterCombinations) {
  for (const auto& [steps, expected] : {std::pair{0, "2056 2057 2156 2157"}, std::pair{3, "2146 2147"}}) {
    std::vector<EdgeId> partners = edge_ids("014567");
    enumerator.start_broadcast(EdgeId(2), channel, partners, starting_at(0));
    for (int i = 0; i < steps; ++i) enumerator.next();
    ASSERT_TRUE(enumerator.next_without(1));
    EXPECT_EQ(remaining(), expected);
  }
}

TEST_F(SyncRules, AnUrgentSenderNeedsAPartnerUnlessItBroadcasts) {
  const TypeId type = network.types.add({});
  network.edges[EdgeId(2)].sync->channel.type = type;
  const auto stoppers = [&](std::string_view digits) {
    const std::vector<EdgeId> listeners = edge_ids(digits);
    std::string text;
    for_each_urgent_partner(
        network, EdgeId(2), channel, [&] { return std::span(listeners); },
        [&](const EdgeId* partner) {
          text += partner != nullptr ? std::to_string(partner->index) : "alone";
        });
    return text;
  };
  EXPECT_EQ(stoppers("3"), "");
  EXPECT_EQ(stoppers("036"), "06");
  network.types[type].broadcast = true;
  EXPECT_EQ(stoppers("036"), "alone");
}

TEST_F(SyncRules, ACommittedLocationMustBeLeftByOneOfTheEdges) {
  network.processes[ProcessId(2)].locations[LocationId(0)].kind = Location::Kind::committed;
  EXPECT_TRUE(committed_allows(network, true, edge_ids("04")));
  EXPECT_FALSE(committed_allows(network, true, edge_ids("06")));
  EXPECT_TRUE(committed_allows(network, false, edge_ids("06")));
}

TEST_F(SyncRules, AChannelsPriorityCountsBeforeThatOfAProcess) {
  network.cells[channel].priority = 1;
  network.processes[ProcessId(3)].priority = 5;
  const Priority internal = priority_of(network, {edge_ids("6")});
  const Priority low = priority_of(network, {edge_ids("02"), channel});
  const Priority high = priority_of(network, {edge_ids("06"), channel});
  TopPriority top;
  EXPECT_FALSE(top.blocks(internal));
  top.raise_to(low);
  EXPECT_TRUE(top.blocks(internal));
  EXPECT_FALSE(top.blocks(low));
  EXPECT_FALSE(top.is_below(low));
  EXPECT_TRUE(top.is_below(high));
}

}  // namespace
}  // namespace taemu
