"""`taemu bitstream`, and `taemu export --to top`."""
import json
import subprocess

from boards import CLOCK, DEVICES, BoardTest, needs_tools, port
from program import call, complaints

BOARD = """device: hx1k
package: vq100
clock: {pin: 15, frequency: 25 MHz}
uart: {in: 73, out: 74}
leds: {passed: 56, failed: 57}
header: {A: 1, B: 2, C: 3, D: 4}
"""
WIDE = """int[0,%d] d; broadcast chan req, ack;
process Dut() { state a; init a; trans a -> a { sync ack!; }; }
process Env() { clock y; state a; init a; trans a -> a { guard y >= 20; sync req!; assign y = 0, d++; }; }
system Dut, Env;"""
BENCH = """module bench;
  reg clk = 0;
  always #10 clk = !clk;
  wire impact, deploy, reset, clock, running, passed, failed, uart;
  reg has_run = 0, has_sent = 0;
  top top(.oscillator(clk), .uart_in(1'b1), .uart_out(uart), .led_running(running), .led_passed(passed),
          .led_failed(failed), .pin_Controller_impact(impact), .pin_Controller_deploy(deploy),
          .device_reset(reset), .device_clock(clock));
  controller #(.DELAY_US(%d)) dut(.clk(clk), .rst(reset), .impact(impact), .deploy(deploy));
  always @(posedge clk) {has_run, has_sent} <= {has_run || running, has_sent || !uart};
  initial #500000 $display("%%b", {has_run, has_sent, running, passed, failed});
  initial #500001 $finish;
endmodule"""


@needs_tools
class Files(BoardTest):
    def test_the_scenario_names_a_pin_and_taemu_the_others(self):
        file = self.airbag(device={"ports": [port("impact", "in"), port("deploy", "out", header="pmod1a.1")]})
        report = self.report(0, "bitstream", file, "--board", "iCEBreaker")
        self.assertEqual([(wire["header"], wire["package_pin"],
                           wire["port"]) for wire in report["bitstream"]["wiring"]],
                         [("PMOD1A.2", "2", "pin_Controller_impact"),
                          ("PMOD1A.1", "4", "pin_Controller_deploy"),
                          ("PMOD1A.3", "47", "device_reset"), ("PMOD1A.4", "45", "device_clock")])
        self.assertEqual(report["bitstream"]["frequency_hz"], 50_250_000)
        self.assertIn("[board-clock]", report["warnings"][0])
        self.assertNotIn("cannot show a pass", " ".join(report["notes"]))
        folder = self.folder / "out/s-icebreaker"
        self.assertIn("set_io pin_Controller_deploy 4\n", (folder / "top.pcf").read_text())
        self.assertRegex((folder / "wiring.txt").read_text(),
                         r"PMOD1A.1 +4 +pin_Controller_deploy +pin deploy of")

    def test_another_board_and_a_device_with_a_clock_of_its_own(self):
        file = self.with_lua(WIDE % 1, "", [port("req", "in"), port("ack", "out")],
                             clock={"frequency": "50 MHz", "time_unit": "1 us"})
        arguments = ("bitstream", file, "--board", self.write("mine.yaml", BOARD))
        report = self.report(0, *arguments)
        self.assertEqual((report["bitstream"]["frequency_hz"], report["divider"]), (25_000_000, 25))
        self.assertIn("A time unit keeps its length", report["warnings"][0])
        self.assertEqual(self.report(0, *arguments, "--allow", "board-clock")["warnings"], [])
        self.write("out/s-mine/tester.bin", "mine")
        self.assert_error(2, "tester.bin is not as taemu wrote it", *arguments)


class Refusals(BoardTest):
    def assert_refused(self, text, file, board="icestick"):
        self.assert_error(2, text, "bitstream", file, "--board", board)

    def test_header_pins(self):
        for first, second, text in (("J9.1", "J2.1", "has no header pin 'J9.1'"),
                                    ("J2.1", "j2.1", "used twice"),
                                    (["J2.1", "J2.2"], "J2.3",
                                     "names 2 pins, and pin impact of Controller has 1 bit")):
            ports = [port("impact", "in", header=first), port("deploy", "out", header=second)]
            self.assert_refused(r"s.yaml:1:\d+: error: .*" + text, self.airbag(device={"ports": ports}))
        file = self.with_lua(WIDE % 2 ** 23, "", [port("d", "in", "variable"), port("ack", "out")])
        self.assert_refused("needs 26 header pins, and the iCEstick has 24", file)

    def test_a_clock_that_the_board_cannot_make(self):
        self.assert_refused("cannot make 20 GHz", DEVICES / "protocols/uart.yaml")
        self.assert_refused("cannot make 14 MHz.*\n(.*\n)*.*such as 12 MHz",
                            self.airbag(clock={"frequency": "14 MHz", "time_unit": "1 us"}))

    def test_a_binary_input_needs_the_checker(self):
        model = (WIDE % 1).replace("broadcast chan req,", "chan req; broadcast chan").replace(
            "{ sync ack!; }", "{ sync ack!; }, a -> a { sync req?; }")
        file = self.with_lua(model, "", [port("req", "in"), port("ack", "out")], device={"latency": "1 us"})
        self.assert_refused("`latency`.*binary channel", file)

    def test_a_board_file(self):
        self.assert_refused("there is no board 'icebroker'", self.airbag(), "icebroker")
        for old, new, text in (("hx1k", "hx2k", ":1:9: error"), ("leds", "led", "did you mean 'leds'"),
                               ("D: 4", "D: 15", ":6:.*pin 15 is used twice"),
                               ("vq100", "'-x'", "letters and digits"),
                               ("uart: {in: 73, out: 74}", "", "needs .*'uart'")):
            self.assert_refused(text, self.airbag(), self.write("b.yaml", BOARD.replace(old, new)))


@needs_tools
class Failures(BoardTest):
    def model(self, declarations, update, frequency):
        self.write("m.xta", f"""{declarations}
            process Small() {{ clock x; state a; init a; trans a -> a {{ guard x >= 3; assign x = 0; }}; }}
            process Big() {{ clock x; state a, b; init a; trans a -> b {{ guard x >= 1; assign x = 0; }},
              b -> a {{ assign {update}; }}; }}
            system Small, Big;""")
        return self.write("s.yaml", json.dumps({"model": "m.xta", "clock": CLOCK | {"frequency": frequency},
                                                "queries": ["A[] n != 77"]}))

    def test_one_that_does_not_fit_names_its_costliest_edge(self):
        file = self.model("int32_t n = 3, m = 5;", "n = n * m + 1, m = m * m + n", "12 MHz")
        report = self.report(1, "bitstream", file, "--board", "icestick")
        self.assertRegex(report["message"],
                         r"does not fit the iCEstick.* the process Big .* the edge Big: b -> a \(m.xta:4")
        self.assertFalse((self.folder / "out/s-icestick").exists())

    def test_one_that_is_too_slow_has_its_path(self):
        file = self.model("int[0,255] n = 3, m = 5;", "n = (n * m + 1) % 256, m = (m * n + 3) % 256",
                          "48 MHz")
        report = self.report(1, "bitstream", file, "--board", "icebreaker")
        self.assertRegex(report["message"], "is below 48 MHz; the process Big .* the edge Big: b -> a")
        self.assertRegex(report["bitstream"]["critical_path"][-1]["meaning"], "variable [mn]|fault|of Big")
        self.assertEqual(report["bitstream"]["files"], [])

    def test_a_pin_that_the_package_lacks(self):
        board = self.write("b.yaml", BOARD.replace("failed: 57", "failed: 999"))
        self.assert_error(2, r"b.yaml:5:\d+: error: the package vq100 has no pin 999", "bitstream",
                          self.model("int n;", "n = 1", "25 MHz"), "--board", board)


@needs_tools
class Top(BoardTest):
    def leds(self, file, delay, device=DEVICES / "controller.v"):
        """Whether it ran and whether it sent, and then the three LEDs."""
        self.report(0, "export", file, "--to", "top")
        sources = [self.write("bench.v", BENCH % delay), device, *(self.folder / "out").glob("*.v")]
        subprocess.run(["iverilog", "-o", self.folder / "bench", *sources], check=True)
        return subprocess.run(["vvp", "-n", self.folder / "bench"], capture_output=True,
                              text=True).stdout.split()[0]

    def test_with_no_host_the_leds_show_the_verdict(self):
        passed, failed, neither = "10010", "10001", "10000"
        self.assertEqual([self.leds(self.airbag(), delay) for delay in (20, 21)], [passed, failed])
        for query, leds in (("A[] not Property2.failed", failed), ("E<> Property1.failed", failed),
                            ({"formula": "A[] not Property2.failed", "expect": "violated"}, passed)):
            self.assertEqual(self.leds(self.airbag(queries=[query]), 17), leds, query)
        for trigger, leds in (("impact!", passed), ("Property1.failed", failed)):
            deadline = {"trigger": trigger, "response": "deploy!", "within": 500}
            self.assertEqual(self.leds(self.airbag(queries=[deadline]), 17), leds, trigger)
        # The run ends before the specification's bound.
        self.assertEqual(self.leds(self.airbag(queries=[], run={"ticks": 20}), 1000), failed)
        self.assertEqual(self.leds(self.airbag(device={"latency": "1 us"}), 17), neither)

    def test_a_level_that_is_there_from_the_start_is_no_sign_of_life(self):
        model = """bool deploy; broadcast chan impact;
            process Controller() { state a; init a; trans a -> a { sync impact?; }; }
            process Env() { clock y; state a, b; init a; trans a -> b { guard y >= 5; sync impact!; }; }
            system Controller, Env;"""
        ports = [port("impact", "in"), port("deploy", "inout", "variable")]
        file = self.airbag(model=str(self.write("m.xta", model)), queries=[], device={"ports": ports})
        for level, leds in (("1", "10001"), ("0", "10001"), ("$time > 290000", "10010")):
            stuck = self.write("stuck.v", f"""module controller #(parameter DELAY_US = 0)
                (input clk, rst, impact, output reg deploy);
                always @(posedge clk) deploy <= {level}; endmodule""")
            self.assertEqual(self.leds(file, 0, stuck), leds, level)

    def test_it_has_a_template_and_no_slip_that_a_linter_finds(self):
        self.report(0, "export", DEVICES / "board/uart-board.yaml", "--to", "top")
        self.assertIn("PACKAGE_PIN PIN IOSTANDARD LVCMOS33} [get_ports {pin_Tx_rx}]",
                      (self.folder / "out/top.xdc").read_text())
        done = subprocess.run(["verilator", "--lint-only", "--top-module", "top", "top.v", "tester.v"],
                              cwd=self.folder / "out", capture_output=True, text=True)
        self.assertEqual((done.returncode, complaints(done)), (0, []))
        self.assertEqual(call("export", DEVICES / "protocols/uart.yaml", "--to", "top").returncode, 2)
