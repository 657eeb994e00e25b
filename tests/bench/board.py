"""What a `select` costs on a board, and how many public models fit each board."""
import csv
import json
import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from emulator import SHARED, Emulator
from table import Table, at_most, times
from timing import Broken, execute

CLOCK = {"frequency": "12 MHz", "divider": 50}
SENDER = """int[0,255] d; broadcast chan req, ack;
process Dut() {{ state a; init a; trans a -> a {{ sync ack!; }}; }}
process Env() {{ clock y; state a; init a; trans a -> a {{ {} }}; }}
system Dut, Env;"""
COUNTER = "guard y >= 20; sync req!; assign y = 0, d = (d + 1) % 256;"
ANY_BYTE = "select v: int[0,255]; guard y >= 20; sync req!; assign y = 0, d = v;"


def build(taemu: Emulator, scenario: dict[str, Any], *command: str) -> dict[str, Any]:
    """Gives the command's results; none for a model that cannot be exported."""
    folder = taemu.new_folder()
    (folder / "s.yaml").write_text(json.dumps({"clock": CLOCK, **scenario}))
    done = execute(taemu.program, *command, folder / "s.yaml", "--out", folder, "--json", "-",
                   statuses=(0, 1, 2))
    results: dict[str, Any] = json.loads(done.output)["scenarios"][0].get(command[0], {})
    return results


def cells_of_sender(taemu: Emulator, labels: str, *command: str) -> int:
    model = taemu.new_folder() / "m.xta"
    model.write_text(SENDER.format(labels))
    ports = [{"pin": "req", "direction": "in", "channel": "req"},
             {"pin": "d", "direction": "in", "variable": "d"},
             {"pin": "ack", "direction": "out", "channel": "ack"}]
    results = build(taemu, {"model": str(model), "run": {"policy": "random"},
                            "devices": [{"process": "Dut", "systemc": True, "ports": ports}]}, *command)
    if not results.get("fits"):
        raise Broken(f"`{labels}` does not get through {command[0]}")
    return int(results["logic_cells"])


def select_against_counter(taemu: Emulator) -> Table:
    table = Table("Logic cells", "A counter", "Any byte", "Ratio", "Target")
    for command in (("synth", "--no-readback", "--timers", "narrow"), ("bitstream", "--board", "icestick")):
        counter, any_byte = (cells_of_sender(taemu, labels, *command) for labels in (COUNTER, ANY_BYTE))
        table.add(f"`{' '.join(command)}`", f"{counter:,}", f"{any_byte:,}", times(any_byte / counter),
                  at_most(1.5, any_byte / counter))
    return table


def on_both_boards(taemu: Emulator, model: Path) -> tuple[dict[str, Any], dict[str, Any]]:
    """What fits the iCEstick fits the iCEBreaker too, which has more of all."""
    small = build(taemu, {"model": str(model)}, "bitstream", "--board", "icestick")
    if not small or small["fits"] or small["luts"] > 5280:
        return small, small
    return small, build(taemu, {"model": str(model)}, "bitstream", "--board", "icebreaker")


def corpus_fit(taemu: Emulator) -> Table:
    table = Table("Board", "Logic cells", "Models that fit", "Too large", "Cannot be exported")
    if not (SHARED / "corpus").exists():
        table.add("Skipped: needs ../shared/corpus")
        return table
    with open(SHARED / "corpus/models.tsv", encoding="utf-8") as listed:
        models = [SHARED / "corpus/models" / row["path"] for row in csv.DictReader(listed, delimiter="\t")
                  if row["kind"] == "classic"]
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        built = list(pool.map(lambda model: on_both_boards(taemu, model), models))
    for board, cells, results in zip(("iCEstick", "iCEBreaker"), ("1,280", "5,280"), zip(*built)):
        verdicts = [result.get("fits") for result in results]
        table.add(board, cells, f"{verdicts.count(True)} of {len(models)}", str(verdicts.count(False)),
                  str(verdicts.count(None)))
    return table


def measure(taemu: Emulator) -> list[Table]:
    return [select_against_counter(taemu), corpus_fit(taemu)]
