"""Common pictograms, as masks, with the proportions left to chance. Few drawings exist of each."""

import math

import cv2
import numpy as np

from rulenav_train import ink
from rulenav_train.chance import Chance
from rulenav_train.ink import Array, Point, floats

UNIT = 50


class Page:
    """From -2 to 2 each way, with y downwards."""

    def __init__(self) -> None:
        self.pixels = np.zeros((4 * UNIT, 4 * UNIT), np.uint8)

    def polygon(self, corners: list[Point], level: int = 255) -> None:
        cv2.fillPoly(self.pixels, [np.int32((floats(corners) + 2) * UNIT)], level)

    def box(self, left: float, top: float, right: float, bottom: float, level: int = 255) -> None:
        self.polygon([(left, top), (right, top), (right, bottom), (left, bottom)], level)

    def disc(self, x: float, y: float, radius: float, level: int = 255) -> None:
        centre = (round((x + 2) * UNIT), round((y + 2) * UNIT))
        cv2.circle(self.pixels, centre, round(radius * UNIT), level, -1)

    def line(self, points: list[Point], width: float) -> None:
        path = [np.int32((floats(points) + 2) * UNIT)]
        cv2.polylines(self.pixels, path, False, 255, max(round(width * UNIT), 1))

    def turn(self, degrees: float) -> None:
        matrix = cv2.getRotationMatrix2D((2 * UNIT, 2 * UNIT), degrees, 1)
        self.pixels = cv2.warpAffine(self.pixels, matrix, self.pixels.shape)

    def mask(self) -> Array:
        return ink.trimmed(self.pixels)


def restyled(chance: Chance, mask: Array) -> Array:
    """As another hand would draw it: bent, leaning, and bolder or finer."""
    page = Page()
    side, scale = len(page.pixels), 130 / max(mask.shape)
    mask = cv2.resize(mask, None, fx=scale, fy=scale * chance.spread(0.8, 1.15))
    page.pixels[25 : 25 + mask.shape[0], 35 : 35 + mask.shape[1]] = mask
    page.turn(chance.gauss(0, 4))
    bends = floats([chance.gauss(0, 3.5) for _ in range(50)]).reshape(5, 5, 2)
    grid = np.stack(np.meshgrid(*[np.arange(side, dtype=np.float32)] * 2), -1)
    field = grid + cv2.resize(bends, (side, side), interpolation=cv2.INTER_CUBIC)
    soft = cv2.GaussianBlur(cv2.remap(page.pixels, field, None, cv2.INTER_LINEAR), (0, 0), 2.2)
    return ink.trimmed(np.uint8(soft > chance.uniform(0.25, 0.65) * soft.max()) * 255)


def draw_car(chance: Chance, page: Page) -> None:
    """From behind, one unit to each side, standing on y = 0."""
    wheel, tyre = chance.uniform(0.15, 0.32), chance.uniform(0.25, 0.42)
    waist = -wheel - chance.uniform(0.45, 0.75)
    roof, crown = waist - chance.uniform(0.4, 0.65), chance.uniform(0.5, 0.7)
    page.box(-1, waist, 1, -wheel)
    page.polygon([(-0.88, waist), (-crown, roof), (crown, roof), (0.88, waist)])
    frame = chance.uniform(0.07, 0.18)
    sill, top = 0.86 - frame, crown - frame
    page.polygon([(-sill, waist), (-top, roof + frame), (top, roof + frame), (sill, waist)], 0)
    lamp = chance.choice((0, 0.1, 0.15))
    for side in (-1, 1):
        page.box(0.9 * side, -wheel, (0.9 - tyre) * side, 0)
        if lamp:
            page.disc(0.68 * side, waist + 0.27, lamp, 0)


def car(chance: Chance) -> Array:
    page = Page()
    draw_car(chance, page)
    return page.mask()


def lorry_from_behind(chance: Chance) -> Array:
    page = Page()
    floor = chance.uniform(0.4, 0.8)
    page.box(-1, -chance.uniform(1, 1.4), 1, floor)
    page.box(-0.9, floor + 0.25, 0.9, floor + 0.4)
    for side in (-1, 1):
        page.box(0.92 * side, floor + 0.08, chance.uniform(0.45, 0.6) * side, floor + 0.65)
    return page.mask()


def lorry(chance: Chance) -> Array:
    """From the side, facing left."""
    page = Page()
    height, joint = chance.uniform(0.85, 1.55), chance.uniform(-0.85, -0.4)
    cab, wheel = -height * chance.uniform(0.6, 0.9), chance.uniform(0.22, 0.34)
    page.box(joint + chance.uniform(0.05, 0.14), -height, 1.6, -chance.uniform(0, 0.2))
    brow = -1.6 + chance.uniform(0.08, 0.45)
    page.polygon([(-1.6, 0.1), (-1.6, cab / 2), (brow, cab), (joint, cab), (joint, 0.1)])
    page.box(brow + 0.05, cab + 0.12, joint - 0.14, cab / 2, 0)
    page.box(-1.6, -0.05, chance.uniform(1.1, 1.6), 0.12)
    for x in (chance.uniform(-1.2, -0.95), chance.uniform(0.65, 1.1)):
        page.disc(x, 0.2, wheel + 0.06, 0)
        page.disc(x, 0.2, wheel)
    return page.mask()


def skid(chance: Chance) -> Array:
    page = Page()
    draw_car(chance, page)
    page.turn(chance.choice((0, 8, 14, 20)) + chance.about(3))
    drop, sway = chance.uniform(0.7, 1.45), chance.uniform(0.15, 0.55)
    width, waves = chance.uniform(0.07, 0.26), chance.uniform(0.7, 1.5)
    spread = chance.choice((-1.3, -0.8, 0.8, 1.2))
    for side in (-1, 1):
        track = [
            (
                side * (0.7 + (spread - 0.7) * t) + sway * math.sin(2 * math.pi * waves * t),
                0.3 + drop * t,
            )
            for t in np.linspace(0, 1, 14).tolist()
        ]
        page.line(track, width)
    return page.mask()


def snowflake(chance: Chance) -> Array:
    page = Page()
    width, twig = chance.uniform(0.06, 0.24), chance.uniform(0.25, 0.5)
    forks = chance.choice(((1.0,), (0.7, 1.1), (0.5, 0.85, 1.2)))
    first = chance.choice((0, 30, 30))
    for arm in range(6):
        angle = math.radians(first + 60 * arm)
        x, y = math.cos(angle), math.sin(angle)
        page.line([(0, 0), (1.6 * x, 1.6 * y)], width)
        for at in forks:
            for turn in (angle - 0.9, angle + 0.9):
                end = (at * x + twig * math.cos(turn), at * y + twig * math.sin(turn))
                page.line([(at * x, at * y), end], width)
    return page.mask()


def bumps(count: int, chance: Chance) -> Array:
    page = Page()
    height, base = chance.uniform(0.25, 0.7), chance.uniform(0.1, 0.45)
    reach = chance.uniform(1.0, 1.6)
    crest = [
        (reach * (2 * t - 1), -height * math.sin(math.pi * count * t) ** 2)
        for t in np.linspace(0, 1, 30).tolist()
    ]
    page.polygon([(-1.6, base), (-1.6, 0), *crest, (1.6, 0), (1.6, base)])
    return page.mask()


def circling_arrows(chance: Chance) -> Array:
    page = Page()
    first, sweep = chance.uniform(0, 120), chance.uniform(42, 72)
    width, wing = chance.uniform(0.2, 0.48), chance.uniform(0.18, 0.32)
    for arrow in range(3):
        end = first + 120 * arrow + sweep
        page.line(ink.arc((0, 0), 1.2, end - sweep, end), width)
        corners = ((1.2 - width / 2 - wing, end), (1.2 + width / 2 + wing, end), (1.2, end + 36))
        page.polygon([ink.arc((0, 0), radius, at, at)[0] for radius, at in corners])
    return ink.mirrored(page.mask()) if chance(0.35) else page.mask()


def zigzag(chance: Chance) -> Array:
    """A double bend, first to the left, with sharp corners and no head."""
    page = Page()
    side, width = chance.uniform(0.35, 0.65), chance.uniform(0.28, 0.5)
    slope, middle = chance.uniform(-0.35, 0.4), chance.uniform(-0.1, 0.3)
    top = (-side + chance.choice((0, 0, 0.5)), -chance.uniform(0.9, 1.3))
    page.line([(side, 1.3), (side, middle + slope), (-side, middle - slope), top], width)
    return page.mask()


def bicycle(chance: Chance) -> Array:
    """Facing left."""
    page = Page()
    width, wheel = chance.uniform(0.06, 0.2), chance.uniform(0.55, 0.7)
    for x in (-1, 1):
        page.disc(x, 0.5, wheel)
        page.disc(x, 0.5, wheel - width, 0)
    top = -chance.uniform(0.25, 0.5)
    page.line([(-0.7, top), (0.45, top), (1, 0.5), (0.1, 0.5), (-0.7, top)], width)
    page.line([(-1, 0.5), (-0.62, top - 0.35), (-0.3, top - 0.38)], width)
    page.line([(0.1, 0.5), (0.5, top - 0.2)], width)
    page.line([(0.3, top - 0.22), (0.72, top - 0.22)], 1.4 * width)
    return page.mask()


def draw_walker(chance: Chance, page: Page, x: float, height: float) -> None:
    """Facing left, standing on y = 1.3."""
    lean, stride = chance.uniform(0, 0.14), chance.uniform(0.1, 0.3)
    limb = height * chance.uniform(0.07, 0.11)

    def at(across: float, up: float) -> Point:
        return x + height * across, 1.3 - height * up

    hip, neck = at(0, 0.45), at(-lean, 0.74)
    page.disc(*at(-1.3 * lean, 0.92), 0.085 * height)
    page.line([hip, neck], limb * chance.uniform(1.6, 2.3))
    if chance(0.3):
        page.polygon([neck, at(-0.2, 0.33), at(0.2, 0.33)])
    page.line([hip, at(-0.7 * stride, 0.27), at(-stride * chance.uniform(0.6, 1), 0)], limb)
    page.line([hip, at(0.4 * stride, 0.24), at(stride, chance.choice((0, 0, 0.15)))], limb)
    for side in (-1, 1):
        elbow, hand = at(0.15 * side - lean, 0.6), chance.uniform(0.45, 0.62)
        page.line([neck, elbow, at(side * chance.uniform(0.18, 0.32) - lean, hand)], 0.8 * limb)


def walker(chance: Chance) -> Array:
    page = Page()
    draw_walker(chance, page, 0, 2.8)
    return page.mask()


def two_walkers(chance: Chance) -> Array:
    page = Page()
    gap = chance.choice((-1, 1)) * chance.uniform(0.5, 0.75)
    draw_walker(chance, page, gap, 2.6)
    draw_walker(chance, page, -gap, chance.uniform(1.6, 2.2))
    return page.mask()


def major_road(chance: Chance) -> Array:
    """A broad, pointed stroke, crossed by a thin one."""
    page = Page()
    half, notch = chance.uniform(0.25, 0.48), chance.choice((0, 0.3, 0.45))
    shoulder = -1.3 + half * chance.uniform(1, 2)
    side = [(half, shoulder), (half, 1.3)]
    page.polygon([(0, -1.3), *side, (0, 1.3 - notch), *((-x, y) for x, y in reversed(side))])
    reach, level, bar = (chance.uniform(*span) for span in ((0.7, 1.1), (0, 0.3), (0.09, 0.2)))
    page.box(-reach, level - bar, reach, level + bar)
    return page.mask()


def doodle(chance: Chance) -> Array:
    """A mark that is no arrow, and means nothing."""
    page = Page()
    for _ in range(chance.randint(1, 4)):
        x, y, kind = chance.gauss(0, 0.45), chance.gauss(0, 0.45), chance.random()
        if kind < 0.3:
            radius = chance.uniform(0.3, 1.1)
            page.disc(x, y, radius)
            page.disc(x, y, radius * chance.choice((0, 0.6, 0.8)), 0)
        elif kind < 0.65:
            across, down = chance.spread(0.12, 1.3), chance.spread(0.12, 1.3)
            page.box(x - across, y - down, x + across, y + down)
        else:
            points = [(chance.about(1.3), chance.about(1.3)) for _ in range(chance.randint(2, 4))]
            page.line(points, chance.uniform(0.12, 0.45))
    page.disc(0, 0, 0.1)
    return page.mask()
