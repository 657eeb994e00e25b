"""The random policy reaches what the fixed policies cannot."""
from program import ROOT, ProgramTest, Run, run


class Seeds(ProgramTest):
    def runs_of(self, case: str, ticks: int) -> list[Run]:
        options = ("--ticks", ticks, "--policy", "random", "--no-trace", "--seed")
        runs = [run(ROOT / "tests/cases" / case, self.folder, *options, seed) for seed in range(1, 201)]
        self.assertEqual([result.report["faults"] for result in runs], [[]] * 200)
        return runs

    def test_every_edge_is_taken(self) -> None:
        ends = {result.report["final"]["locations"]["P"] for result in self.runs_of("edge-order.xta", 20)}
        self.assertLessEqual({"other", "one", "two"}, ends)

    def test_both_ends_of_a_window_are_hit(self) -> None:
        ticks = {result.steps[0]["tick"] for result in self.runs_of("lazy.xta", 30)}
        self.assertEqual((min(ticks), max(ticks)), (12, 17))

    def test_an_open_window_is_sometimes_let_pass(self) -> None:
        runs = self.runs_of("rocket.xta", 20)
        ends = {result.report["final"]["locations"]["RocketPlane"] for result in runs}
        self.assertEqual(ends, {"Waiting", "Fly"})
