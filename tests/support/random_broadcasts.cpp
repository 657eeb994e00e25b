#include <fmt/format.h>
#include <fmt/ranges.h>

#include "tests/support/random_network.hpp"

namespace taemu::testing {

RandomNetwork random_broadcasts(const std::function<int(int)>& pick) {
  const auto one_of = [&](std::initializer_list<const char*> texts) {
    return std::data(texts)[pick(static_cast<int>(texts.size()))];
  };
  // Shared data ties one listener's choice to another's.
  const bool shares = pick(2) == 1;
  const bool breaks = pick(3) == 1;
  const auto update = [&] {
    if (breaks && pick(8) == 0) return one_of({"n++", "n = 6 / n % 4", "n--"});
    if (shares && pick(2) == 0) return one_of({"u = (u + 1) % 4", "u = n", "n = u", "u = 3 - u"});
    return one_of({"n = (n + 1) % 4", "x = 0", "n = 0", "n = 3 - n", "n = 2, x = 1"});
  };
  RandomNetwork result{
      "int[0,3] u; int[0,1] k; broadcast chan b[2];\n"
      "process Sender() { clock x; state a; init a;\n"
      "  trans a -> a { guard x >= 1; sync b[k]!; assign x = 0, k = 1 - k; },\n"
      "        a -> a { guard x >= 2; assign x = 0, u = (u + 1) % 4; }; }\n",
      {"E<> L0.l2 && L1.n == 2"},
      {"b!", "L1.l1"}};
  std::string system = "system Sender";
  for (int i = 0, count = 2 + pick(2); i < count; ++i) {
    std::vector<std::string> parts;
    for (const char* location : {"l1", "l2"}) {
      parts.push_back(fmt::format("{} {}", location,
                                  shares && pick(3) == 0 ? one_of({"{u != 2}", "{u + n < 5}"})
                                                         : one_of({"", "{n < 2}", "{n != 1}", "{x <= 6}"})));
    }
    std::vector<std::string> edges{"l1 -> l0 { guard x >= 3; }", "l2 -> l0 { guard x >= 5; assign x = 0; }"};
    for (int edge = 0; edge < 5; ++edge) {
      const int source = pick(3) == 0 ? 1 + pick(2) : 0;
      const int target = pick(3);
      const char* guard = one_of({"true", "true", "n != 2", "x > 1"});
      const char* channel = one_of({"k", "k", "0", "1", "n % 2"});
      edges.push_back(fmt::format("l{} -> l{} {{ guard {}; sync b[{}]?; assign {}; }}", source, target, guard,
                                  channel, update()));
    }
    result.xta +=
        fmt::format("process L{}() {{ clock x; int[0,3] n; state l0, {}; init l0;\n  trans {}; }}\n", i,
                    fmt::join(parts, ", "), fmt::join(edges, ",\n    "));
    system += fmt::format(", L{}", i);
  }
  result.xta += system + ";\n";
  return result;
}

}  // namespace taemu::testing
