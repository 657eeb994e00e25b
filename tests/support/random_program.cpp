#include <fmt/format.h>

#include "tests/support/random_network.hpp"

namespace taemu::testing {
namespace {

constexpr const char* declarations = R"(typedef int[-2147483647 - 1, 2147483647] word;
typedef struct { int[-9,9] v[int[2,4]]; bool on; } item;
word w = 12345; int i; int[0,255] u; int[-8,7] s; int[3,9] p = 3; int[-5,-2] m = -2; int[0,2] k; bool b, c;
item items[3]; const int[-50,50] table[3][2] = {{-50, 7}, {0, 1}, {33, -4}};
word r0, r1, r2, r3, r4, r5;
void stir() {
  w = w * 1103515245 + 12345; i = w >> 16; u = (w >> 9) & 255; s = w >> 28; p = 3 + u % 7; m = -2 - u / 64;
  k = (u >> 2) % 3; b = u & 16; c = i < 0; items[k].v[2 + u % 3] = s; items[u % 3].on = c;
}
int[-1,4] find(const item &in, word wanted) {
  for (j : int[2,4]) if (in.v[j] == wanted) return j;
  return -1;
}
item turned(item in) { in.on = !in.on; in.v[3] = -in.v[2 + k]; return in; }
)";

/// Fills in patterns, where E stands for an expression, S for a statement and L for a local.
class ProgramWriter {
 public:
  explicit ProgramWriter(const std::function<int(int)>& pick) : pick_(pick) {}

  RandomNetwork program() {
    std::string xta = declarations;
    xta += "word compute(word x, word &z) { word y = 1; ";
    in_function_ = true;
    xta += fill("S S S return E; }\n", 3);
    in_function_ = false;
    xta +=
        "process P() { clock t; state a { t <= 1 }; init a; trans a -> a { guard t >= 1; assign t = 0, "
        "stir()";
    for (int i = 0; i < 4; ++i) xta += fmt::format(",\n  r{} = {}", i, expression(3));
    xta += fill(",\n  r4 = compute(E, r5); }; }\nsystem P;\n", 2);
    return {xta, {"E<> " + fill("E == 3 && E > E", 2)}, {"b", "c && k == 1"}};
  }

 private:
  std::string one_of(std::initializer_list<const char*> patterns, int depth) {
    return fill(std::data(patterns)[pick_(static_cast<int>(patterns.size()))], depth - 1);
  }

  std::string fill(std::string_view pattern, int depth) {
    std::string text;
    for (const char letter : pattern) {
      switch (letter) {
        case 'E': text += expression(depth); break;
        case 'S': text += statement(depth); break;
        case 'L': text += one_of({"x", "y", "z"}, 0); break;
        default: text += letter;
      }
    }
    return text;
  }

  std::string expression(int depth) {
    if (in_function_ && pick_(5) == 0) return fill("L", 0);
    if (depth <= 0 || pick_(8) == 0) {
      return one_of({"w",
                     "i",
                     "u",
                     "s",
                     "p",
                     "m",
                     "k",
                     "b",
                     "c",
                     "0",
                     "1",
                     "2",
                     "8",
                     "(-1)",
                     "(-7)",
                     "2147483647",
                     "(-2147483647 - 1)",
                     "table[k][b]",
                     "items[k].v[2 + p % 3]",
                     "items[c].on"},
                    0);
    }
    // Seldom, since the first error ends a run.
    if (pick_(150) == 0) return one_of({"(E / E)", "(E % E)", "(E << s)", "(E ** E)", "table[E][0]"}, depth);
    return "(" +
           one_of({"E + E",
                   "E - E",
                   "E * E",
                   "E / (E | 1)",
                   "E % (E | 1)",
                   "E / p",
                   "E % m",
                   "E / 4",
                   "E % 8",
                   "u != 0 ? E / u : E",
                   "E << p",
                   "E >> u",
                   "E << (E & 63)",
                   "E >> 3",
                   "E >> b",
                   "E ** k",
                   "E ** p",
                   "E & E",
                   "E | E",
                   "E ^ E",
                   "E <? E",
                   "E >? E",
                   "-E",
                   "!E",
                   "abs(E)",
                   "E < E",
                   "E <= E",
                   "E == E",
                   "E != E",
                   "E > E",
                   "E && E",
                   "E || E",
                   "E ? E : E",
                   "find(items[k], E)",
                   "items[k] == items[b]",
                   "sum (j : int[0,2]) table[j][c] * E",
                   "exists (j : int[0,2]) items[j].v[3] > E"},
                  depth) +
           ")";
  }

  std::string statement(int depth) {
    if (depth <= 0) return one_of({"L += E;", "L ^= E;", "L++;", "items[b] = turned(items[k]);"}, 1);
    return one_of({"L = E;", "{ S S }", "if (E) S", "if (E) { S } else { S }", "if (E > E) return E;",
                   "{ int n; for (n = 0; n < k + 1; n++) S }", "{ int n = k; while (n > 0) { n--; S } }",
                   "{ int n = 2; do { S } while (n-- > 0 && E); }", "for (n : int[-1,0]) { z += n; S }",
                   "{ word a[3] = {1, 2, 3}; a[k] = E; a[b] -= E; L = a[c + 1]; }"},
                  depth);
  }

  const std::function<int(int)>& pick_;
  bool in_function_ = false;
};

}  // namespace

RandomNetwork random_program(const std::function<int(int)>& pick) { return ProgramWriter(pick).program(); }

}  // namespace taemu::testing
