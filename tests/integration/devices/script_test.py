"""A scenario's `script`, and `extends`."""
import json

from program import call, run
from rig import WINDOW, RigTest, answer, at, needs_plugin

FREE = WINDOW.replace("a { y <= 20 }", "a").replace("guard y >= 20; ", "")
REQ = "Env: a -> a, req!"
CHOOSER = """int n; broadcast chan go;
process P() { clock x; state a { x <= 50 }, b, c; init a;
  trans a -> b { }, a -> c { select i: int[1,3]; sync go!; assign n = i; }, c -> a { assign x = 0; },
    c -> a { assign x = 0, n = 9; }; }
process Q() { state a, b, c; init a; trans a -> b { sync go?; }, a -> c { sync go?; }, b -> a { }; }
system P, Q;
"""


class Choices(RigTest):
    def follow(self, *script, status=0, **keys):
        self.write("m.xta", CHOOSER)
        file = self.write("s.yaml", json.dumps({"model": "m.xta", "script": script, **keys}))
        done = self.judge(file)
        self.assertEqual(done.status, status, done.errors)
        return done

    def test_a_line_chooses_the_edge_its_value_its_listener_and_its_tick(self):
        done = self.follow({"wait": 7, "take": ["P: a -> c (i = 2), go!", "Q: a -> c, go?"]}, {"wait": 3})
        self.assertEqual([step["tick"] for step in done.steps], [7])
        self.assertEqual((done.report["final"]["variables"], done.report["final"]["locations"]),
                         ({"n": 2}, {"P": "c", "Q": "c"}))
        self.assertEqual(done.report["ticks"], 11)

    def test_edges_that_are_alike_are_numbered(self):
        done = self.follow({"take": "P:a->c(i=1),go!"}, {"take": "P: c -> a #2"}, {"wait": 0})
        self.assertEqual(done.report["final"]["variables"], {"n": 9})

    def test_with_shares_a_round(self):
        for key, rounds in (("take", 3), ("with", 2)):
            done = self.follow({"take": "P: a -> c (i = 1), go!"}, {"take": "P: c -> a #1"},
                               {key: "Q: b -> a"}, {"wait": 0})
            self.assertEqual(len({step["cycle"] for step in done.steps}), rounds)

    def test_a_step_that_cannot_wait_comes_early(self):
        done = self.follow({"wait": 80, "take": "P: a -> c (i = 3), go!"}, {"wait": 0})
        self.assertEqual((done.steps[0]["tick"], done.report["final"]["variables"]), (50, {"n": 3}))

    def test_a_script_that_stops_fails_unless_that_is_allowed(self):
        stuck = {"take": "P: a -> b"}, {"take": "P: c -> a #1"}
        self.assertEqual([one["kind"] for one in self.follow(*stuck, status=1).report["failures"]],
                         ["untested"])
        self.assertIn("never taken", str(self.follow(*stuck, allow="untested").report["warnings"]))

    def test_the_lazy_policy_stays_fair_beside_a_script(self):
        self.write("m.xta", """bool done; int n;
process P() { state a, b; urgent a; init a;
  trans a -> a { guard !done; assign n = 1 - n; }, a -> b { guard done; }; }
process Q() { state a, b; urgent a; init a; trans a -> b { assign done = true; }; }
system P, Q;""")
        plain = self.judge(self.write("plain.yaml", "model: m.xta\nrun: {policy: lazy}"))
        scripted = self.judge(self.write("s.yaml", "model: m.xta\nscript: [{wait: 5}]"))
        self.assertEqual(self.assert_passes(scripted)["final"]["locations"], {"P": "b", "Q": "b"})
        self.assertEqual(scripted.steps, plain.steps)

    def test_bad_lines_are_named(self):
        for line, keys, cause in (
                ({"take": "P: a -> c"}, {}, "did you mean 'P: a -> c (i = 1), go!'"),
                ({"take": "P: a -> b"}, {"run": {"policy": "eager"}}, "P moves by itself"),
                ({"take": ["P: a -> b", "Q: b -> a"]}, {}, "does not listen"),
                ({"take": "Q: a -> b, go?", "wait": 2}, {}, "its sender gives its time"),
                ({"with": "P: a -> b"}, {}, "must follow a 'take'"),
                ({"await": "go"}, {}, "no device has the output `go`"),
                ({"await": "go", "wait": 1}, {}, "on a line of its own"),
                ({"wait": 1}, {"clock": {"divider": "auto"}}, "needs a fixed divider")):
            with self.subTest(cause):
                errors = self.follow(line, status=2, **keys).errors
                self.assertIn(cause, errors)
                self.assertIn("s.yaml:1:", errors)
                linted = call("lint", self.folder / "s.yaml")
                self.assertEqual(linted.returncode, 2)
                self.assertIn(linted.stderr, errors)
                self.assertIn(cause, linted.stderr)

    def test_the_export_refuses_a_script(self):
        self.follow({"wait": 1})
        done = call("export", self.folder / "s.yaml", "--to", "verilog", "--out", self.folder)
        self.assertEqual(done.returncode, 2)
        self.assertIn("only the emulator follows a script", done.stderr + done.stdout)


@needs_plugin
class Outputs(RigTest):
    SCRIPT = [{"wait": 2, "take": REQ}, {"await": "ack"}, {"wait": 4, "take": REQ}, {"wait": 12}]

    def test_a_step_is_timed_from_the_output_before_it(self):
        for cycles, tick in ((250, 11), (299, 11), (300, 12), (500, 16)):
            file = self.scenario(FREE, self.device(answer(cycles)), script=self.SCRIPT)
            for options in ((), ("--every-cycle",)):
                done = self.judge(file, *options)
                self.assert_passes(done)
                self.assertEqual([step["tick"] for step in done.steps if step["channel"] == "req"], [2, tick])

    def test_lint_knows_the_outputs_and_the_specification(self):
        self.assertEqual(call("lint", self.scenario(FREE, self.device(""), script=self.SCRIPT)).returncode, 0)
        for line, cause in (({"await": "nak"}, "the outputs are ack"),
                            ({"take": "Dut: busy -> idle, ack!"}, "Dut is no part of the environment")):
            linted = call("lint", self.scenario(FREE, self.device(""), script=[line]))
            self.assertEqual(linted.returncode, 2)
            self.assertIn(cause, linted.stderr)

    def test_an_output_that_never_comes_is_the_fault_of_the_device(self):
        self.assert_fault(self.judge(self.scenario(FREE, self.device(""), script=self.SCRIPT)), 604)

    def test_the_last_tick_of_the_pause_is_judged(self):
        device = self.device(at(549, 'emit("ack")'))
        self.assert_fault(self.judge(self.scenario(FREE, device, script=[{"wait": 10}])), 549)


class Extends(RigTest):
    def setUp(self):
        super().setUp()
        (self.folder / "tests").mkdir()
        self.write("m.xta", "const int A = 1, B = 1;\n" + CHOOSER)
        self.write("base.yaml", "model: m.xta\nconstants: {A: 2}\nclock: {time_unit: 2 us}\n"
                                "run: {ticks: 77, runs: 3}\nqueries: ['E<> n == 9', 'A[] A == 2']")

    def extend(self, text):
        return run(self.write("tests/t.yaml", text), self.folder / "out")

    def test_it_takes_all_but_the_run(self):
        done = self.extend("extends: ../base.yaml\nconstants: {B: 3}\nclock: {divider: 30}\n"
                           "allow: untested\nscript: [wait: 5]")
        self.assertEqual(done.status, 0, done.errors)
        self.assertEqual([done.report[key] for key in ("divider", "ticks")], [30, 6])
        self.assertEqual([query["passed"] for query in done.report["queries"]], [True, True])

    def test_a_script_must_put_the_queries_to_the_test_unless_it_allows_untested(self):
        self.assertEqual(self.extend("extends: ../base.yaml\nscript: [wait: 5]").status, 1)

    def test_mistakes_are_named(self):
        for text, cause in (("extends: t.yaml", "in a ring"), ("extends: ../m.xta", "takes a scenario"),
                            ("extends: none.yaml", "none.yaml"),
                            ("extends: ../base.yaml\nmodel: m.xta", "'model' comes from")):
            done = self.extend(text)
            self.assertEqual(done.status, 2)
            self.assertIn(cause, done.errors)
