"""`taemu board --simulate` gives what the emulator gives."""
import os
import shutil
import unittest
from pathlib import Path

from boards import BOARDS, DEVICES, BoardTest, needs_tools, port
from program import call

needs_lua = unittest.skipUnless(Path(os.environ["TAEMU"]).with_name("taemu-lua").exists(),
                                "taemu-lua was not built; it needs liblua5.4-dev")
# The specification picks `ack` or `nak` unseen. Each answer must come with the byte of its request.
HIDDEN = """int[0,255] d; int[-4,3] q; broadcast chan req, ack, nak;
process Dut() { clock x; state idle, think { x <= 2 }, yes { x <= 10 }, no { x <= 10 }; init idle;
  trans idle -> think { sync req?; assign x = 0; }, think -> yes { }, think -> no { },
    yes -> idle { guard q == (d & 7) - 4; sync ack!; }, no -> idle { guard x >= 5; sync nak!; }; }
process Env() { clock y; state a { y <= 30 }, b; init a;
  trans a -> b { select v: int[0,255]; guard y >= 15; sync req!; assign y = 0, d = v; },
    b -> a { sync ack?; assign y = 0; }, b -> a { sync nak?; assign y = 0; }; }
system Dut, Env;
"""
ANSWERS = """on("req", function()
  set("q", (get("d") & 7) - 4)
  local pin = math.random(2) == 1 and "ack" or "nak"
  after(math.random(%d, 120), function() emit(pin) end) end)"""
# Dut holds the clock line after the environment has pulled it, and tells Echo, which answers.
STRETCH = """bool scl = true, other = true; broadcast chan held, done;
process Dut() { clock x; state high { scl }, low { x <= 3 }, told { x <= 12 && !scl }; init high;
  trans high -> low { guard !scl; assign x = 0; }, low -> told { sync held!; },
    told -> high { guard scl && x >= 8; }; }
process Echo() { clock x; state idle, busy { x <= 2 }; init idle;
  trans idle -> busy { sync held?; assign x = 0; }, busy -> idle { sync done!; }; }
process Env() { clock y; state up { y <= 30 }, down { y <= 5 }; init up;
  trans up -> down { guard y >= 20; assign other = false, y = 0; },
    down -> up { guard y >= 4; assign other = true; }; }
system Dut, Echo, Env;
"""
HOLDS = """on("scl", function(level) if level == 0 then
  set("scl", 0) after(12, function() emit("held") end) after(%d, function() release("scl") end) end end)"""


@needs_tools
class SimulatedTest(BoardTest):
    def assert_as_emulated(self, status, file, board, *options):
        """All of the report is the same, and so is the waveform."""
        shutil.rmtree(self.folder / "out", ignore_errors=True)
        emulated = self.report(status, file, *options)
        waveforms = {vcd: vcd.read_text() for vcd in (self.folder / "out").glob("*.vcd")}
        for vcd in waveforms:
            vcd.unlink()
        simulated = self.report(status, "board", file, "--simulate", "--board", board, *options)
        self.assertIn("no physical board", simulated["notes"].pop())
        for key in emulated.keys() - {"warnings", "campaign"}:
            self.assertEqual(simulated[key], emulated[key], key)
        for vcd, text in waveforms.items():
            self.assertTrue(vcd.read_text() == text, vcd)
        return simulated


class Airbag(SimulatedTest):
    def test_it_passes_at_20_us_and_fails_at_21_in_the_same_cycle(self):
        for board in BOARDS:
            with self.subTest(board):
                report = self.assert_as_emulated(0, self.airbag(20), board)
                self.assertIn("a time unit lasts 995.025 ns", report["warnings"][0])
                (fault,) = self.assert_as_emulated(1, self.airbag(21), board)["faults"]
                self.assertEqual((fault["kind"], fault["cycle"]), ("conformance", 1504))

    def test_a_run_that_outlasts_the_stamp_of_a_word(self):
        for ticks in (1310, 1311, 2700):
            self.assert_as_emulated(0, self.airbag(), "icestick", "--ticks", ticks)

    def device(self, output):
        self.write("dut.v",
                   f"""module controller #(parameter DELAY_US = 0) (input clk, rst, impact, output deploy);
            reg [15:0] n; always @(posedge clk) n <= rst ? 0 : n + 1; {output} endmodule""")
        return self.airbag(device={"verilog": "dut.v"})

    def test_a_record_that_overflows_is_an_error(self):
        self.assert_error(3, r"overflowed in cycle 10\d\d of the run with seed 1",
                          "board", self.device("assign deploy = n[0];"), "--simulate", "--board", "icestick")

    def test_a_device_that_breaks_is_named(self):
        file = self.device("assign deploy = 0; always @(posedge clk) if (n == 99) $stop;")
        self.assert_error(2, r"dut.v:2.*the device of Controller failed in cycle 99",
                          "board", file, "--simulate", "--board", "icestick")

    def test_the_page_and_junit(self):
        page, junit = self.folder / "page.html", self.folder / "junit.xml"
        done = call("board", self.airbag(21), "--simulate", "--board", "icestick", "--no-trace", "--html",
                    page,
                    "--junit", junit)
        for text in (done.stdout, page.read_text(), junit.read_text()):
            self.assertIn("deploy came after 21.00", text)


@needs_lua
class Uart(SimulatedTest):
    def test_random_frames(self):
        right = DEVICES / "board/uart-board.yaml"
        text = right.read_text().replace("../protocols", str(DEVICES / "protocols"))
        slow = self.write("slow.yaml", text.replace("    ports:", "    parameters: {BAUD: 9350}\n    ports:"))
        for board in BOARDS:
            with self.subTest(board):
                report = self.assert_as_emulated(0, right, board)
                self.assertGreater(report["ports"][0]["events"], 20)
                (fault,) = self.assert_as_emulated(1, slow, board, "--ticks", 4000)["faults"]
                self.assertIn("tBIT_max", fault["message"])


@needs_lua
class HiddenChoice(SimulatedTest):
    def scenario(self, script, **keys):
        ports = [port("req", "in"), port("d", "in", "variable"), port("q", "out", "variable"),
                 port("ack", "out"),
                 port("nak", "out", sync=5, pulse=2)]
        return self.with_lua(HIDDEN, script, ports, run={"ticks": 600, "policy": "random"}, **keys)

    def test_five_seeds_give_the_emulators_pin_traces(self):
        file = self.scenario(ANSWERS % 60)
        self.assertEqual(call("export", file, "--to", "verilog", "--out", self.folder).returncode, 2)
        traces = set()
        for seed in (1, 2, 3, 2 ** 40, 2 ** 64 - 1):
            self.assert_as_emulated(0, file, "icestick", "--seed", seed)
            traces.add((self.folder / "out/s.vcd").read_text())
        self.assertEqual(len(traces), 5)

    def test_wrong_devices_fail(self):
        for script in (ANSWERS % 30, ANSWERS.replace("& 7", "& 3") % 60, ""):
            report = self.assert_as_emulated(1, self.scenario(script), "icestick")
            self.assertEqual(report["faults"][0]["kind"], "conformance")

    def test_a_latency(self):
        self.assert_as_emulated(0,
                                self.scenario(ANSWERS.replace("120", "130") % 60, device={"latency": "1 us"}),
                                "icestick")

    def test_a_campaign(self):
        self.assertEqual(self.assert_as_emulated(0, self.scenario(ANSWERS % 60), "icestick", "--runs",
                                                 5)["runs"], 5)
        done = call("board", self.scenario(ANSWERS % 55), "--simulate", "--board", "icestick", "--runs", 5,
                    "--out", self.folder)
        self.assertRegex(done.stdout, r"taemu board .* --simulate --board icestick --runs 1 --seed \d")
        self.assertEqual((done.returncode, list(self.folder.glob("s-seed*.yaml"))), (1, []))


@needs_lua
class Lines(SimulatedTest):
    def scenario(self, script):
        self.write("echo.lua", 'on("held", function() emit("done") end)')
        echo = {"process": "Echo", "lua": "echo.lua", "ports": [port("held", "in"), port("done", "out")]}
        return self.with_lua(STRETCH, script,
                             [port("scl", "inout", "variable", drive="other"), port("held", "out")],
                             others=[echo], run={"ticks": 300, "policy": "random"})

    def test_a_line_and_a_wired_device(self):
        for status, script in ((0, HOLDS % 100), (1, HOLDS % 90), (1, HOLDS % 150), (1, "")):
            with self.subTest(script):
                file = self.scenario(script)
                emulated = self.report(status, file)
                simulated = self.report(status, "board", file, "--simulate", "--board", "icebreaker")
                for key in ("faults", "margins"):
                    self.assertEqual(simulated[key], emulated[key], key)

    def test_a_fight_that_the_board_cannot_see_is_an_error(self):
        self.assert_error(2, "two drivers fight in cycle", "board", self.scenario('set("scl", 1)'),
                          "--simulate", "--board", "icebreaker")
