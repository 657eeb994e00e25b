"""A campaign on two cores, against the same on one."""
from emulator import NATIVE, Emulator, Run, Workload
from table import Table, at_least, figure, seconds, times
from timing import REPEATS, Broken, long_enough

WORKLOAD = Workload("fischer.xta", 200, 100)
RUNS = 1000
SECONDS = 3
MIN_SPEEDUP = 1.7


def measure(taemu: Emulator) -> list[Table]:
    def run(ticks: int, jobs: int) -> Run:
        return taemu.run(WORKLOAD.lasting(ticks), *NATIVE, "--policy", "random", "--runs", str(RUNS),
                         "--jobs", str(jobs))

    ticks = long_enough(lambda ticks: run(ticks, 1), WORKLOAD.ticks, SECONDS)
    # In turns, so that other work on the machine hits both alike.
    pairs = [(run(ticks, 1), run(ticks, 2)) for _ in range(REPEATS)]
    if any(one.report != two.report for one, two in pairs):
        raise Broken("the report depends on --jobs")
    one, two = (min(each.elapsed for each in runs) for runs in zip(*pairs))

    table = Table("`--jobs`", "Runs", "Ticks a run", "Time", "Against one job", "Target")
    table.add("1", figure(RUNS), figure(ticks), seconds(one))
    table.add("2", figure(RUNS), figure(ticks), seconds(two), times(one / two),
              at_least(MIN_SPEEDUP, one / two))
    return [table]
