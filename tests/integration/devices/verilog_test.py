"""Verilog modules as devices. A build takes seconds, so one module has all the faults, chosen by a file."""
import os
import re
import shutil
import tempfile
import unittest
from pathlib import Path
from typing import Any
from unittest import mock

from airbag import EXAMPLES, AirbagChecks
from echo import PORTS, EchoTest
from modules import ModuleChecks, UnitChecks, waveform
from program import run
from rig import RigTest

needs_verilator = unittest.skipUnless(shutil.which("verilator"), "verilator is not installed")
UNIT = """`include "gain.vh"
module unit #(parameter OFFSET = 0) (
    input clk, rst_n, ask, input signed [7:0] given,
    output reg answer, output signed [15:0] made, output [3:0] narrow, output [69:0] wide);
  reg [7:0] fault[0:0];
  initial $readmemh("fault.hex", fault);
  reg signed [15:0] base;
  always @(posedge clk or negedge rst_n) if (!rst_n) base <= OFFSET; else answer <= ask;
  assign made = ask && fault[0] == 1 ? 200 : `GAIN * given + base;
  integer turns = 0;
  always @(posedge clk) if (ask) begin
    if (fault[0] == 2) $finish;
    if (fault[0] == 3) $fatal(1, "squib %0d is open", 2);
    if (fault[0] == 4) $error("no squib");
    if (fault[0] == 5) $stop;
    assert (fault[0] != 6);
    while (fault[0] == 7) begin turns = turns + 1; if (turns == 0) $fflush; end
    if (fault[0] == 8) $c("std::_Exit(0);");
    if (fault[0] == 9) $display("asked with %0d", given);
  end
  wire ring = ask && fault[0] == 10 ? !ring : 0;
  assign narrow = {3'b0, ring};
endmodule
"""
DELAYED = """module unit #(parameter D = 2) (input clk, rst_n, ask, input [7:0] given, output reg answer,
                                  output [7:0] made);
  reg a, b; wire c, d;
  always @(posedge clk) a <= #1 ask;
  always @(posedge clk) b <= #1 a;
  always @(posedge clk) answer <=
    #30000 b;
  assign #(D, 3) c = a;
  wire [1:0] #4.5 e = 0;
  buf #5 (d, a);
  specify (ask => answer) = 30; endspecify
  wire #6 f = a;  // taemu: allow ignored-delay
  `include "late.vh"
  part #(.N(1)) p(made);  // b <= #9 a
  initial if (D == 0) $display("\\" = #9");
endmodule
module part #(parameter N = 0) (output [7:0] out); assign out = N; endmodule
"""
# `slow` has no edge under reset, and `rest` needs a falling one. The check holds only once there has been a
# reset. With one rising edge in the reset, `edges` is 204 when `ask` comes.
DERIVED = """module unit (input clk, rst_n, ask, input [7:0] given, output answer, output [7:0] made);
  reg slow;
  reg [7:0] part, rest, edges = 0;
  always @(posedge clk or negedge rst_n) if (!rst_n) slow <= 0; else slow <= !slow;
  always @(posedge slow or negedge rst_n) if (!rst_n) part <= 40;
  always @(negedge clk) if (!rst_n) rest <= 2;
  always @(posedge clk) edges <= edges + 1;
  assign made = part + rest;
  always @* if (rst_n && part == 0) $error("not reset");
  assign answer = ask && edges == 204;
endmodule
"""
# In Verilog-2005, `byte` and `do` are names.
BOARD = """module board #(parameter bit = 0) (
    input clk, rst, ask, scl_i, input [1:0] mode, input [15:0] tie, inout sda, inout [3:0] data,
    output irq, scl_o, scl_t, beat, output reg held, output [5:0] seen, output [15:0] made, output byte,
    output reg fallen, relayed, output [3:0] half, output tri1 pulled, output [3:0] late);
  reg [15:0] n;
  always @(posedge clk) n <= rst ? 0 : n + 1;
  always @(posedge clk) if (n == n) casez (mode) 2'bzz: held <= sda; endcase
  wire [15:0] do = mode == 3 ? 0 : n / 100;
  always @(negedge clk) {fallen, relayed} <= {sda, ask};
  assign half[1:0] = 0, pulled = do == 5 ? 1'b0 : 1'bz, late = {2'b01, n < 40 ? 2'b10 : 2'bzz};
  integer i;
  reg odd;
  always @* for (i = 0; i < 2; i = i + 1) casez (mode) 2'bz1: odd = 1; default: odd = 0; endcase
  pad pad(sda, do == 1, mode == 1);
  assign data = {2'bzz, do == 3 ? 2'b01 : 2'bzz};
  assign irq = do == 5 ? 1'b0 : 1'bz;
  assign scl_o = 0, scl_t = do != 7;
  assign beat = mode == 2 ? n[0] : n[3];
  assign seen = {scl_i, sda, data}, made = tie;
endmodule
module pad(inout pin, input enable, level); assign pin = enable ? level : 1'bz; endmodule
"""
# `armed` has no reset. The assertion holds only after one, and `shown` gets it an edge late.
FORGETFUL = """module unit (
    input clk, rst_n, ask, input [7:0] given, output logic answer, output [7:0] made);
  logic armed;
  logic [5:0] state, shown;
  logic given_value = 1;
  byte_source source(.byte_out(made[6]));
  always_ff @(posedge clk) begin
    if (!rst_n) state <= 5;
    shown <= state;
    answer <= rst_n && ask;
    if (ask) armed <= 1;
    assert (!rst_n || state == 5 && given_value);
    if (rst_n && given == 3 && armed) $error("armed at the start");
  end
  assign made[5:0] = shown, made[7] = 0;
endmodule
"""
BYTE_SOURCE = """module byte_source(output byte_out);
  reg [7:0] byte = 0;
  assign byte_out = byte[0];
  initial if ($clog2(byte + 1) != 0) $error("no byte");
endmodule
"""
KEYS = "verilog: unit $x.sv, top: unit, reset_low: rst_n, parameters: {OFFSET: -20}"


def setUpModule() -> None:
    """An empty cache shows what gets built. Both folders have a space in their names."""
    folder = tempfile.TemporaryDirectory(prefix="taemu cache ")
    unittest.addModuleCleanup(folder.cleanup)
    patch = mock.patch.dict(os.environ, XDG_CACHE_HOME=folder.name, TMPDIR=folder.name)
    patch.start()
    unittest.addModuleCleanup(patch.stop)


def built_programs() -> dict[Path, int]:
    return {file: file.stat().st_mtime_ns for file in Path(os.environ["XDG_CACHE_HOME"]).glob("*/*/Vdevice")}


@needs_verilator
class Airbag(AirbagChecks, EchoTest):
    example = "airbag-verilog.yaml"
    source = "controller.v"
    latency = 850
    head = "module controller #(parameter DELAY_US = 0) (input clk, rst, impact, output deploy);"
    silent = head + "assign deploy = 0; endmodule"
    spurious = head + "reg [15:0] n; always @(posedge clk) n <= n + 1; assign deploy = n == 150; endmodule"

    def test_each_run_of_a_campaign_has_a_fresh_module(self) -> None:
        deploy = self.passed(EXAMPLES / self.example, "--runs", 6, "--jobs", 2)["ports"][1]
        self.assertEqual([deploy[key] for key in ("events", "min_latency_cycles", "max_latency_cycles")],
                         [6, 850, 850])


@needs_verilator
class Unit(UnitChecks, EchoTest):
    def unit(self, fault: int = 0, keys: str = KEYS, text: str = UNIT, **settings: str) -> Path:
        self.write("unit $x.sv", text)
        self.write("gain.vh", "`define GAIN 2\n")
        self.write("fault.hex", f"{fault:x}\n")
        return self.echo(keys, **settings)

    def test_display_goes_to_standard_error(self) -> None:
        self.assertEqual(self.command(self.unit(9)).stderr, "asked with -7\n" * 2)

    def test_the_cache(self) -> None:
        scenario = self.unit()
        self.assertEqual(self.made(scenario), -34)
        before = built_programs()
        self.assertTrue(before)
        self.assertEqual(self.made(scenario), -34)
        self.assertEqual(built_programs(), before)
        self.write("gain.vh", "`define GAIN 3\n")
        self.assertEqual(self.made(scenario), -41)
        (program,) = built_programs().keys() - before.keys()
        program.write_bytes(b"cut short")
        self.assertEqual(self.made(scenario), -41)

    def test_ignored_delays_are_warnings(self) -> None:
        self.write("late.vh", "wire #7 g = a;\nwire #8 h = a;  // taemu: allow ignored-delay\n")
        scenario = self.unit(keys=KEYS.partition(", param")[0], text=DELAYED)
        for build in ("fresh", "cached"):
            with self.subTest(build):
                said = "\n".join(self.passed(scenario)["warnings"])
                self.assertEqual(re.findall(r"(\w+\.\w+:\d+):\d+: warning: the delay (.*) is ignored", said),
                                 [("x.sv:4", "`#1`"), ("x.sv:7", "`#30000`"), ("x.sv:8", "`#(D,3)`"),
                                  ("x.sv:9", "`#4.5`"), ("x.sv:10", "`#5`"), ("x.sv:11", "of a path"),
                                  ("late.vh:1", "`#7`")])
        self.assertIn("as in synthesis [ignored-delay]", said)
        self.assertEqual(self.command(scenario, "--strict").returncode, 1)
        self.assertEqual(self.passed(scenario, "--allow", "ignored-delay")["warnings"], [])

    @unittest.skipUnless(shutil.which("iverilog"), "Icarus is not installed")
    def test_the_reset_of_a_cosimulation_has_an_edge(self) -> None:
        text = DERIVED.replace("always @*", "//")
        scenario = self.unit(0, "verilog: unit.v, top: unit, reset_low: rst_n", text)
        self.write("unit.v", text)
        done = self.command("cosim", scenario, "--with", "icarus")
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)

    def test_the_reset_has_an_edge(self) -> None:
        high = DERIVED.replace("negedge", "posedge").replace("!rst_n", "rst").replace("(rst_n", "(!rst")
        for text, reset in ((DERIVED, "reset_low: rst_n"), (high.replace("rst_n", "rst"), "reset: rst")):
            with self.subTest(reset):
                scenario = self.unit(0, f"verilog: unit $x.sv, top: unit, {reset}", text)
                self.assertEqual(self.made(scenario), 42)

    def test_failures_in_a_run(self) -> None:
        for fault, place, cause in (
            (1, "echo.yaml:6", "pin 'made' has the value 200, but its port holds -128 to 127"),
            (2, "unit $x.sv:12", "it called $finish"),
            (3, "unit $x.sv:13", "squib 2 is open"),
            (4, "unit $x.sv:14", "no squib"),
            (5, "unit $x.sv:15", "it called $stop"),
            (6, "unit $x.sv:16", "assertion failed"),
            (8, "echo.yaml:5", "crashed in cycle 203: it ended with status 0"),
            (10, "unit $x.sv:2", "combinational loop"),
        ):
            with self.subTest(cause):
                self.assert_error(self.unit(fault), place, cause)

    def test_a_hang(self) -> None:
        self.assert_error(self.unit(7, KEYS + ", time_limit: 2"), "echo.yaml:5", "hangs in cycle 203")

    def test_a_missing_memory_file(self) -> None:
        scenario = self.unit()
        (self.folder / "fault.hex").unlink()
        self.assert_error(scenario, "echo.yaml:5", "file not found: fault.hex")

    def test_pins_that_do_not_fit(self) -> None:
        self.passed(self.unit())
        for old, new, line, cause in (
            ("pin: answer", "pin: anwser", 6, "did you mean 'answer'"),
            ("pin: made", "pin: narrow", 6, "needs 8 bits, and it has 4"),
            ("pin: made", "pin: wide", 6, "more than 64 bits"),
            ("pin: ask", "pin: narrow", 6, "is an output, but this port needs an input"),
            ("pin: ask", "pin: clk", 6, "used twice"),
            ("reset_low: rst_n", "clock: clock", 5, "no pin 'clock' for the clock"),
            ("reset_low: rst_n", "clock: clk", 5, "nothing drives the input 'rst_n'"),
        ):
            with self.subTest(cause):
                scenario = self.unit(keys=KEYS.replace(old, new), ports=PORTS.replace(old, new))
                self.assert_error(scenario, f"echo.yaml:{line}", cause)

    def test_designs_that_do_not_compile(self) -> None:
        self.write("bad.vh", "\nwire wire;\n")
        for old, new, place, cause in (
            ("integer turns", "integer 7", "unit $x.sv:10", "syntax error"),
            ("gain.vh", "none.vh", "unit $x.sv:1", "none.vh"),
            ("  integer", '`include "bad.vh"\ninteger', "bad.vh:2", "syntax error"),
            ("  integer", "missing m(); integer", "unit $x.sv:10", "'missing'"),
            ("$stop", "#5 $stop", "unit $x.sv:15", "delay"),
            ("  integer", 'if (OFFSET < 0) $error("too low"); integer', "unit $x.sv:10", "too low"),
            ("  integer", 'if (OFFSET < 0) $fatal(1, "too low"); integer', "unit $x.sv:10", "too low"),
            ("  integer", "assign made = 1; integer", "unit $x.sv:4", "'made' has two drivers"),
            ("top: unit", "top: unti", "echo.yaml:5", "'unti'"),
            ("{OFFSET", "{OFSET", "echo.yaml:5", "OFSET"),
        ):
            with self.subTest(new):
                self.assert_error(self.unit(0, KEYS.replace(old, new), UNIT.replace(old, new)), place, cause)

    def test_the_batch_goes_on(self) -> None:
        self.write("bad.v", "module")
        bad = [self.echo("verilog: bad.v, top: unit", name="syntax.yaml"),
               self.unit(keys=KEYS + ", clock: c", name="pin.yaml"), self.unit(2, name="finish.yaml")]
        self.assert_batch_goes_on(bad, EXAMPLES / "airbag-verilog.yaml")


@needs_verilator
class Board(ModuleChecks, RigTest):
    kind, file, text = "verilog", "board.V", BOARD

    def board(self, *arguments, **keys):
        return super().board(*arguments, **keys, parameters={"bit": 1})

    def test_outputs_that_float_in_part(self) -> None:
        def with_output(pin: str, variable: str) -> dict[str, Any]:
            board: dict[str, Any] = self.board()
            board["ports"].append({"pin": pin, "direction": "out", "variable": variable})
            return board

        self.assert_refused(with_output("late", "word"), "in cycle 40: pin 'late' floats, since it is `z`")
        for pin in ("half", "byte"):
            self.assert_refused(with_output(pin, "other"), f"pin '{pin}' floats, since the module does not")
        done = self.run_boards(with_output("pulled", "other"))
        self.assertEqual(waveform(done, "pulled"), [(0, 1), (500, 0), (600, 1)])

    def test_a_z_that_verilator_would_get_wrong(self) -> None:
        for statement in ("always @* begin r = 1'bz; if (enable) r = level; end",
                          "always @* case (enable) 1: r = level; default: r = Z; endcase",
                          "always @(posedge level) r <= enable == 0 ? 1'bZ : 1'b0;"):
            with self.subTest(statement):
                self.text = BOARD.replace("assign pin = enable ? level : 1'bz;",
                                          f"localparam Z = 'hz; reg r; assign pin = r;\n{statement}")
                done = self.run_boards(self.board())
                self.assertEqual(done.status, 2)
                self.assertRegex(done.errors, r"board.V:22:\d+: error: Verilator cannot simulate a `z`")


@needs_verilator
class Languages(EchoTest):
    def mixed(self, more: str = "", files: str = "unit.sv, source.v") -> Path:
        self.write("unit.sv", FORGETFUL)
        self.write("source.v", BYTE_SOURCE)
        return self.echo(f"verilog: [{files}], top: unit, reset_low: rst_n{more}")

    def test_each_file_has_its_own_language(self) -> None:
        self.assertEqual(self.command(self.mixed()).returncode, 0)
        # The files the other way round end in the check of the pins, which saves a build.
        self.assert_error(self.mixed(", clock: c", "source.v, unit.sv"), "echo.yaml:5", "no pin 'c'")

    @unittest.skipUnless(shutil.which("iverilog"), "Icarus is not installed")
    def test_so_it_has_in_a_cosimulation(self) -> None:
        scenario = self.mixed()
        self.write("unit.sv", FORGETFUL.replace("armed;", "armed = 0;").replace("= shown", "= state"))
        for simulator in ("icarus", "verilator") if os.environ.get("TAEMU_THOROUGH") else ("icarus",):
            # Verilator cannot build a bench in a folder with a space.
            with self.subTest(simulator), mock.patch.dict(os.environ, TMPDIR="/tmp"):
                done = self.command("cosim", scenario, "--with", simulator)
                self.assertEqual(done.returncode, 0, done.stdout + done.stderr)

    def test_systemverilog_in_a_v_file(self) -> None:
        self.write("unit.v", FORGETFUL)
        self.assert_error(self.mixed(files="unit.v, source.v"), "unit.v:4", "rename it to end in .sv")
        self.write("unit.v", "module unit(input clk);\nassign = 1;\nendmodule\n")
        self.assertNotIn("rename", self.command(self.mixed(files="unit.v")).stderr)

    def test_random_initial_values_find_a_missing_reset(self) -> None:
        scenario = self.mixed(", initial: random")
        runs = [run(scenario, self.folder / "out", "--seed", seed) for seed in (*range(1, 13), 1)]
        self.assertEqual({done.status for done in runs}, {0, 2})
        self.assertEqual(runs[0].status, runs[-1].status)
        for done in runs:
            if done.status == 0:
                self.assertEqual(done.report["final"]["variables"]["made"], 5)
            else:
                self.assertRegex(done.errors, "unit.sv:13:.*in cycle 0: .*armed at the start")
        self.assertNotEqual(self.command(scenario, "--runs", 12).returncode, 0)


class Tools(EchoTest):
    def test_a_missing_verilator_names_its_package(self) -> None:
        with mock.patch.dict(os.environ, PATH=str(self.folder)):
            done = self.command(EXAMPLES / "airbag-verilog.yaml")
        self.assertEqual(done.returncode, 3)
        self.assertRegex(done.stdout + done.stderr, "Debian package verilator")
