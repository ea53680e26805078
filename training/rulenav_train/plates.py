"""Blank plates of the world's shapes, with borders and colours that vary."""

import math

import cv2
import numpy as np

from rulenav_train.chance import Chance
from rulenav_train.ink import Array

type Colour = tuple[int, int, int]

SIDE = 160
# Blue, green, red.
PAINTS: dict[str, Colour] = {
    "white": (245, 245, 245),
    "black": (25, 25, 25),
    "grey": (125, 125, 125),
    "red": (30, 22, 205),
    "blue": (175, 85, 12),
    "yellow": (20, 200, 245),
    "orange": (25, 130, 245),
    "green": (70, 135, 10),
    "brown": (30, 60, 110),
}


class Plate:
    """Lengths are shares of its half-width, from its centre."""

    def __init__(self, chance: Chance, aspect: float = 1) -> None:
        self.chance = chance
        self.pixels = np.zeros((round(SIDE / aspect), SIDE, 4), np.uint8)
        self.centre = np.array([SIDE / 2, SIDE / aspect / 2])
        self.room = 0.7
        self.half_height = 1 / aspect

    def at(self, x: float, y: float) -> Array:
        return self.centre + np.array([x, y]) * (SIDE / 2 - 1)

    def disc(self, paint: str, radius: float, x: float = 0, y: float = 0) -> None:
        centre = tuple(int(8 * value) for value in self.at(x, y))
        size = int(4 * radius * (SIDE - 2))
        cv2.circle(self.pixels, centre, size, (*PAINTS[paint], 255), -1, shift=3)

    def polygon(self, paint: str, corners: list[tuple[float, float]], rounding: float = 0) -> None:
        points = [np.array([self.at(x, y) for x, y in corners], np.int32)]
        cv2.fillPoly(self.pixels, points, (*PAINTS[paint], 255))
        if rounding:
            width = max(round(rounding * SIDE), 1)
            cv2.polylines(self.pixels, points, True, (*PAINTS[paint], 255), width)

    def regular(
        self, paint: str, count: int, radius: float, turn: float, rounding: float = 0
    ) -> None:
        angles = (math.radians(turn + 360 * corner / count) for corner in range(count))
        self.polygon(
            paint, [(radius * math.sin(a), -radius * math.cos(a)) for a in angles], rounding
        )

    def panel(self, paint: str, inset: float) -> None:
        x, y = 0.94 - inset, self.half_height - 0.06 - inset
        self.polygon(paint, [(-x, -y), (x, -y), (x, y), (-x, y)], 0.06)

    def band(
        self, paint: str, degrees: float, width: float, reach: float, offset: float = 0
    ) -> None:
        """Turned clockwise from level."""
        c, s = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
        near, far = offset - width / 2, offset + width / 2
        corners = [(-reach, near), (reach, near), (reach, far), (-reach, far)]
        self.polygon(paint, [(x * c - y * s, x * s + y * c) for x, y in corners])

    def stamp(
        self, mask: Array, paint: str, width: float, height: float, y: float = 0, x: float = 0
    ) -> None:
        """Stretches the mask to that size."""
        size = np.maximum(np.int32(np.array([width, height]) * SIDE / 2), 1)
        size = np.minimum(size, self.pixels.shape[1::-1])
        corner = self.at(x + self.chance.about(0.03), y + self.chance.about(0.03)) - size / 2
        left, top = np.clip(corner.astype(int), 0, np.array(self.pixels.shape[1::-1]) - size)
        area = self.pixels[top : top + size[1], left : left + size[0]]
        inked = cv2.resize(mask, tuple(size), interpolation=cv2.INTER_AREA) > 127
        area[inked & (area[..., 3] > 0), :3] = PAINTS[paint]

    def paste(self, pixels: Array, share: float, y: float) -> None:
        """Another face, as a square that takes this share of the width."""
        side = min(round(share * SIDE), len(self.pixels))
        pixels = cv2.resize(pixels, (side, side))
        left, top = np.maximum(np.int32(self.at(-share, y - share)), 0)
        area = self.pixels[top : top + side, left : left + side]
        pixels = pixels[: area.shape[0], : area.shape[1]]
        np.copyto(area[..., :3], pixels[..., :3], where=pixels[..., 3:] > 230)

    def fit(self, mask: Array, paint: str, y: float = 0, share: float = 1) -> None:
        """Keeps the mask's proportions, roughly, within the plate's room."""
        height, width = mask.shape
        width *= self.chance.spread(0.87, 1.15)
        extent = (max(width, height) + math.hypot(width, height)) / 2
        scale = 2 * self.room * share * self.chance.uniform(0.8, 1.04) / extent
        self.stamp(mask, paint, scale * width, scale * height, y)


def ring(chance: Chance, border: str = "red", fill: str = "") -> Plate:
    plate = Plate(chance)
    outer = chance.choice((1, 1, 0.97, 0.93))
    plate.disc("white" if chance(0.8) else "black", 0.995)
    plate.disc(border, outer)
    plate.room = outer - chance.uniform(0.08, 0.3)
    plate.disc(fill or ("yellow" if chance(0.1) else "white"), plate.room)
    return plate


def disc(chance: Chance, paint: str, rim: str = "white") -> Plate:
    plate = Plate(chance)
    plate.disc(rim, 0.995)
    plate.disc(paint, chance.choice((1, 0.97, 0.94, 0.9)))
    plate.room = chance.uniform(0.78, 0.9)
    return plate


def panel(chance: Chance, paint: str, aspect: float) -> Plate:
    plate = Plate(chance, aspect)
    plate.panel(paint, 0)
    if chance(0.8):
        inset = chance.choice((0, 0.04))
        plate.panel("black" if paint in ("white", "yellow", "orange") else "white", inset)
        plate.panel(paint, inset + chance.uniform(0.03, 0.06))
    plate.room = 0.85
    return plate


def triangle(chance: Chance, turn: float = 0, border: str = "red", fill: str = "white") -> Plate:
    plate = Plate(chance)
    rounding, outer = chance.uniform(0.03, 0.13), chance.choice((1, 0.95, 0.91))
    radius = (1 - rounding) / math.cos(math.radians(30))
    plate.centre[1] += (0.25 if turn == 0 else -0.25) * radius * SIDE / 2
    plate.regular("white", 3, radius, turn, rounding)
    plate.regular(border, 3, radius * outer, turn, rounding)
    inner = (
        radius * outer + 2 * rounding - 2 * chance.uniform(0.1 if border == "black" else 0.15, 0.24)
    )
    plate.regular(fill, 3, inner, turn)
    plate.room = 0.56 * inner
    return plate


def diamond(chance: Chance, paint: str, line: str = "black") -> Plate:
    plate = Plate(chance)
    for colour, radius in ((paint, 0.94), (line, 0.9), (paint, chance.uniform(0.82, 0.86))):
        plate.regular(colour, 4, radius, 0, 0.06)
    plate.room = 0.62
    return plate


def warning(chance: Chance) -> Plate:
    kind = chance.random()
    if kind < 0.6:
        return triangle(chance)
    if kind < 0.78:
        return triangle(chance, border=chance.choice(("red", "black")), fill="yellow")
    return diamond(chance, "yellow" if chance(0.85) else "orange")
