"""Somebody else's model runs unchanged. It is not ours to ship, so these tests skip where it is absent."""
import unittest

from program import ROOT, ProgramTest, call, run

GEAR = ROOT.parent / "shared/corpus/models/LovelyBuggies+Uppaal_GearControlSystem/src/project.xml"


@unittest.skipUnless(GEAR.exists(), f"there is no {GEAR}")
class GearController(ProgramTest):
    def test_a_long_run_raises_no_fault(self) -> None:
        for policy in ("eager", "random"):
            with self.subTest(policy):
                options = ("--ticks", 100_000, "--divider", "auto", "--policy", policy, "--no-trace")
                report = run(GEAR, self.folder, *options).report
                self.assertEqual((report["ticks"], report["faults"]), (100_000, []))
                self.assertGreater(report["transitions"], 0)

    def test_eager_makes_the_known_transitions(self) -> None:
        report = run(GEAR, self.folder, "--ticks", 3000, "--divider", 300, "--no-trace").report
        self.assertEqual((report["transitions"], report["min_divider"], report["faults"]), (122, 21, []))

    def test_lazy_is_vacuous(self) -> None:
        options = ("--ticks", 3000, "--divider", 300, "--policy", "lazy", "--no-trace")
        result = run(GEAR, self.folder, *options)
        self.assertEqual((result.status, result.report["transitions"], result.report["faults"]), (1, 0, []))
        self.assertIn("vacuous", call(GEAR, *options, "--out", self.folder).stdout)
