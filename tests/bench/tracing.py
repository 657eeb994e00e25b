"""A run that is traced from end to end, with every edge of the base clock, against Verilator's."""
from pathlib import Path

from emulator import NATIVE, SYSTEMC, Emulator, Workload
from table import Table, at_least, megabytes, seconds, times
from timing import Broken, Timing, fastest
from verilator import FASTEST_RUN, Verilated

WORKLOAD = Workload("sparse.xta", 50, 50_000)
WAYS = [("SystemC", SYSTEMC, "vcd"), ("native", NATIVE, "vcd"), ("native", NATIVE, "fst")]


def require_every_edge(vcd: Path, what: str) -> None:
    stamps = vcd.read_bytes().count(b"\n#")
    if stamps < 2 * WORKLOAD.cycles:
        raise Broken(f"the trace of {what} has {stamps:,} time stamps for {WORKLOAD.cycles:,} cycles")


def measure(taemu: Emulator) -> list[Table]:
    verilated = Verilated(taemu.program, taemu.scenario(WORKLOAD), taemu.new_folder(),
                          [*FASTEST_RUN, "--trace"])
    vcd = taemu.folder / "verilator.vcd"

    def run_verilator() -> Timing:
        vcd.unlink(missing_ok=True)
        return verilated.run(WORKLOAD.cycles, vcd)

    theirs = fastest(run_verilator)
    require_every_edge(vcd, "Verilator")
    table = Table("Engine", "Format", "Size", "Time", "Against Verilator", "Target")
    table.add("Verilator", "VCD", megabytes(vcd.stat().st_size), seconds(theirs.processor))

    for engine, options, trace_format in WAYS:
        ours = fastest(lambda: taemu.run(WORKLOAD, *options, trace_format=trace_format))
        verilated.require_end(theirs, engine, ours.report)
        file, ratio = Path(ours.report["trace"]), theirs.processor / ours.processor
        if trace_format == "vcd":
            require_every_edge(file, engine)
        table.add(engine, trace_format.upper(), megabytes(file.stat().st_size), seconds(ours.processor),
                  times(ratio), at_least(1, ratio) if trace_format == "vcd" else "")
    return [table]
