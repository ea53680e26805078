"""The parts of the benchmark about speed and memory from pixels."""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from measuring import BUILDS, PROGRAM, ROOT, SHARED, Data, header, in_python, measure, row, rulenav

FROM_PIXELS = ("--level", 4, "--conditions", "real", "--no-cache")
# The builds take turns, since the machine's speed may drift.
TURNS = 3
EPISODES_TIMED = 16


def common_benchmark(data: Data, scratch: Path) -> Path:
    """Made by any baseline, since a later build opens it too."""
    measure(BUILDS.get("baseline", PROGRAM), "build", *data.inputs(), "--out", scratch / "bench")
    return scratch / "bench"


def step_time(program: Path, bench: Path) -> float:
    """Of a whole run on all cores, with its start and its files."""
    with tempfile.TemporaryDirectory() as out:
        job = measure(program, "run", bench, *FROM_PIXELS, "--limit", EPISODES_TIMED, "--out", out)
        steps: int = json.loads(Path(out, "summary.json").read_text())["sight"]["steps"]
    return 1000 * job.processor_seconds / steps


def case_time(case: str, folder: Path, program: Path = PROGRAM) -> float:
    if case == "step":
        return step_time(program, folder)
    return float(in_python("processor_times.py", case, folder, beside=program))


def pixel_speed(data: Data, scratch: Path) -> None:
    bench = common_benchmark(data, scratch)
    cases = {
        "A view of 1280 by 512, real conditions": ("view", bench),
        "A step from pixels, real conditions": ("step", bench),
        "A step of `Navigate-v0`": ("v0", bench),
        "A step of `Navigate-v1`": ("v1", bench),
        "The same, with pictures of 224 by 224": ("v1-pictures", bench),
        "Reading a frame of 1280 by 720": ("frame", SHARED / "signs/us-dashcam"),
    }
    header("Milliseconds of processor time", "What", *BUILDS, "Ratio")
    for name, (case, folder) in cases.items():
        if folder.is_dir():
            turns = [
                [case_time(case, folder, each) for each in BUILDS.values()] for _ in range(TURNS)
            ]
            times = [median(each) for each in zip(*turns, strict=True)]
            row(name, *(f"{each:.3g}" for each in times), f"{times[-1] / times[0]:.1f}")


def rasteriser(data: Data, scratch: Path) -> None:
    own = case_time("ideal-view", common_benchmark(data, scratch))
    script = ROOT / "bench/llvmpipe_view.py"
    others = json.loads(measure(sys.executable, script, ROOT / "build/llvmpipe.png").output)
    header("A view of 1280 by 512 on one core, ideal conditions", "Drawn by", "ms", "Of ours")
    for name, milliseconds in ({"rulenav": own} | others).items():
        row(name, f"{milliseconds:.2f}", f"{milliseconds / own:.2f}")


def long_run(data: Data, scratch: Path) -> None:
    rulenav("build", *data.inputs(), "--out", scratch / "bench")
    words = (PROGRAM, "run", scratch / "bench", *FROM_PIXELS[:-1], "--out", scratch / "run")
    cache = {"RULENAV_CACHE": str(scratch / "cache")}
    megabytes = []
    with subprocess.Popen(
        [*map(str, words)], env=os.environ | cache, stdout=subprocess.DEVNULL
    ) as job:
        while job.poll() is None:
            pages = int(Path(f"/proc/{job.pid}/statm").read_text().split()[1])
            megabytes.append(pages * os.sysconf("SC_PAGE_SIZE") / 1e6)
            time.sleep(1)
    result = json.loads((scratch / "run/summary.json").read_text())
    tenths = [
        megabytes[i * len(megabytes) // 10 : (i + 1) * len(megabytes) // 10] for i in range(10)
    ]
    header("Touchdown's 800 episodes from pixels", "Minutes", "Steps", "Most MB in each tenth")
    peaks = ", ".join(f"{max(each):.0f}" for each in tenths)
    row(f"{len(megabytes) / 60:.0f}", result["sight"]["steps"], peaks)


def two_nodes(data: Data, scratch: Path) -> None:
    """Needs `unshare` and `ip`. The nodes can reach nothing but each other."""
    bench = common_benchmark(data, scratch)
    python = ROOT / ".pixi/envs/ray/bin/python"
    measure(ROOT / "run", "-e", "ray", "ray-environment")
    alone = ("unshare", "--map-root-user", "--net", "--pid", "--fork", "--mount-proc")
    trial = (python, ROOT / "bench/ray_nodes.py", bench, scratch)
    job = measure("env", f"PYTHONPATH={ROOT / 'python'}", *alone, *trial)
    outcome = json.loads(job.output.splitlines()[-1])
    header("Touchdown at Level 4 on two nodes, one of which is killed", *outcome)
    row(*outcome.values())
