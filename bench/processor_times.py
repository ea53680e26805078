"""Prints the milliseconds of processor time that one case takes, in whichever build is imported.

processor_times.py CASE FOLDER
"""

import json
import os
import sys
import time
from collections.abc import Callable
from pathlib import Path
from statistics import fmean
from typing import Any

import gymnasium
import numpy as np
from PIL import Image

import rulenav

ENVIRONMENTS = 1024


def timed(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return 1000 * (time.process_time() - start)


def view(bench: str, conditions: Any = "real") -> float:
    """Each is from a new place, so nothing of the last can be used again."""
    times = []

    def policy(seen: rulenav.Observation) -> str:
        if seen.moved:
            times.append(timed(lambda: seen.view(1280, 512)))
        return "stop" if seen.steps == 5 else seen.teacher_action

    options: Any = {"shield": "off", "sight": "oracle", "conditions": conditions}
    rulenav.evaluate(policy, bench, 4, limit=80, teacher=True, threads=1, **options)
    return fmean(times[1:])


def frame(folder: str) -> float:
    reader = rulenav.Reader(threads=1)
    frames = [np.asarray(Image.open(file)) for file in sorted(Path(folder).rglob("*.jpg"))]
    reader.read(frames[0])
    return timed(lambda: [reader.read(each) for each in frames]) / len(frames)


def steps(bench: str, version: str, count: int, image: tuple[int, int] | None = None) -> float:
    """A step of one environment, among many that wander. Resets are included."""
    name = f"rulenav/Navigate-{version}"
    env = gymnasium.make_vec(name, ENVIRONMENTS, benchmark=bench, level=4, image=image)
    env.reset(seed=0)
    chances = [0.8, 0.08, 0.08, 0.02, 0.02]
    actions = np.random.default_rng(0).choice(5, (count, ENVIRONMENTS), p=chances)

    def play() -> None:
        for each in actions:
            env.step(each)

    return timed(play) / actions.size


CASES: dict[str, Callable[[str], float]] = {
    "view": view,
    "ideal-view": lambda bench: view(bench, "ideal"),
    "frame": frame,
    "v0": lambda bench: steps(bench, "v0", 2000),
    "v1": lambda bench: steps(bench, "v1", 2000),
    "v1-pictures": lambda bench: steps(bench, "v1", 2, (224, 224)),
}
# On one core, no idle thread spins.
os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
print(json.dumps(CASES[sys.argv[1]](sys.argv[2])))
