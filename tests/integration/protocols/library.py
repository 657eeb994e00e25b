"""Starts from what `taemu init --protocol` writes, as a user does, and changes that."""
import json
import os
import re
import unittest
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from program import ProgramTest, Run, call, run

needs_plugin = unittest.skipUnless(Path(os.environ["TAEMU"]).with_name("taemu-lua").exists(),
                                   "taemu-lua was not built; it needs liblua5.4-dev")
Edits = dict[str, str]


def vcd(changes: Sequence[tuple[int, str, int | str]], end: int, **initial: int | str) -> str:
    """A recording of these signals, with their changes at times in ns."""
    codes = {name: chr(ord("a") + number) for number, name in enumerate(initial)}
    lines = ["$timescale 1 ns $end", *(f"$var wire 1 {code} {name} $end" for name, code in codes.items()),
             "$enddefinitions $end"]
    for time, name, value in [*((0, name, value) for name, value in initial.items()), *sorted(changes)]:
        lines += [f"#{time}", f"{value}{codes[name]}"]
    return "\n".join([*lines, f"#{end}", ""])


def table(done: Run) -> dict[str, float | None]:
    """The worst value of each parameter, in ns. A name that several processes have starts with its own."""
    rows = done.report["parameters"]
    names = [row["name"] for row in rows]
    return {row["name"] if names.count(row["name"]) == 1 else f"{row['process']}.{row['name']}":
            None if row["worst_cycles"] is None else row["worst_cycles"] * 10**9 / done.report["frequency"]
            for row in rows}


def values(done: Run) -> dict[str, list[int | None]]:
    return {one["variable"]: one["values"] for one in done.report["values"]}


class JudgingTest(ProgramTest):
    def judge(self, scenario: Path, *options: object) -> Run:
        return run(scenario, self.folder / "out", *options, steps=False)

    def assert_passes(self, done: Run) -> Run:
        said = [done.errors, *(done.report.get(key) for key in ("faults", "failures", "queries"))]
        self.assertEqual(done.status, 0, said)
        return done

    def assert_fault(self, done: Run) -> str:
        faults = done.report.get("faults", [])
        self.assertEqual((done.status, [fault["kind"] for fault in faults]), (1, ["conformance"]),
                         faults or done.errors)
        return str(faults[0]["message"])

    def assert_violates(self, done: Run, *names: str) -> None:
        """The message and the table both name just these parameters."""
        message = self.assert_fault(done)
        self.assertEqual(re.findall(r"(\w+) is [^,]*, and must be", message), list(names), message)
        rows = done.report["parameters"]
        self.assertEqual([row["name"] for row in rows if (row["margin_cycles"] or 0) < 0], list(names))

    def assert_query_fails(self, done: Run, name: str) -> None:
        self.assertEqual((done.status, done.report.get("faults")), (1, []), done.errors)
        self.assertIn(name, [query["name"] for query in done.report["queries"] if not query["passed"]])


class ProtocolTest(JudgingTest):
    protocol: str
    nanoseconds: int  # the length of a run

    def init(self, *subject: Path) -> Path:
        done = call("init", "--protocol", self.protocol, *subject, "--out", self.folder, "--force")
        self.assertEqual(done.returncode, 0, done.stderr)
        return self.folder / f"{self.protocol}.yaml"

    def edit(self, file: Path, edits: Edits) -> None:
        text = file.read_text()
        for old, new in edits.items():
            self.assertIn(old, text)
            text = text.replace(old, new)
        file.write_text(text)

    def judge_with(self, scenario: Path, constants: dict[str, Any] | None, *options: object) -> Run:
        given = [f"--constant={name}={json.dumps(value)}" for name, value in (constants or {}).items()]
        return self.judge(scenario, *given, *options)

    def play(self, *options: object, script: Edits | None = None, more: str = "",
             scenario: Edits | None = None, constants: dict[str, Any] | None = None,
             **parameters: int) -> Run:
        """Runs the stand-in with these parameters, after edits to its script and with more code after it."""
        file = self.init()
        self.edit(file.with_suffix(".lua"), script or {})
        self.write(f"{self.protocol}.lua", file.with_suffix(".lua").read_text() + more)
        self.edit(file, {"\n    ports:": f"\n    parameters: {json.dumps(parameters)}\n    ports:",
                         **(scenario or {})})
        return self.judge_with(file, constants, "--ticks", self.nanoseconds, *options)

    def play_showing(self, script: Edits | None = None, constants: dict[str, Any] | None = None,
                     **parameters: Any) -> Run:
        """Runs the stand-in with the ports and queries that the scenario has in comments."""
        return self.play(script=script, scenario={"# - {": "- {"}, constants=constants, SHOWS=1, **parameters)

    def play_other_side(self, device: str, script: Edits, constants: dict[str, Any],
                        **parameters: int) -> Run:
        """Runs this script in the scenario that the comments at the scenario's end describe."""
        file = self.init()
        self.edit(self.write(f"{self.protocol}.lua", device), script)
        text, advice = file.read_text().split("\n# If the device is ")
        advice = re.sub(r"(?m)^# ?", "", advice.split("#\n", 1)[1]).replace("#   - {", "- {")
        other, queries = advice.split("queries:")
        head, entry = text.split("\nqueries:")[0].replace("# - {", "- {").split("devices:\n")
        if other:
            entry = f"{other}{entry[entry.index('      - {pin: rx_valid'):]}    lua: {self.protocol}.lua\n"
        file.write_text(f"{head}devices:\n{entry}    parameters: {json.dumps(parameters)}\n"
                        f"queries:{queries}")
        return self.judge_with(file, constants, "--ticks", self.nanoseconds)

    def play_recording(self, file: Path, scenario: Edits | None = None, **constants: Any) -> Run:
        written = self.init(file)
        self.edit(written, scenario or {})
        return self.judge_with(written, constants)

    def play_trace(self, loop: Run, pins: Edits, **constants: Any) -> Run:
        """Judges the trace of a run as a recording, in which the pins have these names."""
        file = Path(loop.report["trace"]).rename(self.folder / "bench.vcd")
        names = {f"{{pin: {old},": f"{{pin: {new}," for old, new in pins.items()}
        return self.play_recording(file, names, **constants)
