"""taemu verify, and the checker as the reference of a run."""
import json
import os
import shlex
import subprocess
import xml.etree.ElementTree as ElementTree
from typing import Any

from cli_test import CommandTest, log, xml_model
from program import ROOT

# The eager tester leaves at 1, but the model may wait until just under 3.
CHOICE = """const int LIMIT = 3; clock x, y;
process P() { state a { x < LIMIT }, b, late; init a;
  trans a -> b { guard x >= 1; }, a -> late { guard x > 2; assign y = 0; }; }
system P;
"""
ENDLESS = """int[0,2000000000] n; clock x;
process P() { state l; init l; trans l -> l { guard x >= 1; assign n++, x = 0; }; } system P;"""


class VerifyTest(CommandTest):
    def setUp(self) -> None:
        super().setUp()
        self.write("c.xta", CHOICE)
        self.write("e.xta", ENDLESS)

    def ask(self, model: str, *formulas: str) -> str:
        self.write("q.q", "\n".join(formulas))
        return f"{model} --queries q.q"

    def paste(self, command: str) -> Any:
        """Runs a command that taemu printed."""
        words = shlex.split(command)
        self.assertEqual(words[0], "taemu")
        done = subprocess.run([os.environ["TAEMU"], *words[1:], "--json", "-", "--out", "again"],
                              cwd=self.folder, capture_output=True, text=True)
        self.assertIn(done.returncode, (0, 1), done.stderr)
        return json.loads(done.stdout)["scenarios"][0]


class Verdicts(VerifyTest):
    def test_only_expected_verdicts_pass(self) -> None:
        self.scenario("queries: [E<> P.late, {formula: A<> P.b, expect: violated}, 'sup{P.a}: x']", "c.xta")
        text = self.taemu("verify s.yaml", 0).stdout
        for phrase in ("violated, as expected", "time can pass for ever", "greatest: just under 3",
                       "PASSED s: 3 queries decided as expected"):
            self.assertIn(phrase, text)
        report = self.report("verify s.yaml --constant LIMIT=2 --junit j.xml", 1)
        self.assertEqual([(query["verdict"], query["passed"]) for query in report["queries"]],
                         [("violated", False), ("satisfied", False), ("satisfied", True)])
        self.assertEqual((report["queries"][2]["values"], report["queries"][2]["strict"]), ([2], [True]))
        suite = ElementTree.parse(self.folder / "j.xml").getroot()
        self.assertEqual((suite.get("tests"), suite.get("failures")), ("4", "2"))

    def test_unknown_fails_and_names_its_cause(self) -> None:
        line = "verify " + self.ask("e.xta", "A[] n >= 0", "E<> n == 5", "Pr[<=1](<> n == 1)")
        for limit, cause in {"--max-states 1000": "1000 states", "--max-memory 1": "1 MiB",
                             "--time-limit 0.3": "time limit"}.items():
            queries = self.report(f"{line} {limit}", 1)["queries"]
            self.assertEqual([query["verdict"] for query in queries], ["unknown", "satisfied", "unknown"])
            self.assertIn(cause, queries[0]["message"])
            self.assertIn("statistical", queries[2]["message"])

    def test_jobs_change_nothing_and_symmetry_only_the_states(self) -> None:
        model = (ROOT / "tests/bench/fischer-scalar.xta").read_text()
        self.write("f.xta", model.replace("N = 30", "N = 7"))
        line = "verify --no-trace " + self.ask("f.xta", "A[] (sum (i : id_t) P(i).critical) <= 1",
                                               "E<> forall (i : id_t) P(i).wait")
        reduced, alone, together = (self.report(f"{line} {options}", 0)["queries"] for options in
                                    ("", "--no-symmetry --jobs 1", "--no-symmetry --jobs 3"))
        self.assertEqual(alone, together)
        self.assertLess(20 * reduced[0]["states"], alone[0]["states"])

    def test_a_stimulus_may_tell_the_members_of_a_scalar_set_apart(self) -> None:
        self.write("m.xta", """typedef scalar[3] id_t; bool go[id_t];
            process P(const id_t me) { state a, b, c; init a; trans a -> b { }, b -> c { guard go[me]; }; }
            system P;""")
        for member in range(3):
            self.scenario(f"stimuli: [{{set: 'go[{member}]', value: 1, at: 5}}]\n"
                          "queries: ['E<> exists (i : id_t) P(i).c && forall (j : id_t) j == i || P(j).a']",
                          "m.xta")
            self.taemu("verify s.yaml", 0)

    def test_a_bound_is_labelled(self) -> None:
        self.write(
            "w.xta", """clock a, b, t; process P() { state x { b' == 0 && t <= 4 }, y { a' == 0 && t <= 4 };
            init x; trans x -> y { }; } system P;""")
        line = "verify " + self.ask("w.xta", "sup{a >= 3}: b")
        query = self.report(line, 1)["queries"][0]
        self.assertEqual((query["verdict"], query["values"], query["bound"]), ("unknown", [4], "upper"))
        self.assertIn("upper bound: 4", self.taemu(line, 1).stdout)

    def test_an_error_fails_with_a_run_that_leads_there(self) -> None:
        self.write("e.xta", ENDLESS.replace("2000000000", "50"))
        report = self.report("verify " + self.ask("e.xta", "A[] true"), 1)
        self.assertEqual(report["queries"][0]["verdict"], "unknown")
        self.assertIn("e.xta:2:", report["faults"][0]["message"])
        fault = self.paste(report["faults"][0]["witness"]["replay"])["faults"][0]
        self.assertEqual((fault["kind"], fault["tick"]), ("evaluation", 51))
        self.assertIn("[reachable-error]",
                      self.report("e.xta --queries q.q --ticks 5 --strict", 1)["warnings"][0])

    def test_what_proves_nothing_says_so(self) -> None:
        self.scenario("queries: [P.never --> P.a, {name: d, trigger: P.never, response: P.a, within: 1}]")
        self.assertEqual([query["vacuous"] for query in self.report("verify s.yaml", 0)["queries"]],
                         [True] * 2)
        self.assertIn("nothing to verify", self.taemu("verify m.xta", 2).stderr)

    def test_a_query_that_cannot_be_read_or_evaluated_fails_alone(self) -> None:
        self.write("m.xml", xml_model(("E<> nobody", None), ("E<> 1 / P.b == 7", None), ("E<> P.b", None)))
        queries = self.report("verify m.xml", 1)["queries"]
        self.assertIn("nobody", queries[0]["error"])
        self.assertIn("divided by zero", queries[1]["error"])
        self.assertTrue(queries[2]["passed"])

    def test_the_docs_name_every_field(self) -> None:
        report = self.report("verify " + self.ask("c.xta", "sup{P.a}: x"), 0)
        docs = (ROOT / "docs/reports.md").read_text(encoding="utf-8").split("### Verify")[1].split("###")[0]
        fields = [*report, *report["queries"][0], *report["queries"][0]["witness"]]
        self.assertEqual([field for field in fields if f"`{field}`" not in docs], [])


class Witnesses(VerifyTest):
    def test_a_strict_window_gets_a_finer_resolution(self) -> None:
        self.scenario("clock: {time_unit: 2 us}\nqueries: ['A[] not (P.late && y > 1 && y < 2)']", "c.xta")
        witness = self.report("verify s.yaml --out 'w", 1)["queries"][0]["witness"]
        self.assertEqual([witness[key] for key in ("resolution", "divider", "tick", "transitions")],
                         [2, 50, 8, 1])
        again = self.paste(witness["replay"])
        self.assertEqual((again["queries"][0]["status"], again["queries"][0]["tick"]), ("confirmed", 8))
        self.assert_same_bytes(self.folder / again["trace"], self.folder / witness["trace"])
        self.assertTrue((self.folder / witness["xtr"]).read_text().endswith("0 1 ; .\n.\n"))

    def test_a_crowded_tick_gets_a_larger_divider(self) -> None:
        self.write(
            "z.xta",
            "int n; process P() { state a; urgent a; init a; trans a -> a { assign n++; }; } system P;")
        witness = self.report("verify " + self.ask("z.xta", "E<> n == 40"), 0)["queries"][0]["witness"]
        self.assertEqual(witness["divider"], 123)
        again = self.paste(witness["replay"] + " --reference none")
        self.assertEqual((again["passed"], again["final"]["variables"]), (True, {"n": 40}))

    def test_a_witness_of_no_steps_needs_no_room(self) -> None:
        self.scenario("clock: {time_unit: 100 ns}\nqueries: [E<> P.a && x == 2]", "c.xta")
        report = self.report("verify s.yaml", 0)
        self.assertIn("time unit of 120 ns", report["notes"][0])
        self.assertTrue(self.paste(report["queries"][0]["witness"]["replay"])["passed"])

    def test_no_trace_writes_nothing(self) -> None:
        witness = self.report("verify --no-trace " + self.ask("c.xta", "E<> P.b"), 0)["queries"][0]["witness"]
        self.assertEqual((witness["tick"], witness["trace"], witness["replay"]), (1, None, None))
        self.assertFalse((self.folder / "taemu-out").exists())


class InRuns(VerifyTest):
    def test_the_airbag_needs_no_uppaal(self) -> None:
        self.write("airbag.xml", (ROOT / "scenarios/airbag/airbag.xml").read_text(encoding="utf-8"))
        self.write("s.yaml", (ROOT / "scenarios/airbag/airbag.yaml").read_text(encoding="utf-8"))
        self.assertEqual([(query["status"], query["source"])
                          for query in self.report("s.yaml", 0)["queries"]], [("consistent", "checker"),
                                                                              ("confirmed", "checker"),
                                                                              ("confirmed", "checker")])

    def test_what_the_run_missed_fails_with_the_command_that_shows_it(self) -> None:
        line = self.ask("c.xta", "A[] not P.late") + " --constant LIMIT=4"
        query = self.report(line, 1)["queries"][0]
        self.assertEqual((query["status"], query["source"]), ("missed", "checker"))
        self.assertIn(query["show"], self.taemu(line, 1).stdout)
        self.assertEqual(self.paste(query["show"])["queries"][0]["witness"]["tick"], 3)
        self.taemu(line + " --reference none", 0)

    def test_a_deadline_has_a_reference(self) -> None:
        self.scenario("queries: [{name: d, trigger: P.a, response: not P.a, within: 2}]", "c.xta")
        self.assertEqual(self.report("s.yaml", 1)["queries"][0]["status"], "missed")
        self.assertEqual(self.report("s.yaml --constant LIMIT=2", 0)["queries"][0]["status"], "consistent")

    def test_past_its_budget_it_leaves_the_query_unchecked(self) -> None:
        report = self.report(self.ask("e.xta", "A[] n >= 0", "E<> n == 5000") + " --no-trace", 0)
        self.assertEqual([query["status"] for query in report["queries"]], ["unchecked", "missed"])
        self.assertIn("no verdict on 1 query, because the search used up its budget", report["notes"][0])

    def test_a_stale_result_is_named(self) -> None:
        self.write("m.xml", xml_model(("A[] not P.b", "success"), ("E<> P.b", "success")))
        for command in ("run", "verify"):
            report = self.report(f"{command} m.xml", 1)
            self.assertEqual([query.get("stale") for query in report["queries"]], ["model", None])
            self.assertRegex(report["warnings"][0],
                             r"m\.xml:\d+:\d+: .*stored result is stale.*\[stale-reference\]")
        self.assertEqual(self.report("m.xml --allow stale-reference", 1)["warnings"], [])

    def test_a_stale_log_does_not_hide_a_witness(self) -> None:
        self.write("l.txt", log("q.q:{}", "is"))
        self.write("q.q", "A[] not P.late")
        self.scenario("queries: q.q\nuppaal: {log: l.txt}", "c.xta")
        query = self.report("s.yaml", 1)["queries"][0]
        self.assertEqual((query["source"], query["stale"]), ("log", "log"))
        self.assertIn("the verifyta log is stale", query["message"])
        self.taemu("s.yaml --reference log", 0)
        self.assertEqual(self.report("s.yaml --reference checker", 1)["queries"][0]["source"], "checker")
