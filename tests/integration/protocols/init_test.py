"""taemu init --protocol."""
import re
import shutil
import unittest

from library import JudgingTest, needs_plugin, table, values
from program import ROOT, call

EXAMPLES = ROOT / "scenarios/devices/protocols"
TRANSMITTER = """module sender(input clk, input rx, output tx);
  reg [9:0] frame = {1'b1, "U", 1'b0} << 1 | 1;
  reg [12:0] count = 0;
  assign tx = frame[0];
  always @(posedge clk) begin
    count <= count == 433 ? 0 : count + 1;
    if (count == 433) frame <= {frame[0], frame[9:1]};
  end
endmodule
"""


class Init(JudgingTest):
    def init(self, *arguments, status=0):
        done = call("init", *arguments, "--out", self.folder / "new folder")
        self.assertEqual(done.returncode, status, done.stderr)
        return done

    def written(self):
        return {file.name: file.read_text() for file in self.folder.glob("new folder/*.*")}

    @needs_plugin
    def test_it_writes_the_installed_examples_which_pass(self):
        for model in EXAMPLES.glob("*.xml"):
            self.init("--protocol", model.stem)
            done = self.judge(self.folder / "new folder" / f"{model.stem}.yaml", "--strict")
            unmeasured = [name for name, worst in table(self.assert_passes(done)).items() if worst is None]
            self.assertEqual(unmeasured, ["tSKEW"] if model.stem == "spi" else [])
            self.assertIn("no warnings", call("lint", model.with_suffix(".yaml")).stdout)
        self.assertEqual(self.written(), {file.name: file.read_text() for file in EXAMPLES.glob("*.*")})
        self.assertEqual(len(self.written()), 12)

    def test_the_scenario_for_a_recording_has_no_warnings(self):
        for model in EXAMPLES.glob("*.xml"):
            self.init("--protocol", model.stem, self.write("bench.vcd", ""))
            self.assertIn("no warnings", call("lint", self.folder / f"new folder/{model.stem}.yaml").stdout)

    def test_it_replaces_nothing_without_force(self):
        (self.folder / "new folder").mkdir()
        for name in ("spi.xml", "spi.lua", "spi.yaml"):
            mine = self.write(f"new folder/{name}", "mine")
            self.assertIn(f"{name} exists already", self.init("--protocol", "spi", status=2).stderr)
            self.assertEqual(self.written(), {name: "mine"})
            mine.unlink()
        self.write("new folder/spi.xml", "mine")
        self.init("--protocol", "spi", "--force")
        self.assertEqual(self.written()["spi.xml"], (EXAMPLES / "spi.xml").read_text())

    def test_the_name_of_a_file_gives_its_kind(self):
        for name, key in [("a: b.SV", "verilog"), ("a.vhdl", "vhdl"), ("a.ino", "avr"), ("a.lua", "lua"),
                          ("#1.csv", "capture")]:
            self.init("--protocol", "i2c", self.write(name, ""), "--force")
            self.assertEqual(sorted(self.written()), ["i2c.xml", "i2c.yaml"])
            files = re.findall(r"\n    (verilog|vhdl|avr|lua|capture): (.*)", self.written()["i2c.yaml"])
            self.assertEqual(files, [(key, f'"../{name}"')])

    @unittest.skipUnless(shutil.which("verilator"), "verilator is not installed")
    def test_a_module_runs_on_its_own_clock(self):
        self.init("--protocol", "uart", self.write("sender.v", TRANSMITTER))
        file = self.folder / "new folder/uart.yaml"
        file.write_text(re.sub(r".*name: echoes.*\n", "", file.read_text()))
        done = self.assert_passes(self.judge(file, "--constant", "BAUD=115200", "--ticks", 300_000))
        self.assertEqual((values(done)["Tx.data"], table(done)["tBIT_min"]), (list(b"UUU"), 8680))

    def test_bad_usage(self):
        device = self.write("d.lua", "")
        for arguments, message in [
                (["can"], "uart, spi, i2c or half-bridge"),
                (["uart", self.folder / "absent.v"], "is no file"),
                (["uart", self.write("notes.txt", "")], "must end in one of .v"),
                (["uart", device, device], "takes one"), (["uart", "--queries", "a.q"], "--queries has no")]:
            self.assertIn(message, self.init("--protocol", *arguments, status=2).stderr)
            self.assertEqual(self.written(), {})
