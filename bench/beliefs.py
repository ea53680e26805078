"""The parts of the benchmark about the map and its association."""

import json
import sys
from pathlib import Path
from typing import Any

import numpy as np
from measuring import BUILDS, FIXED, ROOT, Data, header, measure, row, rulenav, trials
from streets import REAL, Options, Tally, causes, cities, compare

EPISODES = 100
DETECTIONS = ("--sight", "detections")
THRESHOLDS = (0.1, 0.25, 0.5, 0.9)
LADDER_DRIVES = 30
REFUSED, DOUBTFUL = 0.02, 0.1
# See trials/ladder.cc.
RUNGS = {
    "pixels": "From pixels",
    "simulated": "Simulated detections",
    "detections": "True detections",
    "pixels+pose": "True pose",
    "pixels+signs": "True signs",
    "pixels+streets": "True streets",
    "pixels+signs+streets": "True signs and streets",
    "pixels+network": "From pixels, by the network alone",
    "pixels+code": "From pixels, by the code alone",
}


def beliefs(data: Data, scratch: Path) -> None:
    runs: dict[str, Options] = {
        "`explore`, oracle": ("--sight", "oracle"),
        "`explore`": DETECTIONS,
        "`explore`, forward camera": (*DETECTIONS, "--camera", "forward"),
        "`mapped`, oracle": ("--sight", "oracle", "--shield", "mapped"),
        "`mapped`": (*DETECTIONS, "--shield", "mapped"),
    }
    worlds = list(cities(data, scratch))
    causes(compare(worlds, EPISODES, runs)["`explore`"])

    free = Tally()
    for _, bench, _ in worlds:
        free.play(bench, "--level", 0, "--sample", EPISODES, *REAL, *DETECTIONS)
    print(f"\nAt Level 0, which has no restriction, TC is {free.mean('tc'):.1f}.")

    timed = trials("mapper", 100_000, scratch / "Lower East Side")
    header(f"Mapper and planner, in each tenth of {timed['frames']:,} frames", "ms a frame")
    row(", ".join(f"{each:.3f}" for each in timed["milliseconds"]))


def risk_plots(data: Data, scratch: Path) -> None:
    """Writes docs/beliefs.png."""
    tallies = {risk: Tally() for risk in THRESHOLDS}
    for _, bench, level in cities(data, scratch):
        for risk, tally in tallies.items():
            common = ("--level", level, "--sample", EPISODES, *REAL, *DETECTIONS)
            tally.play(bench, *common, "--risk", risk)
    header("Legal TC / CVR / episodes with a violation (%)", *map(str, THRESHOLDS))
    row(*tallies.values())
    figures = {
        "curve": [
            [risk, each.mean("cvr"), each.mean("legal_tc")] for risk, each in tallies.items()
        ],
        "beliefs": [risk[2:] for each in tallies[0.5].episodes for risk in each.get("risks", [])],
    }
    file = scratch / "figures.json"
    file.write_text(json.dumps(figures))
    measure(sys.executable, ROOT / "bench/plot_beliefs.py", file, ROOT / "docs/beliefs.png")


def ladder(data: Data, scratch: Path) -> None:
    """Its drives' readings stay in the cache, so a second run takes seconds for each rung."""
    moves: dict[str, list[Any]] = {rung: [] for rung in RUNGS}
    for _, bench, _ in cities(data, scratch):
        for rung, own in trials("ladder", bench, LADDER_DRIVES, *RUNGS).items():
            moves[rung] += own
    chances, forbidden = np.transpose(moves["pixels"])
    title = f"{len(chances):,} moves, of which {forbidden.sum():,.0f} are forbidden (%)"
    at_the_gate = (f"Let through at {DOUBTFUL}", f"Legal moves doubted at {DOUBTFUL}")
    header(title, "Rung", f"Let through where {REFUSED:.0%} are refused", *at_the_gate)
    for rung, name in RUNGS.items():
        chances, forbidden = np.transpose(moves[rung])
        legal, illegal = chances[forbidden == 0], chances[forbidden == 1]
        shares = illegal <= np.quantile(legal, 1 - REFUSED), illegal < DOUBTFUL, legal >= DOUBTFUL
        row(name, *(f"{100 * each.mean():.1f}" for each in shares))


def fixed_stand(data: Data, scratch: Path) -> None:
    rulenav("build", *data.inputs(), *FIXED, "--out", scratch)
    compare([("Touchdown, fixed stand", scratch, 4)], 800, {"`explore`": DETECTIONS})


def earlier_worlds(data: Data, scratch: Path) -> None:
    """The six benchmarks as $RULENAV_BASELINE builds them, played by its shield and by this one."""
    if "baseline" not in BUILDS:
        sys.exit("Set RULENAV_BASELINE to the program of another checkout.")
    worlds = list(cities(data, scratch, BUILDS["baseline"]))
    header("Legal TC / CVR / episodes with a violation (%)", "Shield", "Pooled")
    for name, program in BUILDS.items():
        pooled = Tally()
        for _, bench, level in worlds:
            pooled.play(
                bench, "--level", level, "--limit", EPISODES, *REAL, *DETECTIONS, by=program
            )
        row(name, pooled)
