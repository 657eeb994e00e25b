"""`taemu shrink`, and the tests that a campaign writes for its failures."""
import re

from program import call
from rig import RigTest, answer, needs_plugin

# The device locks up if a request follows the values 5, 2 and 7 in a row.
LOCK = """int[0,15] d; broadcast chan req, ack;
process Dut() { clock x; state idle, busy { x <= 3 }; init idle;
  trans idle -> busy { sync req?; assign x = 0; }, busy -> idle { sync ack!; }; }
process Env() { clock y; state a; init a;
  trans a -> a { select v: int[0,15]; guard y >= 5; sync req!; assign y = 0, d = v; }; }
system Dut, Env;
"""
LOCKING = """local seen = ""
on("req", function()
  if seen:sub(-3) ~= "527" or %s then after(60, function() emit("ack") end) end
  seen = seen:sub(-3) .. string.format("%%x", get("d"))
end)
"""
# The monitor's bound holds only if the environment says `fin` as soon as it can.
FINISH = """broadcast chan req, ack, fin;
process Dut() { clock x; state idle, busy { x <= 10 }; init idle;
  trans idle -> busy { sync req?; assign x = 0; }, busy -> idle { guard x >= 5; sync ack!; }; }
process Env() { clock y; state a, w, f; init a;
  trans a -> w { guard y >= 20; sync req!; assign y = 0; }, w -> f { sync ack?; }, f -> a { sync fin!; }; }
process Mon() { clock z; state idle, armed, late; init idle;
  trans idle -> armed { sync req?; assign z = 0; }, armed -> idle { sync fin?; },
    armed -> late { guard z > %d; }; }
system Dut, Env, Mon;
"""
COUNTER = """int[0,9] n;
process P() { clock x; state a; init a;
  trans a -> a { guard x >= 2 && n < 9; assign n++, x = 0; }, a -> a { guard x >= 2; assign n = 0, x = 0; }; }
process Noise() { clock y; state a, b; init a;
  trans a -> b { guard y >= 1; assign y = 0; }, b -> a { guard y >= 1; assign y = 0; }; }
system P, Noise;
"""


class Shrinking(RigTest):
    def shrink(self, *arguments, status=0):
        done = call("shrink", *arguments, "--out", self.folder / "out")
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        return done.stdout + done.stderr

    def steps_of(self, test):
        return [line for line in test.read_text().splitlines() if "take:" in line or "with:" in line]

    def lock(self, is_mended="false", **run):
        device = self.device(LOCKING % is_mended, "req? ack! $d?")
        return self.scenario(LOCK, device, ticks=1_000_000, run={"policy": "random", **run})

    @needs_plugin
    def test_a_long_run_shrinks_to_the_inputs_that_matter(self):
        before = re.search(r"before +(\d+) steps", self.shrink(self.lock(), "--seed", 2))
        self.assertGreater(int(before[1]), 1000)
        test = self.folder / "out/s-shrunk.yaml"
        self.assertEqual(re.findall(r"v = (\d+)", test.read_text())[:3], ["5", "2", "7"])
        self.assertEqual(len(self.steps_of(test)), 4)
        self.assert_fault(self.judge(test), None, "ack")
        lines = test.read_text().splitlines()
        for step in self.steps_of(test):
            rest = [line for line in lines if line is not lines[lines.index(step)]]
            self.assert_passes(self.judge(self.write("out/less.yaml", "\n".join(rest))))
        self.lock(is_mended="true")
        self.assert_passes(self.judge(test))

    @needs_plugin
    def test_a_campaign_writes_a_test_for_its_failure(self):
        done = self.judge(self.lock(), "--runs", 2, "--seed", 2)
        self.assertIn("seed 2 as a test of 4 steps", str(done.report["notes"]))
        self.assert_fault(self.judge(self.folder / "out/s-seed2.yaml"), None, "ack")
        # That test is no part of a batch.
        self.lock(is_mended="true", ticks=1000)
        self.assertNotIn("s-seed2", call(self.folder, "--out", self.folder / "out").stdout)

    @needs_plugin
    def test_a_query_that_needs_an_eager_environment_passes_once_the_device_is_mended(self):
        self.shrink(self.scenario(FINISH % 9, self.device(answer(495)), queries=["A[] not Mon.late"]))
        self.assertEqual(self.judge(self.folder / "out/s-shrunk.yaml").status, 1)
        self.device(answer(300))
        self.assert_passes(self.judge(self.folder / "out/s-shrunk.yaml"))

    def test_a_bare_model_keeps_its_options(self):
        model = self.write("m.xta", "const int TOP = 9;\n" + COUNTER)
        queries = self.write("top.q", "A[] n < TOP")
        self.shrink(model, "--policy", "random", "--ticks", 100_000, "--constant", "TOP=4",
                    "--queries", queries)
        test = self.folder / "out/m-shrunk.yaml"
        self.assertEqual(self.steps_of(test), ['  - {wait: 2, take: "P: a -> a #1"}'] * 4)
        self.assertEqual([(query["observed"], query["tick"]) for query in self.judge(test).report["queries"]],
                         [("violated", 8)])

    def test_it_keeps_to_the_first_failure(self):
        model = self.write("m.xta", COUNTER)
        self.write("m.q", "A[] n < 2\nA[] not (Noise.b and Noise.y > 500)")
        self.assertIn("A[] n < 2 is violated", self.shrink(model))
        self.assertEqual(len(self.steps_of(self.folder / "out/m-shrunk.yaml")), 2)

    def test_a_run_that_passes_has_nothing_to_shrink(self):
        self.assertIn("nothing to shrink", self.shrink(self.write("m.xta", COUNTER), status=2))

    def test_an_edited_test_is_not_replaced(self):
        model = self.write("m.xta", COUNTER)
        self.write("m.q", "A[] n < 2")
        self.shrink(model)
        self.shrink(model)
        test = self.folder / "out/m-shrunk.yaml"
        test.write_text("# mine\n" + test.read_text())
        self.assertIn("is not as taemu wrote it", self.shrink(model, status=2))
        self.assertTrue(test.read_text().startswith("# mine"))
