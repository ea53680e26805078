"""Fits the weights by which the association blends its two readings."""

import re
import sys
from pathlib import Path

import numpy as np
from measuring import ROOT, Data, header, row, trials
from scipy.optimize import minimize

sys.path.append(str(ROOT / "training"))
from rulenav_shield.worlds import ASSOCIATION_KINDS, world

FILE = ROOT / "src/rulenav/association/detail/blend.h"
DRIVES = 200
RUNGS = {
    "kBlendOnDrivenStreets": "simulated+terms",
    "kBlendOnGivenStreets": "simulated+streets+terms",
}


def logistic_fit(moves: list[tuple[list[float], bool]]) -> list[float]:
    terms, forbidden = (np.array(column) for column in zip(*moves, strict=True))
    fit = minimize(
        lambda weights: (np.logaddexp(0, terms @ weights) - forbidden * (terms @ weights)).sum(),
        [1, 0, 0],
    )
    return list(fit.x)


def fit_blend(_: Data, scratch: Path) -> None:
    """On the worlds that the network's training holds out. Run it after that training."""
    ladders = [
        trials("ladder", world(ASSOCIATION_KINDS, index, scratch), DRIVES, *RUNGS.values())
        for index in range(len(ASSOCIATION_KINDS))
    ]
    text = FILE.read_text()
    header("Fitting the blend", "Weights", "Moves", "Network, code, constant")
    for name, rung in RUNGS.items():
        moves = [move for ladder in ladders for move in ladder[rung]]
        weights = ", ".join(f"{each:.2f}" for each in logistic_fit(moves))
        row(name, len(moves), weights)
        text = re.sub(rf"(?<={name}\{{)[^}}]+", weights, text)
    FILE.write_text(text)
    print(f"\nWrote {FILE}. Build again.")
