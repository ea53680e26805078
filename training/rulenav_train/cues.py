"""The boxes in a detector's output, as the program finds them."""

import cv2
import numpy as np

from rulenav_train.camera import Box
from rulenav_train.ink import Array
from rulenav_train.networks import STRIDE


def overlap(a: Box, b: Box) -> float:
    width, height = (
        max(min(a[i] + a[i + 2], b[i] + b[i + 2]) - max(a[i], b[i]), 0) for i in (0, 1)
    )
    return width * height / (a[2] * a[3] + b[2] * b[3] - width * height)


def cues_in(cells: Array, threshold: float) -> list[tuple[float, Box]]:
    """Their scores and boxes, the best first."""
    scores = 1 / (1 + np.exp(-cells[0]))
    # Peaks of a row, since plates on one pole may be a single cell apart.
    peaks = (scores >= threshold) & (scores == cv2.dilate(scores, np.ones((1, 3))))
    found: list[tuple[float, Box]] = []
    for row, column in sorted(np.argwhere(peaks).tolist(), key=lambda at: -scores[at[0], at[1]]):
        _, dx, dy, *logs = cells[:, row, column].tolist()
        width, height = (32 * np.exp(np.clip(logs, -3, 3))).tolist()
        x, y = STRIDE * (column + 0.5 + dx), STRIDE * (row + 0.5 + dy)
        box = (x - width / 2, y - height / 2, width, height)
        if all(overlap(box, other) < 0.4 for _, other in found):
            found.append((float(scores[row, column]), box))
    return found
