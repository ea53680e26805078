"""Fits the prices by which `explore` weighs the ways round."""

import json
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
from measuring import PROGRAM, ROOT, Data, header, row

sys.path.append(str(ROOT / "training"))
from rulenav_shield.worlds import ASSOCIATION_KINDS, world

FILE = ROOT / "src/rulenav/shield/explore_prices.h"
# With each sight: its prices, and the episodes of each world. The oracle is never in doubt.
STAGES = {
    "oracle": (
        "unexplored remoteness wrong_place patience going_round skipping to_a_junction_and_back",
        300,
    ),
    "detections": ("violation violation_power caution checking repeating", 120),
}
# In lost episodes: a broken rule costs so much besides, and so does a move.
A_VIOLATION, A_MOVE = 1.5, 0.0003
# A step must gain this much, or noise would be fitted.
LEAST_GAIN = 0.003
STEP = 1.6


def fit(sight: str, prices: dict[str, float], worlds: list[Path]) -> None:
    """One step for one price at a time."""
    names, episodes = STAGES[sight]
    command = [PROGRAM.with_name("rulenav_trials"), "explore", sight, str(episodes), *worlds]
    with subprocess.Popen(
        [*map(str, command)], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as job:

        def loss(tried: dict[str, float]) -> float:
            print(json.dumps(tried), file=job.stdin, flush=True)
            assert job.stdout is not None
            arrived, broke, moves, _ = np.concatenate(json.loads(job.stdout.readline())).T
            return float(np.mean(1 - arrived * (1 - broke) + A_VIOLATION * broke + A_MOVE * moves))

        least = loss(prices)
        row(sight, "", "", f"{least:.4f}")
        for name in names.split():
            step = STEP ** (0.4 if name in ("unexplored", "violation_power") else 1)
            for value in (prices[name] * step, prices[name] / step):
                rounded = float(f"{value:.3g}")
                if (own := loss(prices | {name: rounded})) < least - LEAST_GAIN:
                    least, prices[name] = own, rounded
                    row(sight, name, rounded, f"{least:.4f}")
                    break
        job.communicate()


def fit_explore(_: Data, scratch: Path) -> None:
    """On the worlds that the networks' training holds out. It starts from the last fit."""
    worlds = [world(ASSOCIATION_KINDS, index, scratch) for index in range(len(ASSOCIATION_KINDS))]
    text = FILE.read_text()
    prices = {name: float(value) for name, value in re.findall(r"double (\w+) = ([^;]+)", text)}
    header("Fitting `explore`", "Sight", "Price", "Value", "Loss")
    for sight in STAGES:
        fit(sight, prices, worlds)
    for name, value in prices.items():
        text = re.sub(rf"(?<=double {name} = )[^;]+", f"{value:g}", text)
    FILE.write_text(text)
    print(f"\nWrote {FILE}. Build again.")
