#include <fmt/format.h>
#include <fmt/ranges.h>

#include "tests/support/random_network.hpp"

namespace taemu::testing {
namespace {

constexpr const char* symmetric_declarations = R"(typedef scalar[3] id_t; typedef scalar[2] side_t;
int[0,2] n; id_t owner; side_t turn; clock g, since[side_t];
struct { bool busy; id_t next; } slot[id_t]; bool took[side_t][id_t];
chan to[id_t], done; broadcast chan all; urgent chan hurry;
)";

/// Writes networks whose labels use members in all the ways that a scalar set allows.
class SymmetricWriter {
 public:
  explicit SymmetricWriter(const std::function<int(int)>& pick) : pick_(pick) {}

  RandomNetwork write() {
    RandomNetwork network{symmetric_declarations};
    // Now and then, something tells the members apart.
    network.xta += pick_(8) == 0
                       ? "void elect() { for (k : id_t) if (slot[k].busy) owner = k; }\n"
                       : "void elect() { if (exists (k : id_t) slot[k].busy) owner = slot[owner].next; }\n";
    network.xta += process("P(const id_t me)", "select s : side_t", "me", "s");
    network.xta += pick_(2) == 0 ? process("Q()", "select i : id_t", "i", "turn")
                                 : process("Q(const side_t side)", "select i : id_t", "i", "side");
    network.xta += pick_(6) == 0 ? "system P < Q;\n" : "system P, Q;\n";
    network.queries = {"E<> " + predicate(), "A[] " + predicate(), "E<> " + predicate(), "A[] not deadlock",
                       "A[] true"};
    network.conditions = {predicate(), predicate()};
    return network;
  }

 private:
  std::string one_of(std::initializer_list<const char*> options) {
    return options.begin()[pick_(static_cast<int>(options.size()))];
  }

  std::string process(const char* head, const char* select, const char* member, const char* side) {
    std::vector<std::string> edges;
    for (int i = 0, count = 3 + pick_(3); i < count; ++i) {
      const char source = "abc"[i % 3];
      const char target = "abc"[i < 3 ? (i + 1) % 3 : pick_(3)];
      edges.push_back(fmt::format("{} -> {} {{ {}; {} }}", source, target, select,
                                  fmt::format(fmt::runtime(labels()), member, side)));
    }
    const std::string invariant = one_of({"", "{ x <= 3 }", "{ x <= 2 + n }"});
    return fmt::format("process {} {{ clock x; state a, b {}, c; {} init a;\n  trans {}; }}\n", head,
                       invariant, one_of({"", "", "", "commit c;", "urgent c;"}),
                       fmt::join(edges, ",\n    "));
  }

  /// {0} stands for a member of `id_t`, and {1} for one of `side_t`.
  std::string labels() {
    const std::string sync = pick_(3) > 0 ? ""
                                          : one_of({"to[{0}]!", "to[owner]!", "to[{0}]?", "done!", "done?",
                                                    "all!", "all?", "hurry!", "hurry?"});
    std::string guard =
        one_of({"true", "true", "true", "true", "n < 2", "owner != {0}", "turn == {1}", "!slot[{0}].busy",
                "slot[owner].next != {0}", "!took[{1}][{0}]", "(exists (k : id_t) !slot[k].busy)"});
    if (!sync.starts_with("hurry"))
      guard += one_of({"", "", " && x >= 1", " && x > 2", " && x < 2", " && since[{1}] >= 2", " && g <= 4"});
    const std::string reset = one_of({"x = 0", "x = 0", "x = 1", "since[{1}] = 0", "g = 0"});
    const std::string update =
        one_of({"", "", "", ", n = (n + 1) % 3", ", owner = {0}", ", turn = {1}", ", elect()",
                ", slot[{0}].busy = !slot[{0}].busy", ", slot[{0}].next = owner", ", took[{1}][{0}] = true"});
    return fmt::format("guard {}; {} assign {}{};", guard, sync.empty() ? "" : "sync " + sync + ";", reset,
                       update);
  }

  std::string predicate() {
    const auto atom = [&] {
      return one_of(
          {"(n == 2)", "(g > 3)", "(forall (i : id_t) P(i).b)", "(exists (i : id_t) P(i).c && P(i).x > 2)",
           "(forall (i : id_t) P(i).c imply owner == i)", "(slot[owner].next != owner)",
           "(exists (i : id_t) exists (j : id_t) i != j && P(i).b && P(j).c)",
           "(exists (i : id_t) forall (s : side_t) took[s][i])", "(since[turn] < 2)",
           "(exists (i : id_t) exists (j : id_t) P(i).b && P(i).x - P(j).x > 1)", "(P(2).c && P(0).a)"});
    };
    const std::string first = atom();
    const std::string join = one_of({" && ", " && !", " || !"});
    return "(" + first + join + atom() + ")";
  }

  const std::function<int(int)>& pick_;
};

}  // namespace

RandomNetwork random_symmetric_network(const std::function<int(int)>& pick) {
  return SymmetricWriter(pick).write();
}

}  // namespace taemu::testing
