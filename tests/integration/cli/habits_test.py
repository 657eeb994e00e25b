"""What users expect of any command-line tool."""
import os
import pty
import re
import shlex
import shutil
import subprocess
import unittest

from cli_test import BUSY, CommandTest, xml_model
from program import ROOT

COMMANDS = ["run", "init", "view", "lint", "verify", "generate", "shrink", "mutate", "export", "cosim",
            "synth", "bitstream", "board", "merge"]


class Quiet(CommandTest):
    def test_what_passes_prints_nothing(self) -> None:
        self.scenario("queries: [E<> P.b]")
        for line in "s.yaml", "s.yaml m.xta", "verify s.yaml", "export s.yaml --to vhdl":
            done = self.taemu(line + " -q --json r.json", 0)
            self.assertEqual(done.stdout + done.stderr, "", line)
            (self.folder / "r.json").unlink()

    def test_warnings_are_still_told(self) -> None:
        self.write("w.xta", "int[1,2] n; process P() { state a, b; init a; trans a -> b { }; } system P;")
        self.write("w.q", "E<> P.b\n")
        for command in "run", "lint", "verify", "export --to vhdl", "init":
            self.assertIn("w.xta:1:", self.taemu(f"{command} w.xta -q", 0).stdout, command)

    def test_failures_and_errors_are_still_told(self) -> None:
        self.scenario("queries: ['A[] P.a']")
        self.write("bad.yaml", "modle: x")
        done = self.taemu("m.xta s.yaml bad.yaml --quiet", 2)
        self.assertIn("FAILED s:", done.stdout)
        self.assertNotIn("PASSED", done.stdout)
        self.assertIn("bad.yaml:1:1: error", done.stderr)


class ProgressLine(CommandTest):
    """The work is endless, so each test waits for the line and not for a time."""

    def screen(self, line: str, wanted: str) -> str:
        reader, terminal = pty.openpty()
        command = [os.environ["TAEMU"], *line.split(), "--time-limit", "120"]
        shown = b""
        with open(reader, "rb", buffering=0) as screen, subprocess.Popen(
                command, cwd=self.folder, stdout=terminal, stderr=terminal,
                env=os.environ | {"TERM": "xterm", "NO_COLOR": "1"}) as process:
            os.close(terminal)
            try:
                while not re.search(wanted.encode(), shown):
                    shown += screen.read(4096)
                process.terminate()
                while part := screen.read(4096):
                    shown += part
            except OSError:
                pass  # how Linux tells that the terminal was closed
        self.assertRegex(shown.decode(), wanted)
        return shown.decode()

    def test_a_run_counts_its_ticks_and_erases_the_line(self) -> None:
        self.write("busy.xta", BUSY)
        for engine in "systemc", "native":
            shown = self.screen(f"busy.xta --ticks 1e12 --engine {engine} --compile never",
                                r"busy: running \[ +\] [1-9]\d* of 1000000000000 ticks, \d+ \w+ left")
            self.assertRegex(shown.rsplit("\r\x1b[K", 1)[1], r"^busy\r\n  model [^\x1b]*FAILED busy")

    def test_a_search_counts_its_states(self) -> None:
        self.write("wide.xta", """int[0,2000000000] n;
            process P() { state a; init a; trans a -> a { guard n < 2000000000; assign n++; }; }
            system P; query { A[] n != 1999999999 }""")
        self.screen("verify wide.xta", r"wide: verifying, [1-9]\d* states, \d+ s")

    def test_a_log_gets_none(self) -> None:
        self.write("busy.xta", BUSY)
        self.assertEqual(self.taemu("busy.xta --ticks 1e12 --time-limit 1", 1).stderr, "")


class Help(CommandTest):
    def options(self, command: str) -> list[str]:
        return re.findall(r"^  (--[a-z-]+)", self.taemu(f"{command} --help", 0).stdout, re.M)

    def test_every_command_has_examples_that_it_accepts(self) -> None:
        for command in COMMANDS:
            examples = self.taemu(f"{command} --help", 0).stdout.partition("\nExamples:\n")[2]
            lines = re.findall(r"^  taemu (.*)", examples, re.M)
            self.assertGreater(len(lines), 1, command)
            for line in lines:
                self.taemu(line + " --version", 0)

    def test_the_manual_has_every_command_and_option(self) -> None:
        docs = (ROOT / "docs/commands.md").read_text(encoding="utf-8")
        for command in COMMANDS:
            self.assertRegex(docs, rf"taemu \[?{command}")
            self.assertEqual([option for option in self.options(command) if f"| `{option}" not in docs], [])

    @unittest.skipUnless(shutil.which("groff"), "needs groff")
    def test_the_man_page_is_clean_and_whole(self) -> None:
        page = subprocess.run(["groff", "-man", "-ww", "-Tascii", "-P-cbou"], capture_output=True, text=True,
                              input=self.taemu("--man-page", 0).stdout, check=True)
        self.assertEqual(page.stderr, "")
        parts = re.split(r"^   taemu (\w+)$", page.stdout, flags=re.M)
        sections = dict(zip(parts[1::2], parts[2::2]))
        self.assertEqual(sorted(sections), sorted(COMMANDS))
        for command, text in sections.items():
            self.assertEqual([option for option in self.options(command) if option not in text], [])


class Completion(CommandTest):
    def offers(self, *words: str) -> list[str]:
        self.write("taemu.bash", self.taemu("--bash-completion", 0).stdout)
        typed = ["taemu", *words]
        script = (f"load() {{ source taemu.bash; }}; load; COMP_WORDS=({shlex.join(typed)}); "
                  f"COMP_CWORD={len(words)}; _taemu taemu {shlex.join([typed[-1], typed[-2]])}; "
                  'printf "%s\\n" "${COMPREPLY[@]}"')
        out = subprocess.check_output(["bash", "-c", script], cwd=self.folder, text=True)
        return sorted(filter(None, out.splitlines()))

    def test_commands_options_and_values(self) -> None:
        self.assertEqual(self.offers("v"), ["verify", "view"])
        self.assertEqual(self.offers("m.xta", "--ti"), ["--ticks", "--time-limit", "--timers"])
        self.assertEqual(self.offers("init", "--f"), ["--force"])
        self.assertEqual(self.offers("export", "m.xta", "--to", "v"), ["verilog", "vhdl"])
        self.assertEqual(self.offers("--policy", "P", "=", "l"), ["lazy"])
        self.assertEqual(self.offers("--ticks", ""), [])

    def test_only_files_of_the_right_kind(self) -> None:
        for name in "my run.yaml", "m.q", "m.json":
            self.write(name, "")
        (self.folder / "more").mkdir()
        self.assertEqual(self.offers("run", "m"), ["m.xta", "more", "my run.yaml"])
        self.assertEqual(self.offers("run", "my\\ "), ["my run.yaml"])
        self.assertEqual(self.offers("init", "m"), ["m.xta", "more"])
        self.assertEqual(self.offers("merge", "m"), ["m.json", "more"])
        self.assertEqual(self.offers("--queries", "m"), ["m.q", "more"])


class Destinations(CommandTest):
    def test_a_report_never_replaces_an_input(self) -> None:
        inputs = {"m.xml": xml_model(("E<> P.b", None)), "rows.csv": "1,go", "log.txt": "old"}
        inputs["other.xml"] = inputs["m.xml"]
        for name, text in inputs.items():
            self.write(name, text)
        self.scenario("uppaal: {log: log.txt}\nstimuli: [{csv: rows.csv}]", "m.xml")
        for name, text in inputs.items():
            self.assertIn("would overwrite the input", self.taemu(f"s.yaml --junit {name}", 2).stderr)
            self.assertEqual((self.folder / name).read_text(), text)

    def test_nor_a_file_of_the_same_command(self) -> None:
        for line in "m.xta --html taemu-out/m.vcd", "export m.xta --to verilog --out . --json registers.json":
            self.assertIn("taemu's own files", self.taemu(line, 2).stderr)

    def test_nor_a_model_in_utf16(self) -> None:
        (self.folder / "u.xml").write_text(xml_model(), encoding="utf-16")
        self.assertIn("would overwrite the input", self.taemu("m.xta --junit u.xml", 2).stderr)

    def test_an_export_never_replaces_a_device(self) -> None:
        self.write("tester.v", "mine")
        self.scenario("devices: [{process: Q, verilog: tester.v, top: t,"
                      " ports: [{pin: go, direction: in, channel: go}]}]")
        self.assertIn("would overwrite", self.taemu("export s.yaml --to verilog --out .", 2).stderr)
        self.assertEqual((self.folder / "tester.v").read_text(), "mine")

    def test_it_replaces_an_older_report(self) -> None:
        self.write("m.xml", xml_model(("E<> P.b", None)))
        for _ in range(2):
            self.taemu("m.xml --junit r.xml --html r.html --json r.json", 0)
