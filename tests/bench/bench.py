"""Usage: bench.py TAEMU [PART...]

Measures speed, memory and area, and fails if a target is missed. Targets are ratios from this one run.
Prints the tables of docs/performance.md, which has the method.
"""
import argparse
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import baseline
import board
import campaign
import checker
import device
import idle
import memory
import policies
import recording
import scaling
import speed
import tracing
import turnaround
from emulator import Emulator
from table import Table
from timing import Broken

PARTS: dict[str, Callable[[Emulator], list[Table]]] = {
    "speed": speed.measure, "baseline": baseline.measure, "policies": policies.measure,
    "device": device.measure, "turnaround": turnaround.measure, "trace": tracing.measure,
    "campaign": campaign.measure, "idle": idle.measure, "memory": memory.measure, "scaling": scaling.measure,
    "checker": checker.measure, "recording": recording.measure, "board": board.measure}


def passes(part: str, program: Path) -> bool:
    print(f"<!-- ./dev bench {part} -->\n", flush=True)
    with tempfile.TemporaryDirectory(prefix="taemu-bench-") as folder:
        try:
            tables = PARTS[part](Emulator(program, Path(folder)))
        except Broken as problem:
            print(f"{part}: {problem}\n", file=sys.stderr, flush=True)
            return False
    for table in tables:
        print(table.markdown(), flush=True)
    return all(table.met() for table in tables)


def main() -> int:
    parser = argparse.ArgumentParser(description="Measures taemu, and fails if a target is missed.")
    parser.add_argument("taemu", type=Path)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(PARTS)}; all by default")
    arguments = parser.parse_args()
    for part in arguments.parts:
        if part not in PARTS:
            parser.error(f"there is no part '{part}'; there are {', '.join(PARTS)}")
    failed = [part for part in arguments.parts or PARTS if not passes(part, arguments.taemu.resolve())]
    if failed:
        print(f"Failed: {', '.join(failed)}", file=sys.stderr)
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
