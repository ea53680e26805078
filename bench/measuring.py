"""What the parts of the benchmark share: data, timed processes and tables."""

import json
import math
import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
SHARED = Path(os.environ.get("RULENAV_SHARED", ROOT.parent / "shared")) / "data"
# Of a level that is played from pixels.
LEVEL_EPISODES = int(os.environ.get("RULENAV_LEVEL_EPISODES", "800"))
FIXED = ("--siting", "fixed")
PROGRAM = ROOT / "build/rulenav"
# This build, and any other that is to be timed beside it.
BUILDS = {"this build": PROGRAM}
if "RULENAV_BASELINE" in os.environ:
    BUILDS["baseline"] = Path(os.environ["RULENAV_BASELINE"])
PYTHON = ROOT / ".pixi/envs/default/bin/python"


@dataclass(frozen=True)
class Data:
    graph: Path
    episodes: dict[str, Path]

    def inputs(self, name: str = "touchdown") -> list[str | Path]:
        return ["--graph", self.graph, "--episodes", self.episodes[name]]


@dataclass(frozen=True)
class Measured:
    output: str
    seconds: float
    megabytes: float
    processor_seconds: float


def measure(*command: str | int | float | Path) -> Measured:
    """Runs a whole process, so that start-up, reading and writing count."""
    start = time.perf_counter()
    words = [str(word) for word in command]
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
        process = subprocess.Popen(words, stdout=output, stderr=errors)
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        seconds = time.perf_counter() - start
        output.seek(0)
        errors.seek(0)
        if process.returncode != 0:
            sys.exit(f"{' '.join(words)} failed:\n{errors.read()}")
        return Measured(
            output.read(), seconds, usage.ru_maxrss * 1024 / 1e6, usage.ru_utime + usage.ru_stime
        )


def rulenav(*arguments: str | int | float | Path) -> Measured:
    return measure(PROGRAM, *arguments)


def trials(*arguments: str | int | Path) -> Any:
    """See trials/trials.h."""
    return json.loads(measure(PROGRAM.with_name("rulenav_trials"), *arguments).output)


def in_python(script: str, *arguments: str | Path, beside: Path = PROGRAM) -> str:
    """Where the package of that program's checkout can be imported."""
    packages = f"PYTHONPATH={beside.resolve().parents[1] / 'python'}"
    return measure("env", packages, PYTHON, ROOT / "bench" / script, *arguments).output


def summary(bench: Path, *options: str | int | float | Path) -> Any:
    rulenav("run", bench, *options, "--out", bench / "run", "--overwrite")
    return json.loads((bench / "run/summary.json").read_text())


def percent(result: Any, metric: str = "legal_tc") -> str:
    """Halves round up, as they do in the report."""
    return f"{math.floor(1000 * result['metrics'][metric] + 0.5) / 10:.1f}"


def row(*cells: object) -> None:
    print("| " + " | ".join(str(cell) for cell in cells) + " |", flush=True)


def header(title: str, *cells: str) -> None:
    print(f"\n## {title}\n")
    row(*cells)
    print("|---" * len(cells) + "|")


def find_data() -> Data:
    folders = {
        name: SHARED / name if SHARED.is_dir() else Path(rulenav("fetch", name).output.strip())
        for name in ("touchdown", "map2seq")
    }
    return Data(
        folders["touchdown"] / "graph",
        {name: folder / "dev.json" for name, folder in folders.items()},
    )
