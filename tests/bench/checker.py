"""The checker on Fischer's protocol, against the size of TChecker's search."""
from pathlib import Path

from emulator import Emulator
from table import Table, at_most, megabytes, seconds, times
from timing import Broken, fastest

MODEL = Path(__file__).resolve().with_name("fischer.xta")
TCHECKER_STATES = 260_998
TCHECKER_BYTES = 144e6


def measure(taemu: Emulator) -> list[Table]:
    run = fastest(lambda: taemu.call("verify", MODEL, "--queries", MODEL.with_suffix(".q"), "--no-trace"))
    query = run.report["queries"][0]
    if query["verdict"] != "satisfied":
        raise Broken("the checker does not find mutual exclusion")
    table = Table("Figure", "taemu", "Against TChecker", "Target")
    states, memory = query["states"] / TCHECKER_STATES, run.peak_bytes / TCHECKER_BYTES
    table.add("Stored states", f"{query['states']:,}", times(states), at_most(1, states))
    table.add("Peak memory", megabytes(run.peak_bytes), times(memory), at_most(0.5, memory))
    table.add("Time", seconds(run.processor))
    return [table]
