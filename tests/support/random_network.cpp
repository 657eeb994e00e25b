#include "tests/support/random_network.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace taemu::testing {
namespace {

constexpr int locations = 3;

std::string joined(const std::string& left, const std::string& separator, const std::string& right) {
  return left.empty() || right.empty() ? left + right : left + separator + right;
}

/// Fills in patterns, where # stands for a small number and @ for a clock.
class Writer {
 public:
  enum class Style : std::uint8_t { wild, lively, closed };

  Writer(const std::function<int(int)>& pick, Style style)
      : pick_(pick), lively_(style == Style::lively), closed_(style == Style::closed) {}

  RandomNetwork network() {
    RandomNetwork result;
    const int processes = closed_ ? 2 + (rarely(4) ? 1 : 0) : 2 + pick_(3);
    result.xta =
        "clock g; int[0,3] u, v; int[0,3] a[2]; bool flag;\n"
        "chan c, d[2]; broadcast chan b, e[2]; urgent chan hurry; urgent broadcast chan alarm;\n"
        "void bump(int[0,3] &n) { n = (n + 1) % 4; }\n"
        "int total() { int s; for (i : int[0,1]) s += a[i]; return s; }\n";
    const bool priorities = !closed_ && rarely(8);
    if (priorities) result.xta += one_of({"", "chan priority c < default < b;\n"});
    std::string system = "system P0";
    for (int i = 0; i < processes; ++i) {
      result.xta += process(i);
      if (i > 0) system += fmt::format("{} P{}", priorities ? one_of({",", " <"}) : ",", i);
    }
    result.xta += system + ";\n";
    for (int i = 0; i < 3; ++i) result.queries.push_back(one_of({"E<> ", "A[] !"}) + "(" + predicate() + ")");
    result.queries.emplace_back("E<> deadlock");
    for (int i = 0; i < 2; ++i)
      result.conditions.push_back(rarely(2) ? one_of({"c!", "b!", "d!"}) : predicate());
    return result;
  }

 private:
  bool rarely(int odds) { return pick_(odds) == odds - 1; }

  std::string one_of(std::initializer_list<std::string_view> patterns) {
    std::string text;
    for (const char letter : std::data(patterns)[pick_(static_cast<int>(patterns.size()))]) {
      if (letter == '#') {
        text += std::to_string(pick_(4));
      } else {
        text += letter != '@' ? letter : rarely(4) ? 'g' : 'x';
      }
    }
    return text;
  }

  std::string predicate() {
    if (closed_) {
      return one_of({"P0.l1 && P1.l0", "P1.l2", "u == #", "u != v && flag", "P0.l2 && P0.x >= 2 + #",
                     "P1.l1 && g <= #", "P0.x - P1.x >= 1 + #", "P1.x == # && P0.l2", "P0.l1", "v == 1"});
    }
    return one_of({"P0.l1 && P1.l0", "P1.l2", "u == #", "u != v && flag",
                   "P0.l2 && P0.x > 1 || !(v < # && P1.x <= 3)", "P0.x > # && P0.x < 4", "P1.l1 && g > 2 + #",
                   "P0.x - P1.x > #", "a[0] + a[1] == #", "P1.x == # && P0.l2"});
  }

  std::string process(int index) {
    std::vector<std::string> states;
    std::string kinds;
    for (int i = 0; i < locations; ++i) {
      const std::string invariant =
          rarely(2) ? ""
          : closed_ ? one_of({"{x <= 2 + #}", "{x <= 3 + #}", "{x <= 3 + u}", "{flag || x <= 5}",
                              "{x <= 6 && u + v < 6}"})
          : lively_ ? one_of({"", "{x <= 6 + #}", "{x < 7 + #}", "{flag || x <= 7}"})
                    : one_of({"", "{x <= 3 + #}", "{x < 4 + #}", "{x <= 3 + u}", "{flag || x <= 5}",
                              "{x <= 6 && u + v < 6}", "{g' == flag}", "{x <= 4 && g' == 0}"});
      states.push_back(fmt::format("l{} {}", i, invariant));
    }
    if (rarely(8)) kinds += "commit l1; ";
    if (rarely(8)) kinds += "urgent l2; ";
    std::vector<std::string> edges;
    for (int i = 0, count = locations + pick_(5); i < count; ++i) edges.push_back(edge(i));
    // A way out of every location keeps its invariant from locking time.
    for (int i = 0; lively_ && i < locations; ++i)
      edges.push_back(fmt::format("l{} -> l{} {{ guard x >= 5; assign x = 0; }}", i, pick_(locations)));
    return fmt::format("process P{}() {{\n  clock x;\n  state {}; {}init l0;\n  trans {};\n}}\n", index,
                       fmt::join(states, ", "), kinds, fmt::join(edges, ",\n    "));
  }

  std::string edge(int index) {
    const int source = index < locations ? index : pick_(locations);
    const int target = index < locations ? (index + 1) % locations : pick_(locations);
    // The first edges make a plain cycle more often than not, so that many networks keep running.
    const bool plain = index < locations && !rarely(8);
    if (plain) {
      const std::string guard =
          source == 0 || !rarely(3)
              ? one_of({"guard x >= 1;", "guard x >= 2;", closed_ ? "guard x == 3;" : "guard x > 2;"})
              : "";
      return fmt::format("l{} -> l{} {{ {} assign x = 0{}; }}", source, target, guard,
                         one_of({"", ", bump(u)", ", flag = !flag"}));
    }
    const std::string sync = one_of({"", "", "c!", "c?", "d[k]!", "d[u % 2]?", "d[0]?", "b!", "b?", "b?",
                                     "e[v % 2]!", "e[k]?", "hurry!", "hurry?", "alarm!", "alarm?"});
    const bool urgent = sync.starts_with("hurry") || sync.starts_with("alarm");
    const std::string data = one_of({"", "", "u == #", "v != #", "!flag", "a[k] < #", "total() > #"});
    // A broadcast goes on without a listener whose guard is false, which negates that guard.
    const bool may_be_deaf = sync == "b?" || sync == "e[k]?";
    const std::string timed = urgent || (closed_ && may_be_deaf) ? ""
                              : closed_
                                  ? one_of({"@ >= 1 + #", "", "@ == 1 + #", "@ >= # && x <= 4", "x <= #",
                                            "x >= v", "x - g <= #", "g - x >= #", "(flag || x >= 3)"})
                                  : one_of({"@ >= 1 + #", "", "@ == 1 + #", "@ > #", "@ > # && x <= 4",
                                            "x <= #", "x >= v", "x - g < #", "(flag || x > 2)"});
    std::string guard = joined(data, " && ", timed);
    std::string update = !closed_ && rarely(lively_ ? 100 : 25)
                             ? one_of({"u++", "a[v] = 1", "v = 3 / u"})
                             : one_of({"x = 0", "", "@ = #", "u = #, x = 0", "v = u", "bump(v), x = 0",
                                       "bump(a[k])", "a[u % 2] = v, x = 0", "flag = !flag"});
    // An owner's edge that cannot follow itself within a tick makes no Zeno loop.
    if (lively_ && !sync.ends_with('?')) {
      guard = joined(guard, " && ", urgent ? "flag" : "x >= 1");
      update = joined(update, ", ", urgent ? "flag = false" : "x = 0");
    }
    const auto label = [](std::string_view kind, const std::string& text) {
      return text.empty() ? "" : fmt::format("{} {}; ", kind, text);
    };
    const std::string labels = label("guard", guard) + label("sync", sync) + label("assign", update);
    return fmt::format("l{} -> l{} {{ {}{}}}", source, target,
                       labels.find("[k]") == std::string::npos ? "" : "select k : int[0,1]; ", labels);
  }

  const std::function<int(int)>& pick_;
  bool lively_;
  bool closed_;
};

}  // namespace

RandomNetwork random_network(const std::function<int(int)>& pick) {
  return Writer(pick, Writer::Style::wild).network();
}

RandomNetwork random_lively_network(const std::function<int(int)>& pick) {
  return Writer(pick, Writer::Style::lively).network();
}

RandomNetwork random_closed_network(const std::function<int(int)>& pick) {
  return Writer(pick, Writer::Style::closed).network();
}

}  // namespace taemu::testing
