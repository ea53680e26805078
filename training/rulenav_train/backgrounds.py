"""Scenes to stand signs in: photographs with their own signs painted out, and rendered streets."""

from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np

from rulenav_train import clutter
from rulenav_train.camera import Box
from rulenav_train.chance import Chance
from rulenav_train.ink import Array
from rulenav_train.photographs import Photograph, read_picture, share_of

LONGEST_SIDE = 3000
# The share of a picture that signs may cover. More would leave mostly smears.
MOST_PAINTED = 0.1
# The mean level under which a photograph was taken at night.
DARK = 60


def paint_out(pixels: Array, box: Box) -> None:
    x, y, width, height = box
    left, top = max(round(x - 0.08 * width), 0), max(round(y - 0.08 * height), 0)
    area = pixels[top : round(y + 1.08 * height), left : round(x + 1.08 * width)]
    if area.size:
        # What lies to each side runs across it.
        area[:] = cv2.resize(area[:, [0, -1]], area.shape[1::-1])


def street_part(pixels: Array) -> Array:
    if (scale := LONGEST_SIDE / max(pixels.shape)) < 1:
        pixels = cv2.resize(pixels, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    height, width = pixels.shape[:2]
    # The rest of a panorama is sky and the camera's car.
    return pixels[height // 5 : 2 * height // 3].copy() if width == 2 * height else pixels


def restyled(chance: Chance, area: Array) -> Array:
    """A few photographs have too few shapes and colours."""
    if chance(0.5):
        area = cv2.flip(area, 1)
    if chance(0.15):
        area = cv2.rotate(area, chance.randrange(3))
    if chance(0.06):
        area = 255 - area
    if chance(0.2):
        order = np.eye(3, dtype=np.float32)[chance.sample(range(3), 3)]
        vivid = chance.uniform(1, 2.4)
        area = cv2.transform(area, vivid * order + (1 - vivid) / 3)
    return area


class Backdrop:
    def __init__(self, pixels: Array) -> None:
        self.pixels = pixels
        self.half = cv2.resize(pixels, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
        colour = np.array(cv2.mean(self.half)[:3]) + 1
        self.night = bool(colour.mean() < DARK)
        # What takes out a camera's cast.
        self.balance = np.diag(colour.mean() / colour)

    def area(self, chance: Chance, extent: float, coarse: bool) -> Array:
        pixels, squeeze = self.half if coarse else self.pixels, chance.spread(0.75, 1.33)
        height, width = pixels.shape[:2]
        across, down = (
            max(round(min(length / (1 + coarse), limit)), 2)
            for length, limit in ((extent * squeeze, width), (extent / squeeze, height))
        )
        left, top = chance.randint(0, width - across), round(chance.triangular(0, height - down))
        return pixels[top : top + down, left : left + across]


def without_signs(photograph: Photograph) -> Backdrop:
    pixels = photograph.pixels.copy()
    for box, _ in photograph.labels:
        paint_out(pixels, box)
    return Backdrop(street_part(pixels))


class Backgrounds:
    def __init__(self, photographs: Sequence[Photograph], rendered: Path, held_out: bool) -> None:
        self.real = [
            without_signs(each)
            for each in photographs
            if sum(box[2] * box[3] for box, _ in each.labels) < MOST_PAINTED * each.pixels.size / 3
        ]
        self.areas = np.cumsum([each.pixels.size for each in self.real]).tolist()
        self.rendered = [Backdrop(read_picture(file)) for file in share_of(rendered, held_out)]
        self.real_share = 0.9
        # Squares about what the networks took for a sign, with its width and height.
        self.mistakes: list[tuple[Array, float, float]] = []

    def view(self, chance: Chance, extent: float, side: int) -> tuple[Array, bool]:
        """A square of `side` pixels, from about `extent` of a picture's, and whether it is dark."""
        if self.real and chance(self.real_share):
            [backdrop] = chance.choices(self.real, cum_weights=self.areas)
        else:
            backdrop = chance.choice(self.rendered)
        # Most of a picture is sky or road, which teaches little.
        areas = (backdrop.area(chance, extent, extent > 1.8 * side) for _ in range(2))
        area = cv2.resize(max(areas, key=lambda each: cv2.meanStdDev(each)[1][1, 0]), (side, side))
        if chance(0.7 if backdrop.night else 0.3):
            area = cv2.transform(area, backdrop.balance)
        return restyled(chance, area), backdrop.night

    def anywhere(self, chance: Chance, extent: float, side: int) -> tuple[Array, bool]:
        kind = chance.random()
        if kind < 0.01:
            return clutter.twigs(chance, side), False
        if kind < 0.04:
            return clutter.facade(chance, side), False
        return self.view(chance, extent, side)
