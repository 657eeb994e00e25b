"""Follows docs/tutorial.md. A YAML block is saved under the name in its first line, a shell block is run, and
each line of a plain block must have been printed by the shell block before it."""
import os
import re
import shutil
import subprocess
import unittest
from pathlib import Path

from program import ROOT, ProgramTest

MISSING = [tool for tool in ("verilator", "iverilog", "yosys", "nextpnr-ice40", "icepack")
           if not shutil.which(tool)]


@unittest.skipIf(MISSING, f"needs {MISSING}")
class Tutorial(ProgramTest):
    def shell(self, line: str) -> str:
        path = os.pathsep.join([str(self.folder), str(Path(os.environ["TAEMU"]).parent), os.environ["PATH"]])
        done = subprocess.run(["bash", "-c", line], cwd=self.folder, capture_output=True, encoding="utf-8",
                              env=os.environ | {"PATH": path, "EXAMPLES": str(ROOT / "scenarios")})
        status = int(line.partition("# exits with ")[2] or 0)
        self.assertEqual(done.returncode, status, f"{line}\n{done.stdout}{done.stderr}")
        return done.stdout

    def test_each_step_does_what_the_page_says(self) -> None:
        # The real one would wait for its window to be closed.
        self.write("gtkwave", '#!/bin/sh\ntest -s "$1"\n').chmod(0o755)
        page = (ROOT / "docs/tutorial.md").read_text(encoding="utf-8")
        printed = ""
        for language, text in re.findall(r"^```(\w*)\n(.*?)^```", page, re.M | re.S):
            lines = text.splitlines()
            if language == "yaml":
                self.write(lines[0].removeprefix("# "), text)
            elif language == "sh":
                printed = "".join(map(self.shell, lines))
            else:
                self.assertEqual([line for line in lines if line not in printed], [], printed)
        self.assertIn("pin_Controller_deploy", (self.folder / "rtl/tester.v").read_text())
        self.assertTrue((self.folder / "taemu-out/bench-synth/nextpnr.json").is_file())
        self.assertTrue((self.folder / "taemu-out/bench-icestick/tester.bin").is_file())
