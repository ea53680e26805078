"""Marks for a plate, as masks: arrows, bands and lettering of many styles."""

import math
import sys
from functools import cache, lru_cache
from itertools import pairwise
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from rulenav_train.chance import Chance

type Array = Any
type Point = tuple[float, float]

PAGE = 200
FONTS = (
    *("DejaVuSans-Bold", "DejaVuSans", "DejaVuSansCondensed-Bold", "OpenSans-Bold"),
    *("OpenSans-SemiBold", "OpenSans-CondensedBold", "OpenSans-CondensedSemiBold", "Roboto-Bold"),
    *("Roboto-Medium", "Roboto-Regular", "RobotoCondensed-Bold", "RobotoCondensed-Medium"),
    *("RobotoCondensed-Regular", "Ubuntu-B", "Ubuntu-M", "Ubuntu-C"),
)
ALPHABETS = (*["AEIOUBCDFGHKLMNPRSTVWY__"] * 2, "aeioubdghklmnprstv_", "AEKMPST0123456789-_")


def floats(values: Any) -> Array:
    return np.asarray(values, np.float32)


def trimmed(mask: Array) -> Array:
    x, y, width, height = cv2.boundingRect(mask)
    return mask[y : y + height, x : x + width] if width else mask


def mirrored(image: Array) -> Array:
    return cv2.flip(image, 1)


@cache
def font(name: str) -> Any:
    return ImageFont.truetype(Path(sys.prefix) / f"fonts/{name}.ttf", 56)


@lru_cache(4096)
def typeset(text: str, style: str) -> Array:
    lines = text.split("\n")
    page = Image.new("L", (60 * max(map(len, lines)) + 20, 70 * len(lines) + 20))
    ImageDraw.Draw(page).text((8, 4), text, 255, font(style), align="center", spacing=2)
    return trimmed(np.asarray(page))


def lettering(chance: Chance, text: str) -> Array:
    return typeset(text, chance.choice(FONTS))


def scribble(chance: Chance, lines: int) -> str:
    """Words that mean nothing."""
    letters = chance.choice(ALPHABETS)
    words = ("".join(chance.choices(letters, k=chance.randint(3, 9))) for _ in range(lines))
    return "\n".join(word.replace("_", " ", 1).replace("_", "E") for word in words)


@cache
def numbered_line(number: int) -> Array:
    chance = Chance(number)
    return lettering(chance, scribble(chance, 1))


def any_line(chance: Chance) -> Array:
    """Setting type is slow, so there are only so many."""
    return numbered_line(chance.randrange(1500))


def arc(centre: Point, radius: float, start: float, end: float) -> list[Point]:
    angles = np.radians(np.linspace(start, end, 9))
    return [(centre[0] + radius * math.cos(a), centre[1] - radius * math.sin(a)) for a in angles]


def branch(chance: Chance, way: str, alone: bool, radius: float) -> list[Point]:
    """From a stem that rises along x = 0 from y = 1. The way is never to the right."""
    reach = chance.uniform(0.4, 1.05)
    if way == "straight":
        return [(0, 1), (0, -chance.uniform(0.3, 0.85))]
    if way == "back":
        half = chance.uniform(0.35, 0.55)
        top = half - chance.uniform(0.5, 0.9) if alone else 0.35
        end = chance.uniform(0.2, 0.75) if alone else 0.6
        return [(0, 1), *arc((-half, top), half, 0, 180), (-2 * half, end)]
    level = -chance.uniform(0, 0.6) if alone else chance.uniform(-0.1, 0.3)
    sweep = 90 if radius < 0.35 or chance(0.7) else chance.uniform(55, 85)
    bend = arc((-radius, level + radius), radius, 0, sweep)
    run, angle = max(reach - radius, 0.12), math.radians(sweep)
    tip = (bend[-1][0] - run * math.sin(angle), bend[-1][1] - run * math.cos(angle))
    return [(0, 1), *bend, tip]


def head_outline(chance: Chance, width: float, alone: bool) -> list[Point]:
    """Half of it, from the tip back to the shaft, as (along, across) from the shaft's end."""
    half = width / 2
    if alone and chance(0.07):
        return [(half * chance.uniform(1, 2), 0), (0, half)]
    span = half + chance.uniform(0.08, 0.5 if alone else 0.34)
    length = span * chance.spread(0.9, 2.1)
    if chance(0.25):
        # A chevron, whose arms are cut along the shaft, as in Britain, Germany and Sweden.
        arm = min(width * chance.uniform(1, 1.7), 0.9 * span)
        slope = chance.uniform(0.9, 1.25)
        wing = arm + slope * (half - span)
        return [(arm + slope * half, 0), (wing, span), (wing - arm, span), (0, half)]
    barb = chance.choice((0, 0, 0, 0.2, 0.45, 0.7)) * span
    return [(min(length, 0.95), 0), (-barb, span), (0, half)]


def stroke(chance: Chance, paths: list[list[Point]], heads: bool = True) -> Array:
    page = np.zeros((PAGE, PAGE), np.uint8)
    unit = PAGE / 4.4
    width = chance.uniform(0.13, 0.5 if len(paths) == 1 else 0.36)
    head = head_outline(chance, width, len(paths) == 1)
    flare = chance.uniform(1.1, 1.6) if chance(0.12) else 1
    for path in paths:
        points = np.array(path)
        shapes = []
        for index, (start, end) in enumerate(pairwise(points)):
            along = (end - start) / (math.dist(start, end) + 1e-9)
            across = np.array([-along[1], along[0]])
            side = across * width / 2
            foot = side * (flare if index == 0 else 1)
            shapes.append([start + foot, end + side, end - side, start - foot])
        corners = points[1:-1] * unit + PAGE / 2
        for x, y in corners:
            cv2.circle(
                page, (round(8 * x), round(8 * y)), round(4 * width * unit), 255, -1, shift=3
            )
        if heads:
            outline = head + [(u, -v) for u, v in reversed(head)]
            shapes.append([end + along * u + across * v for u, v in outline])
        for shape in shapes:
            cv2.fillPoly(page, [np.int32(8 * (np.array(shape) * unit + PAGE / 2))], 255, shift=3)
    return trimmed(page)


def arrow(chance: Chance, ways: tuple[str, ...]) -> Array:
    """Each way is straight, left, right or back."""
    if ways == ("straight",):
        return pointer(chance, 0)
    radius = chance.choice((0.01, 0.15, chance.uniform(0.25, 0.7), chance.uniform(0.25, 0.7)))
    seed = chance.random()
    paths = []
    for way in ways:
        # Left and right are mirror images.
        own = Chance(seed) if way in ("left", "right") else chance
        alone = len(ways) == 1 if way == "back" else "straight" not in ways
        path = branch(own, way, alone, radius)
        paths.append([(-x, y) for x, y in path] if way == "right" else path)
    return stroke(chance, paths)


def pointer(chance: Chance, degrees: float) -> Array:
    """A straight arrow, turned clockwise from upwards."""
    x, y = math.sin(math.radians(degrees)), -math.cos(math.radians(degrees))
    length = chance.uniform(0, 0.9)
    return stroke(chance, [[(-x, -y), (length * x, length * y)]])


def bend(chance: Chance) -> Array:
    """To the left."""
    radius = chance.uniform(0.5, 1.2)
    curve = arc((-radius, chance.uniform(0, 0.5)), radius, 0, chance.uniform(45, 85))
    return stroke(chance, [[(0, 1), *curve]], chance(0.45))


def double_bend(chance: Chance) -> Array:
    """First to the left."""
    side, waist = chance.uniform(0.25, 0.5), chance.uniform(-0.1, 0.3)
    middle = [(side, 0.5 - waist), (-side, waist - 0.1), (-side, waist - 0.35)]
    path = [(side, 1.0), *middle, (chance.uniform(-side, side), -0.85)]
    return stroke(chance, [path], chance(0.4))


def exclamation(chance: Chance) -> Array:
    page = np.zeros((120, 60), np.uint8)
    top, foot, dot = chance.randint(9, 15), chance.randint(4, 10), chance.randint(9, 14)
    cv2.fillPoly(
        page,
        [np.array([(30 - top, 10), (30 + top, 10), (30 + foot, 80), (30 - foot, 80)], np.int32)],
        255,
    )
    cv2.ellipse(page, (30, 10), (top, chance.randint(1, 9)), 0, 0, 360, 255, -1)
    cv2.circle(page, (30, 103), dot, 255, -1)
    return trimmed(page)
