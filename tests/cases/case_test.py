"""Checks the model that $CASE names against the answers in its comments. See docs/development.md."""
import json
import os
import re
import shlex
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from program import ProgramTest, Run, call, run

MAX_TICKS_ON_EVERY_CYCLE = 10_000
COMPILED = ["--engine", "native", "--compile", "first"]


@dataclass
class Check:
    options: list[str]
    wants: list[str] = field(default_factory=list)

    def ticks(self) -> int:
        return int(self.options[self.options.index("--ticks") + 1])


class Case(ProgramTest):
    def setUp(self) -> None:
        super().setUp()
        self.model = Path(os.environ["CASE"])
        self.checks: list[Check] = []
        formulas = []
        self.verdicts: list[str] = []
        for kind, text in re.findall(r"^// (query|verify|run|want): (.*)$", self.model.read_text(),
                                     re.MULTILINE):
            if kind == "query":
                formulas.append(text + "\n")
            elif kind == "verify":
                self.verdicts = text.split()
            elif kind == "run":
                self.checks.append(Check(text.split()))
            else:
                self.checks[-1].wants.append(text)
        self.queries = ["--queries", self.write("case.q", "".join(formulas))] if formulas else []
        self.common = ["--reference", "none", *self.queries]

    def assert_wants(self, check: Check, result: Run) -> None:
        self.assertTrue(check.wants, "a run that wants nothing checks nothing")
        if "exit = 2" not in check.wants:
            self.assertIn(result.status, (0, 1), result.errors)
        for want in check.wants:
            path, relation, expected = want.split(" ", 2)
            value: Any = result.report | {"exit": result.status, "steps": result.steps}
            for key in path.split("/"):
                value = value[int(key) if isinstance(value, list) else key]
            if relation == "~":
                self.assertIn(expected, str(value), want)
            else:
                self.assertEqual((relation, value), ("=", json.loads(expected)), want)

    def assert_same_every_way(self, check: Check) -> None:
        # The trace is the point here, so it is on even where the case turns it off.
        options = [*self.common, *(option for option in check.options if option != "--no-trace")]
        expected = run(self.model, self.folder / "systemc", *options)
        for way in (["--every-cycle"], ["--engine", "native"], [*COMPILED, "--no-trace"]):
            other = run(self.model, self.folder / "other", *options, *way)
            self.assertEqual(other.status, expected.status, other.errors)
            if expected.status == 2:
                continue
            self.assertEqual(other.steps, expected.steps, way)
            for key in ("final", "queries", "faults", "transitions", "min_divider", "slips", "warnings"):
                self.assertEqual(other.report[key], expected.report[key], (way, key))
            if "--no-trace" not in way:
                self.assert_same_bytes(Path(other.report["trace"]), Path(expected.report["trace"]))

    def runs(self) -> None:
        checks = [check for check in self.checks if "--runs" not in check.options]
        self.assertTrue(checks)
        for check in checks:
            with self.subTest(" ".join(check.options)):
                for options in (check.options, check.options + COMPILED):
                    self.assert_wants(check, run(self.model, self.folder, *self.common, *options))
                if check.ticks() <= MAX_TICKS_ON_EVERY_CYCLE:
                    self.assert_same_every_way(check)

    def verify(self) -> None:
        done = call("verify", self.model, *self.queries, "--out", self.folder, "--json", "-")
        queries = json.loads(done.stdout)["scenarios"][0]["queries"]
        self.assertEqual([query["verdict"] for query in queries], self.verdicts)
        for index, query in enumerate(queries):
            if witness := query["witness"]:
                replay = run(self.model, self.folder, *shlex.split(witness["replay"])[3:])
                self.assertEqual(replay.report["transitions"], witness["transitions"])
                self.assertEqual(replay.report["queries"][index]["status"],
                                 "confirmed" if witness["ending"] == "state" else "missed")

    def campaigns(self) -> None:
        for check in self.checks:
            if "--runs" in check.options:
                result = run(self.model, self.folder, *self.common, *check.options, steps=False)
                self.assert_wants(check, result)
