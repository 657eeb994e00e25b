"""Scenarios for the tests of boards."""
import json
import shutil
import unittest
from pathlib import Path
from typing import Any

from program import ROOT, ProgramTest, call

DEVICES = ROOT / "scenarios/devices"
BOARDS = ("icebreaker", "icestick")
MISSING = [tool for tool in ("yosys", "nextpnr-ice40", "icepack", "icebox_vlog", "verilator", "iverilog")
           if not shutil.which(tool)]
needs_tools = unittest.skipIf(MISSING, f"needs {MISSING}")
CLOCK = {"frequency": "12 MHz", "time_unit": "1 us"}


def port(pin: str, direction: str, kind: str = "channel", **keys: object) -> dict[str, Any]:
    return {"pin": pin, "direction": direction, kind: pin, **keys}


class BoardTest(ProgramTest):
    def airbag(self, delay: int = 17, **keys: Any) -> Path:
        device = {"process": "Controller", "verilog": str(DEVICES / "controller.v"), "top": "controller",
                  "reset": "rst", "parameters": {"DELAY_US": delay},
                  "ports": [port("impact", "in"), port("deploy", "out")], **keys.pop("device", {})}
        return self.write("s.yaml", json.dumps({
            "model": str(DEVICES / "airbag.xml"), "clock": {"frequency": "50 MHz", "time_unit": "1 us"},
            "run": {"ticks": 100}, "devices": [device],
            "queries": ["A[] not Property1.failed", "E<> Actuator.activated"], **keys}))

    def with_lua(self, model: str, script: str, ports: list[dict[str, Any]], **keys: Any) -> Path:
        self.write("m.xta", model)
        self.write("dut.lua", script)
        devices = [{"process": "Dut", "lua": "dut.lua", "ports": ports, **keys.pop("device", {})},
                   *keys.pop("others", [])]
        return self.write("s.yaml",
                          json.dumps({"model": "m.xta", "clock": CLOCK, "devices": devices, **keys}))

    def report(self, status: int, *arguments: object, out: str = "out") -> dict[str, Any]:
        done = call(*arguments, "--out", self.folder / out, "--json", "-")
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        report: dict[str, Any] = json.loads(done.stdout)["scenarios"][0]
        return report

    def assert_error(self, status: int, text: str, *arguments: object) -> None:
        report = self.report(status, *arguments)
        self.assertFalse(report["passed"])
        self.assertRegex(report["error"], text)
