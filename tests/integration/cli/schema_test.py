"""Holds the JSON Schema of scenarios against the reader, on every small change to a few full scenarios."""
import copy
import json
import re
import unittest
from collections.abc import Iterator
from itertools import combinations_with_replacement
from typing import Any

from cli_test import CommandTest
from program import ROOT

try:
    import jsonschema
    import yaml
except ImportError:
    jsonschema = None

PORT = {"pin": "go", "direction": "out", "channel": "go"}
LINE = {"pin": "b", "direction": "inout", "variable": "b"}
SAMPLES = [
    {"constants": {"LATE": 3}, "allow": ["race"], "uppaal": {"log": "a", "verifyta": "a", "time_limit": 5}},
    {"clock": {"frequency": "50 MHz", "divider": 50, "resolution": 1, "timers": "wide"}},
    {"clock": {"time_unit": "1 us"}, "run": {"duration": "1 ms", "policy": {"P": "lazy"}}},
    {"run": {"ticks": 9, "policy": "lazy", "seed": 1, "runs": 1, "on_fault": "stop", "expect_fault": "zeno",
             "max_slips": 0}},
    {"queries": [{"name": "a", "formula": "E<> P.b", "expect": "violated"},
                 {"trigger": "P.a", "response": "go!", "within": 5}]},
    {"trace": {"format": "vcd", "signals": ["*"], "from": 0, "to": 5000}},
    {"extends": "base.yml"},
    {"script": [{"wait": 1, "take": "P: a -> b, go!"}, {"with": ["P: a -> b, go!"]}]},
    {"script": [{"await": "go"}], "devices": [{"process": "P", "lua": "a", "ports": [PORT]}]},
    {"stimuli": [{"send": "go", "at": [1]}, {"set": "n", "value": 1, "every": 2, "count": 3},
                 {"csv": "a.csv"}]},
    {"devices": [{"process": "P", "verilog": "a", "top": "a", "clock": "c", "reset": "r", "time_limit": "1 s",
                  "parameters": {"N": 1}, "ports": [PORT | {"sync": 1, "pulse": 2, "header": ["J2.1"]}]}]},
    {"devices": [{"process": "P", "verilog": ["a"], "top": "a", "reset_low": "r", "ports": [PORT]}]},
    {"devices": [{"process": "P", "verilog": "a", "top": "a", "frequency": "8 MHz", "initial": "random",
                  "ports": [PORT]}]},
    {"devices": [{"process": "P", "vhdl": ["a"], "top": "a", "standard": 1993, "reset": "r",
                  "ports": [PORT, LINE | {"enable": "e"}]}]},
    {"devices": [{"process": "P", "avr": "a", "mcu": "atmega8", "frequency": "8 MHz", "ports": [PORT]}]},
    {"devices": [{"process": "P", "lua": "a", "ports": [{"pin": "n", "direction": "in", "variable": "n"}]}]},
    {"devices": [{"process": "P", "lua": "a", "ports": [
        PORT, {"pin": "t", "direction": "in", "constant": "0x5"},
        LINE | {"drive": "d", "drive_enable": "e", "pull": "up", "sync": 1}]}]},
    {"devices": [{"process": "P", "verilog": "a", "top": "a", "ports": [
        PORT, LINE | {"input": "i", "output": "o", "enable": "e"},
        {"pin": "d", "direction": "inout", "variable": "d", "enable_low": "t"}]}]},
    {"devices": [{"process": "P", "systemc": True, "ports": [PORT]}], "values": ["n"]},
    {"devices": [{"process": ["P"], "capture": "a", "latency": "2 us", "ports": [PORT]}]},
]
VALUES = [None, True, -1, 0, 7, 2.5, 2 ** 31, "", "1_000", "auto", "Lazy", "2 ms", "1 GHz", "?", [], [[]], {}]
Path = tuple[str | int, ...]


def places(node: Any, path: Path = ()) -> Iterator[tuple[Path, Any]]:
    yield path, node
    if isinstance(node, (dict, list)):
        for key, child in node.items() if isinstance(node, dict) else enumerate(node):
            yield from places(child, (*path, key))


def changed(sample: Any, path: Path, *value: Any) -> Any:
    """With no value, the entry is taken out."""
    whole = node = copy.deepcopy(sample)
    for key in path[:-1]:
        node = node[key]
    if value:
        node[path[-1]] = value[0]
    else:
        del node[path[-1]]
    return whole


def schema_keys(node: Any, section: str = "") -> set[str]:
    keys = set()
    for key, child in node.get("properties", {}).items():
        keys |= {section + key} | schema_keys(child, f"{section}{key}.")
    for child in [*node.get("anyOf", []), *([node["items"]] if "items" in node else [])]:
        keys |= schema_keys(child, section)
    return keys


@unittest.skipUnless(jsonschema, "needs jsonschema and PyYAML")
class Schema(CommandTest):
    def setUp(self) -> None:
        super().setUp()
        self.write("m.xta", "const int LATE = 5; broadcast chan go; int n; bool b, d, e;"
                            "process P() { state a, b; init a; trans a -> b { sync go!; }; } system P;")
        self.write("a.csv", "1,go\n")
        self.write("base.yml", "model: m.xta\n")
        self.samples = [sample if "extends" in sample else {"model": "m.xta"} | sample for sample in SAMPLES]
        self.schema = json.loads(self.taemu("--schema", 0).stdout)
        self.validator = jsonschema.Draft7Validator(self.schema)

    def errors(self, scenarios: list[Any]) -> list[list[Any]]:
        for number, scenario in enumerate(scenarios):
            self.write(f"{number:05}.yaml", json.dumps(scenario))
        reports = json.loads(self.taemu("lint . --json -", None).stdout)["scenarios"]
        self.assertEqual(len(reports), len(scenarios))
        return [[found for found in report["diagnostics"] if found["severity"] == "error"]
                for report in reports]

    def test_it_is_a_schema_and_accepts_the_examples(self) -> None:
        self.validator.check_schema(self.schema)
        examples = [yaml.safe_load(file.read_bytes()) for file in ROOT.glob("scenarios/**/*.y*ml")]
        self.assertGreater(len(examples), 8)
        self.taemu("init m.xta", 0)
        for scenario in *examples, *self.samples, yaml.safe_load((self.folder / "m.yaml").read_bytes()):
            self.validator.validate(scenario)

    def test_it_has_the_keys_of_the_reader_and_the_samples_use_all(self) -> None:
        maps = [(sample, path) for sample in self.samples for path, node in places(sample)
                if isinstance(node, dict) and not {"constants", "policy", "parameters"} & set(path)]
        strays = [changed(sample, (*path, "zzzzzzzzzzzz"), 1) for sample, path in maps]
        self.assertEqual([stray for stray in strays if self.validator.is_valid(stray)], [])

        def dotted(path: Path) -> str:
            return ".".join(key for key in path if isinstance(key, str))

        keys = {dotted((*path, key)) for (_, path), errors in zip(maps, self.errors(strays))
                for key in re.findall("the keys here are (.*)", errors[0]["advice"])[0].split(", ")}
        self.assertEqual(schema_keys(self.schema), keys)
        self.assertLessEqual(keys, {dotted(path) for sample in self.samples for path, _ in places(sample)})

    def test_both_judge_each_change_alike(self) -> None:
        changes = [changed(sample, path, *value) for sample in self.samples for path, _ in places(sample)
                   for value in [(), *zip(VALUES)] if path]
        self.assertEqual([errors for errors in self.errors(self.samples) if errors], [])
        refused, let_through = [], []
        for change, errors in zip(changes, self.errors(changes)):
            if not self.validator.is_valid(change):
                refused += [] if errors else [change]
            else:
                let_through += [found["message"] for found in errors if is_of_form(found)]
        self.assertEqual(refused, [], "the schema refuses what taemu runs")
        self.assertEqual(let_through, [], "the schema misses an error of form")

    def test_both_judge_each_kind_of_port_alike(self) -> None:
        keys = {"channel": "go", "variable": "b", "constant": 1, "sync": 1, "pulse": 2, "drive": "d",
                "drive_enable": "e", "pull": "down", "input": "i", "output": "o", "enable": "e",
                "enable_low": "t"}
        bases = [{"direction": "in"}, {"direction": "Out"}, {"direction": "inout"},
                 {"direction": "InOut", "variable": "b"}]
        kinds = [{"verilog": "a", "top": "a"}, {"lua": "a"}, {"systemc": True}]
        changes = [{"model": "m.xta", "devices": [{"process": "P", "ports": [
                       {"pin": "p", first: keys[first], second: keys[second]} | base]} | kind]}
                   for first, second in combinations_with_replacement(keys, 2)
                   for base in bases for kind in kinds]
        unlike = [change for change, errors in zip(changes, self.errors(changes))
                  if self.validator.is_valid(change) == any(map(is_of_form, errors))]
        self.assertEqual(unlike, [])


def is_of_form(error: Any) -> bool:
    """The other errors take the model, a file or the clock's arithmetic to find."""
    # These take the table of warnings, the value of a number in quotes, or a second key.
    beyond = re.search("is no warning|'frequency' needs a unit|greater than 'from'|is not an identifier"
                       "|must follow a 'take'", error["message"])
    return error["code"] in ("unknown-key", "missing-key", "bad-value", "conflicting-settings") and not beyond
