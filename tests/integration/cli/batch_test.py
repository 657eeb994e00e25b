"""Which files of the folder for the output are part of a batch."""
import json
from pathlib import Path

from program import ProgramTest, call

COUNTER = """int[0,9] n;
process P() { clock x; state a { x <= 3 }; init a;
  trans a -> a { guard x >= 2 && n < 9; assign n++, x = 0; }, a -> a { guard x >= 2; assign n = 0, x = 0; }; }
system P;
"""


class Output(ProgramTest):
    def setUp(self):
        super().setUp()
        self.write("m.xta", COUNTER)
        self.scenario = self.write("s.yaml", "model: m.xta\nqueries: ['A[] n < 2']\nrun: {policy: random}")

    def batch(self, *arguments):
        """Gives the names of the files in the batch, and the notes about those that are not."""
        done = call(*arguments, "--json", "-")
        names = [Path(one["file"]).name for one in json.loads(done.stdout)["scenarios"]]
        return sorted(names), [line for line in done.stderr.splitlines() if "leaves out" in line]

    def campaign(self, out):
        self.assertEqual(call(self.scenario, "--runs", 2, "--out", out).returncode, 1)
        test, = out.glob("*.yaml")
        return test

    def test_the_users_scenarios_there_are_run(self):
        self.write("s.yaml", "model: m.xta\nqueries: ['A[] n < 10']")
        for name in ("scenarios", "taemu-out"):
            (self.folder / name).mkdir()
            own = self.write(f"{name}/own-seed1.yaml", "model: ../m.xta\nqueries: ['A[] n < 2']")
            self.assertEqual(call(self.folder, "--out", own.parent).returncode, 1)
            own.unlink()
            self.assertEqual(call(self.folder, "--out", own.parent).returncode, 0)

    def test_the_test_of_a_campaign_is_left_out_with_a_note(self):
        for name, later in (("out", "out"), ("taemu-out/deep", "other")):
            test = self.campaign(self.folder / name)
            names, (note,) = self.batch(self.folder, "--out", self.folder / later)
            self.assertEqual(names, ["s.yaml"])
            self.assertIn(str(test), note)
            test.unlink()

    def test_it_is_run_if_its_folder_is_named(self):
        out = self.folder / "taemu-out"
        test = self.campaign(out / "deep")
        for named in (out, out / "deep", test):
            self.assertEqual(self.batch(named, "--out", out), ([test.name], []))
        self.assertEqual(self.batch(self.folder, out, "--out", out), ([test.name, "s.yaml"], []))

    def test_it_is_run_once_it_is_edited_or_renamed(self):
        out = self.folder / "out"
        test = self.campaign(out)
        (out / "kept.yaml").write_text(test.read_text())
        test.write_text("# mine\n" + test.read_text())
        self.assertEqual(self.batch(self.folder, "--out", out), (["kept.yaml", test.name, "s.yaml"], []))

    def test_the_tests_that_were_asked_for_are_run(self):
        self.write("s.yaml", "model: m.xta\nqueries: ['A[] n < 9']")
        for out in (self.folder / "scenarios", self.folder):
            for command in ("generate", "shrink"):
                self.assertEqual(call(command, self.scenario, "--out", out).returncode, 0)
            files = sorted(file.name for file in self.folder.rglob("*.yaml"))
            self.assertLessEqual({"s-1.yaml", "s-shrunk.yaml"}, set(files))
            self.assertEqual(self.batch(self.folder, "--out", out), (files, []))

    def test_a_written_test_does_not_hide_the_models_from_lint(self):
        self.scenario.unlink()
        self.assertEqual(call("generate", self.folder / "m.xta", "--out", self.folder / "out").returncode, 0)
        self.write("broken.xta", "system Nobody;")
        self.assertEqual(call("lint", self.folder).returncode, 2)
