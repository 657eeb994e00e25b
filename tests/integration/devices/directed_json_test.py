"""The JSON reports of `generate`, `mutate` and `shrink`."""
import json
from collections import Counter

from program import call
from rig import RigTest, answer

# Nobody sends `nak`, and a request counts only after a rest.
RESTING = """broadcast chan req, ack, nak;
process Dut() { clock x; state idle, busy { x <= 10 }, lost; init idle;
  trans idle -> busy { guard x >= 3; sync req?; assign x = 0; },
    busy -> idle { guard x >= 5; sync ack!; assign x = 0; },
    lost -> idle { sync ack!; }; }
process Env() { clock y; state a; init a; trans a -> a { guard y >= 1; sync req!; assign y = 0; }; }
system Dut, Env;
"""
COUNTER = """int[0,9] n;
process P() { clock x; state a; init a; trans a -> a { guard x >= 2 && n < 9; assign n++, x = 0; }; }
system P;
"""


class Reports(RigTest):
    def report(self, *arguments, status=0):
        """Gives the one scenario, and the summary."""
        done = call(*arguments, "--json", "-")
        self.assertEqual(done.returncode, status, done.stderr)
        report = json.loads(done.stdout)
        scenario, = report["scenarios"]
        self.assertEqual((report["format"], report["passed"]), (1, status == 0))
        self.assertEqual(scenario["passed"], status == 0)
        return scenario, done.stderr

    def resting(self, **keys):
        return self.scenario(RESTING, self.device(answer(300)), **keys)

    def test_generate_lists_its_tests_and_its_goals(self):
        suite = self.report("generate", self.resting(), "--out", self.folder)[0]["generate"]
        self.assertEqual(suite["folder"], str(self.folder / "s-tests"))
        self.assertEqual([test["file"] for test in suite["tests"]],
                         sorted(map(str, self.folder.glob("s-tests/*"))))
        self.assertTrue(all(test["transitions"] > 0 and test["aims"] for test in suite["tests"]))
        edges = [goal for goal in suite["goals"] if goal["kind"] == "edge"]
        self.assertEqual([(goal["status"], goal["offered"], goal["reason"]) for goal in edges],
                         [("met", True, None), ("met", True, None), ("unreachable", False, None)])
        self.assertIn("lost -> idle", edges[2]["text"])
        self.assertEqual(edges[2]["place"], f"{self.folder / 'm.xta'}:5:5")
        self.assertEqual([goal["status"] for goal in suite["goals"] if goal["kind"] == "bound"], ["met"] * 2)

    def test_mutate_lists_its_mutants_and_fails_for_a_survivor(self):
        weak = self.resting(script=[{"wait": 20, "take": "Env: a -> a, req!"}, {"wait": 20}])
        scenario, summary = self.report("mutate", weak, status=1)
        score = scenario["mutate"]
        self.assertEqual((score["files"], score["runs"], score["failing_runs"], score["first_failure"]),
                         ([str(weak)], 1, 0, None))
        counts = Counter(mutant["status"] for mutant in score["mutants"])
        self.assertEqual(counts, {status: score[status] for status in ("killed", "harmless", "survived")})
        self.assertEqual(score["score"], counts["killed"] / (counts["killed"] + counts["survived"]))
        listed = [line.strip() for line in summary.split("Survived:")[1].strip().splitlines()]
        self.assertEqual(listed, [f"{mutant['place']}: {mutant['text']}" for mutant in score["mutants"]
                                  if mutant["status"] == "survived"])

    def test_shrink_names_its_test(self):
        self.write("m.q", "A[] n < 2")
        test = self.report("shrink", self.write("m.xta", COUNTER), "--out", self.folder)[0]["shrink"]
        self.assertGreater(test.pop("trials"), 0)
        self.assertEqual(test, {
            "file": str(self.folder / "m-shrunk.yaml"), "failure": "A[] n < 2 is violated", "seed": 1,
            "steps_before": 2, "tick_before": 4, "steps": 2, "tick": 4, "minimal": True})

    def test_an_error_takes_the_place_of_the_results(self):
        for command in ("generate", "mutate", "shrink"):
            scenario, errors = self.report(command, self.write("m.xta", "system Nobody;"), status=2)
            self.assertEqual(list(scenario), ["name", "file", "passed", "error"])
            self.assertIn("Nobody", scenario["error"])
            self.assertIn("Nobody", errors)

    def test_a_report_is_written_to_a_file_but_not_over_the_users(self):
        file = self.write("r.json", "mine")
        for command in ("generate", "mutate", "shrink"):
            self.assertEqual(call(command, self.resting(), "--json", file).returncode, 2)
            self.assertEqual(file.read_text(), "mine")
        done = call("mutate", self.resting(), "--json", file, "--force")
        killed = json.loads(file.read_text())["scenarios"][0]["mutate"]["killed"]
        self.assertIn(f": {killed} killed", done.stdout)
