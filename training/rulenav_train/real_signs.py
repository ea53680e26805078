"""The signs in the photographs, each with what stands round it."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate

import cv2
import numpy as np

from rulenav_train.camera import Box
from rulenav_train.chance import Chance
from rulenav_train.faces import ANYTHING, Faces
from rulenav_train.ink import Array
from rulenav_train.photographs import Photograph

# Pixels. No sample shows a sign larger.
LARGEST = 80


@dataclass(frozen=True)
class RealSign:
    pixels: Array
    # Boxes and labels. Its own is the first.
    signs: list[tuple[Box, int]]

    def warped(self, chance: Chance, scale: float, labels: Faces) -> "RealSign":
        """Narrowed and tilted a little, and mirrored if each sign then still has a meaning."""
        across, down = scale * chance.choice((1, 1, chance.uniform(0.55, 1.1))), scale
        height, width = self.pixels.shape[:2]
        size = (max(round(across * width), 4), max(round(down * height), 4))
        across, down = size[0] / width, size[1] / height
        pixels = cv2.resize(self.pixels, size, interpolation=cv2.INTER_AREA)
        signs = [
            ((x * across, y * down, w * across, h * down), label)
            for (x, y, w, h), label in self.signs
        ]
        x, y, w, h = signs[0][0]
        tilt = cv2.getRotationMatrix2D((x + w / 2, y + h / 2), chance.gauss(0, 4), 1)
        pixels = cv2.warpAffine(pixels, tilt, size, borderMode=cv2.BORDER_REPLICATE)
        if signs[0][1] not in labels.mirrors or chance(0.5):
            return RealSign(pixels, signs)
        mirrored = [
            ((size[0] - x - w, y, w, h), labels.mirrors.get(label, label))
            for (x, y, w, h), label in signs
        ]
        return RealSign(cv2.flip(pixels, 1), mirrored)


def cut_out(pixels: Array, signs: list[tuple[Box, int]]) -> RealSign:
    """About the first of these."""
    x, y, width, height = signs[0][0]
    margin = max(width, height)
    left, top = max(round(x - margin), 0), max(round(y - margin), 0)
    area = pixels[top : round(y + height + margin), left : round(x + width + margin)]
    scale = min(LARGEST / margin, 1)
    near = [
        ((scale * (u - left), scale * (v - top), scale * w, scale * h), label)
        for (u, v, w, h), label in signs
        if -w < u - left < area.shape[1] and -h < v - top < area.shape[0]
    ]
    return RealSign(cv2.resize(area, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA), near)


class RealSigns:
    def __init__(self, photographs: Sequence[Photograph], faces: Faces) -> None:
        self.all: list[RealSign] = []
        for photograph in photographs:
            rows, columns = photograph.pixels.shape[:2]
            signs = [(box, faces.label_of(kind)) for box, kind in photograph.labels]
            for i, ((x, y, width, height), label) in enumerate(signs):
                if label != ANYTHING and 0 < x + width / 2 < columns and 0 < y + height / 2 < rows:
                    self.all.append(cut_out(photograph.pixels, signs[i:] + signs[:i]))
        counts = Counter(sign.signs[0][1] for sign in self.all)
        self.weights = list(accumulate(counts[sign.signs[0][1]] ** -0.3 for sign in self.all))

    def draw(self, chance: Chance) -> RealSign:
        """Those of rare kinds come more often."""
        return chance.choices(self.all, cum_weights=self.weights)[0]


def blend_in(scene: Array, patch: Array, left: int, top: int) -> None:
    """With soft edges, so that the seam tells nothing."""
    rows, columns = (
        np.clip(np.minimum(np.arange(n) + 1, n - np.arange(n)) / (0.12 * n + 1), 0, 1)
        for n in patch.shape[:2]
    )
    area = scene[max(top, 0) : max(top + len(rows), 0), max(left, 0) : max(left + len(columns), 0)]
    if area.size:
        within = np.s_[max(-top, 0) :, max(-left, 0) :]
        own, share = (
            each[within][: area.shape[0], : area.shape[1]]
            for each in (patch, np.outer(rows, columns).astype(np.float32))
        )
        area[:] = cv2.blendLinear(own, area, share, 1 - share)
