"""Peak memory must not grow with the length of a run."""
import itertools

from emulator import NATIVE, SYSTEMC, Emulator, Workload
from table import Table, at_most, megabytes, times

WORKLOADS = [Workload("sparse.xta", 50, 1000), Workload("busy.xta", 51, 30)]
ENGINES = {"SystemC": SYSTEMC, "native": NATIVE}
MAX_GROWTH = 1.1


def measure(taemu: Emulator) -> list[Table]:
    table = Table("Workload", "Engine", "Trace", "Peak", "100 times longer", "Growth", "Target")
    for workload, engine, trace_format in itertools.product(WORKLOADS, ENGINES, (None, "vcd")):
        short, long = (taemu.run(each, *ENGINES[engine], trace_format=trace_format).peak_bytes
                       for each in (workload, workload.lasting(100 * workload.ticks)))
        table.add(workload.label, engine, "VCD" if trace_format else "none", megabytes(short),
                  megabytes(long), times(long / short), at_most(MAX_GROWTH, long / short))
    return [table]
