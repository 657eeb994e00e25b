"""What the SystemC engine gains by sleeping through idle time."""
from emulator import SYSTEMC, Emulator, Workload, require_same_end
from table import Table, at_least, figure, times
from timing import fastest

WORKLOAD = Workload("sparse.xta", 50, 100_000)
MIN_SPEEDUP = 100


def measure(taemu: Emulator) -> list[Table]:
    clocked = fastest(lambda: taemu.run(WORKLOAD, *SYSTEMC, "--every-cycle"))
    sleeping = fastest(lambda: taemu.run(WORKLOAD, *SYSTEMC))
    require_same_end("the runs with and without --every-cycle", clocked, sleeping)
    speedup = clocked.processor / sleeping.processor
    table = Table("Modules", "Cycles a second", "Against `--every-cycle`", "Target")
    table.add("Clocked, by `--every-cycle`", figure(WORKLOAD.cycles / clocked.processor))
    table.add("Asleep while idle", figure(WORKLOAD.cycles / sleeping.processor), times(speedup),
              at_least(MIN_SPEEDUP, speedup))
    return [table]
