"""Usage: tidy.py BUILD_FOLDER CLANG_TIDY [ARGUMENT...]

Runs clang-tidy on all cores, on each unit of the build that holds our own files. A unit that has passed is
left out until a file that it includes, its flags, the checks or clang-tidy change.
"""
import functools
import hashlib
import json
import os
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

SETTINGS = Path(__file__).resolve().parents[2] / ".clang-tidy"


@functools.cache
def digest(file: Path) -> str:
    return hashlib.sha256(file.read_bytes()).hexdigest()


def inputs(unit: dict[str, str]) -> list[Path]:
    """The unit's source and its headers. Preprocessed text would not do: it lacks the NOLINT comments."""
    command = shlex.split(unit["command"])
    command[command.index("-o") + 1] = "-"
    rule = subprocess.check_output([*command, "-M"], cwd=unit["directory"], text=True)
    return [Path(unit["directory"], name) for name in shlex.split(rule.replace("\\\n", " "))[1:]]


def passes(unit: dict[str, str], tidy: list[str], version: str, cache: Path) -> bool:
    key = [version, tidy, unit["command"], [digest(file) for file in [SETTINGS, *inputs(unit)]]]
    stamp = cache / hashlib.sha256(repr(key).encode()).hexdigest()
    if stamp.exists():
        return True
    done = subprocess.run([*tidy, unit["file"]], stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    if done.returncode != 0:
        print(f"{unit['file']}:\n{done.stdout}", flush=True)
        return False
    stamp.touch()
    return True


def main() -> int:
    build = Path(sys.argv[1]).resolve()
    # The flags are those of g++, whose warnings are the build's business.
    tidy = [*sys.argv[2:], "-p", str(build), "--quiet", f"--config-file={SETTINGS}", "--extra-arg=-w"]
    version = subprocess.check_output([tidy[0], "--version"], text=True)
    cache = build / "tidy-passed"
    cache.mkdir(exist_ok=True)

    listed = json.loads((build / "compile_commands.json").read_text())
    paths = [Path(unit["file"]).resolve() for unit in listed]
    units = [unit for unit, path in zip(listed, paths)
             if build not in path.parents or path.parent.name == "Unity"]
    print(f"clang-tidy: checking {len(units)} units", flush=True)
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        results = list(pool.map(lambda unit: passes(unit, tidy, version, cache), units))
    print(f"clang-tidy: {results.count(True)} passed, {results.count(False)} failed")
    return 0 if results and all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
