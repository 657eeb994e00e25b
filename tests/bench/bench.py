"""Usage: bench.py TAEMU

Measures speed and memory, and fails if a target is missed. Targets are ratios from this one run.
"""
import json
import resource
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

MIN_SPEEDUP = 100
MAX_MEMORY_GROWTH = 1.1
MAX_SCALING = 15
REPEATS = 3
TRACING: dict[str, list[str]] = {"no trace": ["--no-trace"], "traced": []}


@dataclass(frozen=True)
class Workload:
    model: str
    divider: int
    ticks: int
    queries: tuple[str, ...] = ()


SPEED = [Workload("sparse.xta", 50, 5_000_000), Workload("fischer.xta", 200, 100_000),
         Workload("busy.xta", 51, 5_000)]
IDLE = Workload("sparse.xta", 50, 100_000)
MEMORY = [Workload("sparse.xta", 50, 1000), Workload("busy.xta", 51, 30)]
SCALING = [Workload("lanes.xta", 50, 1000),
           Workload("star.xta", 50, 1000,
                    ("A[] not deadlock", "A[] forall (i : int[2,N]) Spoke(i).idle || x <= 5"))]
SIZES = (100, 1000, 10_000)


@dataclass(frozen=True)
class Measurement:
    seconds: float  # processor time, start-up included
    peak_kb: int
    report: dict[str, Any]

    def describe(self) -> str:
        return (f"{self.report['cycles'] / self.seconds:>15,.0f} cycles/s"
                f"{self.report['transitions'] / self.seconds:>12,.0f} transitions/s{self.seconds:>8.3f} s")


def processor_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def measure(taemu: str, workload: Workload, *options: str) -> Measurement:
    """Runs the workload once. Unless the options say otherwise, all of the run is traced."""
    with tempfile.TemporaryDirectory() as folder:
        scenario, peak = Path(folder, "bench.yaml"), Path(folder, "peak")
        scenario.write_text(json.dumps({
            "model": str(Path(__file__).resolve().with_name(workload.model)),
            "clock": {"divider": workload.divider},
            "run": {"ticks": workload.ticks},
            "queries": workload.queries,
            "trace": {"to": workload.ticks}}))
        # A child's own rusage would count the memory of this interpreter, from before the exec.
        command = ["time", "-f", "%M", "-o", str(peak), taemu, str(scenario), "--out", folder, "--json", "-"]
        before = processor_seconds()
        done = subprocess.run([*command, *options], capture_output=True, text=True)
        if done.returncode != 0:
            sys.exit(f"{workload.model} failed:\n{done.stderr}")
        report = json.loads(done.stdout)["scenarios"][0]
        return Measurement(processor_seconds() - before, int(peak.read_text()), report)


def fastest(taemu: str, workload: Workload, *options: str) -> Measurement:
    runs = [measure(taemu, workload, "--no-trace", *options) for _ in range(REPEATS)]
    return min(runs, key=lambda run: run.seconds)


def judge(text: str, met: bool) -> bool:
    print(f"  {text}: {'ok' if met else 'MISSED'}", flush=True)
    return met


def show_speed(taemu: str) -> None:
    print("Speed, without a trace")
    for workload in SPEED:
        print(f"  {workload.model:<14}{fastest(taemu, workload).describe()}", flush=True)


def sleeping_pays(taemu: str) -> bool:
    print(f"Sleeping against --every-cycle: {IDLE.model}, {IDLE.ticks:,} ticks")
    sleeping, clocked = fastest(taemu, IDLE), fastest(taemu, IDLE, "--every-cycle")
    print(f"  {'sleeping':<14}{sleeping.describe()}\n  {'every cycle':<14}{clocked.describe()}")
    same = all(sleeping.report[key] == clocked.report[key] for key in ("final", "cycles", "transitions"))
    speedup = clocked.seconds / sleeping.seconds
    return all([judge("both end in the same state", same),
                judge(f"{speedup:.0f} times faster (target {MIN_SPEEDUP})", speedup >= MIN_SPEEDUP)])


def memory_is_flat(taemu: str) -> bool:
    print(f"Peak memory of a run, and of one 100 times longer (target: at most {MAX_MEMORY_GROWTH} times)")
    results = []
    for workload in MEMORY:
        longer = Workload(workload.model, workload.divider, 100 * workload.ticks)
        for label, options in TRACING.items():
            short, long = (measure(taemu, each, *options).peak_kb for each in (workload, longer))
            text = f"{workload.model:<14}{label:<10}{short:>8,} kB{long:>8,} kB"
            results.append(judge(text, long <= MAX_MEMORY_GROWTH * short))
    return all(results)


def growth(taemu: str, workload: Workload, *options: str) -> float:
    """Prints the cost at each size, and gives the greatest growth of time or memory from one to the next."""
    runs = [fastest(taemu, workload, "--constant", f"N={size}", *options) for size in SIZES]
    for size, run in zip(SIZES, runs):
        print(f"  {workload.model:<14}{size:>7,} processes{run.seconds:>8.3f} s{run.peak_kb:>9,} kB")
    return max(max(large.seconds / small.seconds, large.peak_kb / small.peak_kb)
               for small, large in zip(runs, runs[1:]))


def cost_follows_size(taemu: str) -> bool:
    print(f"Loading and running ten times the processes (target: at most {MAX_SCALING} times the cost)")
    results = []
    for workload in SCALING:
        factor = growth(taemu, workload)
        results.append(judge(f"{factor:.1f} times", factor <= MAX_SCALING))
    print("The same with every process firing every few ticks, which outgrows the caches (no target)")
    print(f"  {growth(taemu, SCALING[0], '--constant', 'PERIOD=30'):.1f} times")
    return all(results)


def main() -> int:
    taemu = sys.argv[1]
    show_speed(taemu)
    return 0 if all([sleeping_pays(taemu), memory_is_flat(taemu), cost_follows_size(taemu)]) else 1


if __name__ == "__main__":
    sys.exit(main())
