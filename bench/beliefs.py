"""The parts of the benchmark about the mapper, with simulated detections."""

import json
import re
import sys
from pathlib import Path

from measuring import ROOT, SHARED, Data, header, measure, row, rulenav, trials
from streets import REAL, Options, Tally, causes, cities, compare

EPISODES = 60
DETECTIONS = ("--sight", "detections")
THRESHOLDS = (0.1, 0.25, 0.5, 0.9)
TRAINING_SEED = ("--seed", 7)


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


def fit_beliefs(data: Data, scratch: Path) -> None:
    """Run it after `fit_detections` and a build, and build again. It starts from the last fit."""
    routes = ("--graph", data.graph, "--episodes", SHARED / "map2seq/train-subset.json")
    junctions = ("--siting", "mixed", "--mix", "junctions", "--u-turns", "junctions")
    folders = [scratch / str(index) for index in range(4)]
    for folder, mix in zip(folders, ((), junctions), strict=False):
        rulenav("build", *routes, *mix, *TRAINING_SEED, "--samples", 500, "--out", folder)
    for folder, city in zip(folders[2:], ("manhattan-lower-east-side", "monaco"), strict=True):
        rulenav("import-osm", SHARED / f"osm/{city}.osm.pbf", *TRAINING_SEED, "--out", folder)
    fitted = trials("fit", 2, 40, *folders)
    file = ROOT / "src/rulenav/mapping/detail/constants.h"
    text = file.read_text()
    for name, value in fitted["constants"].items():
        text = re.sub(rf"(?<=double {name} = )[^;]+", value, text)
    file.write_text(text)
    print(f"\nThe loss fell from {fitted['loss_before']:.3f} to {fitted['loss']:.3f}. Wrote {file}")
