"""The backs of signs: bare plates, with the rails and the pole that hold them."""

import cv2
import numpy as np

from rulenav_train import camera
from rulenav_train.chance import Chance
from rulenav_train.ink import Array


def back_of(chance: Chance, outline: Array) -> Array:
    """`outline` is a face's alpha. The result is BGRA, with its colours premultiplied."""
    side = len(outline)
    level = chance.uniform(70, 215) if chance(0.85) else chance.uniform(25, 70)
    tint = np.array([chance.gauss(1, 0.035) for _ in range(3)])

    def metal(brightness: float) -> list[float]:
        return [min(float(each), 255) for each in level * brightness * tint]

    pixels = np.full((side, side, 3), metal(1), np.uint8)
    if chance(0.5):
        # A folded rim.
        rims, _ = cv2.findContours(outline // 128, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
        cv2.drawContours(pixels, rims, -1, metal(chance.spread(0.5, 1.6)), chance.randint(2, 7))
    count, thickness = chance.choice((0, 1, 2, 2, 2, 3)), chance.randint(2, 6)
    gap, reach = chance.uniform(0.25, 0.5), chance.choice((0.12, 0.25, 0.4, 0.5)) * side
    shade = chance.spread(0.35, 1.5)
    for index in range(count):
        y = round(side * (0.5 + gap * (index - (count - 1) / 2) / max(count - 1, 1) ** 0.6))
        ends = round(side / 2 - reach), round(side / 2 + reach)
        cv2.line(pixels, (ends[0], y + 2), (ends[1], y + 2), metal(0.65), thickness)
        cv2.line(pixels, (ends[0], y), (ends[1], y), metal(shade), thickness)
    if chance(0.3):
        for _ in range(chance.randint(1, 3)):
            x, y = chance.randrange(side), chance.randrange(side)
            corner = (x + chance.randint(5, 16), y + chance.randint(4, 12))
            cv2.rectangle(pixels, (x, y), corner, camera.any_colour(chance), -1)
    return cv2.cvtColor(np.dstack([pixels, outline]), cv2.COLOR_RGBA2mRGBA)
