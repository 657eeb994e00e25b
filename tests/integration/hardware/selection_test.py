"""A `select` over a range is one edge of the hardware, wherever that keeps the run the same."""
import re

from agreement_test import CosimTest

MODEL = """int[0,255] d; int[-9,99] e; int[0,3] a[4]; chan c; broadcast chan b;
int bits(int[0,255] n) {{ int k = 0; while (n != 0) {{ n = n % 2 == 0 ? n / 2 : n - 1; k++; }} return k; }}
process Env() {{ clock y; state s, t {{ y <= 2 }}, low {{ d < 5 }}; init s;
  trans s -> t {{ guard y >= 2; assign y = 0; }}, {edges}, t -> s {{ }}, low -> s {{ }}; }}
process Other() {{ state s; init s; trans s -> s {{ sync c?; assign e = d % 9; }}, s -> s {{ sync c?; }},
  s -> s {{ sync b?; assign e = d % 7; }}; }}
system Env, Other;"""
# With the number of edges that Env then has in hardware, beside its three others.
CASES = {
    "s -> t { select v: int[0,255]; assign d = v, y = 0; }": 1,
    "s -> t { select v: int[3,9]; sync c!; assign d = 255 - 3 * v, y = 0; }": 1,
    "t -> s { select v: int[0,4], w: int[0,2]; sync b!; assign d = v * v, e = w - 9; }": 1,
    "s -> s { select v: int[0,5]; assign y = 0; }, s -> s { select v: int[0,6]; assign d = v; }": 2,
    "s -> t { select v: int[0,9]; guard v != 4 && y >= 1; assign d = v, y = 0; }": 2,
    "s -> t { select v: int[90,101]; assign e = v, y = 0; }": 1,
    "s -> t { select v: int[0,3]; assign a[(d + v) % 4] = v, d = (d + 1) % 9, y = 0; }": 1,
    "s -> t { select v: int[0,3]; assign a[v] = 1, y = 0; }": 4,
    "s -> t { select v: int[0,3]; guard d != v; assign d = v, y = 0; }": 4,
    "s -> low { select v: int[3,6]; assign d = v; }": 4,
    "s -> t { select v: int[0,3]; assign y = v; }": 4,
    "s -> t { select v: int[0,3]; assign d = bits(v), y = 0; }": None,
}


class Selections(CosimTest):
    def test_each_agrees_with_the_emulator(self):
        for edges, count in CASES.items():
            file = self.write("m.xta", MODEL.format(edges=edges))
            for policy in ("random", "eager"):
                with self.subTest(edges, policy=policy):
                    options = ("--policy", policy, "--divider", 18, "--timers", "narrow")
                    self.assertGreater(self.assert_agrees(file, "icarus", "--ticks", 300,
                                                          *options)["transitions"], 0)
            text = (self.export(file, "verilog", "--policy", "random") / "tester.v").read_text()
            if count is not None:
                self.assertEqual(len(re.findall(r"// req of Env: .*\(v = ", text)), count, edges)
