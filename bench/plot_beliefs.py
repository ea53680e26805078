"""Draws the risk threshold's curve and a reliability diagram: plot_beliefs.py FIGURES PICTURE"""

import json
import sys
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

figures = json.loads(Path(sys.argv[1]).read_text())
figure = Figure((9, 3.8), layout="constrained")
figure.suptitle("Simulated detections; the agent knows the route", fontsize=10)
curve, reliability = figure.subplots(1, 2)

_, cvr, legal_tc = np.transpose(figures["curve"])
curve.plot(cvr, legal_tc, "o-")
# On either side in turn, since neighbours may nearly coincide.
for index, (risk, *point) in enumerate(figures["curve"]):
    curve.annotate(f"{risk}", point, (6 if index % 2 else -22, -4), textcoords="offset points")
curve.set(title="By --risk", xlabel="CVR (%)", ylabel="Legal TC (%)", xlim=(0, 1.15 * max(cvr)))
curve.margins(y=0.15)

chances, forbidden = np.transpose(figures["beliefs"])
bins = np.minimum(chances * 10, 9).astype(int)
counts = np.maximum(np.bincount(bins), 1)
said, true = (np.bincount(bins, each) / counts for each in (chances, forbidden))
reliability.plot([0, 1], [0, 1], ":", color="grey")
reliability.plot(said, true, "o-")
for count, *point in zip(counts, said, true, strict=True):
    reliability.annotate(f"{count:,}", point, (5, -9), textcoords="offset points", fontsize=7)
reliability.set(
    title="Beliefs of 2% or more, and their number",
    xlabel="Believed chance that a move is forbidden",
    ylabel="Share that was",
    xlim=(0, 1.1),
)
figure.savefig(sys.argv[2], dpi=100)
