"""Night, and the lights that fill it. Few photographs that may be trained on were taken then."""

from functools import cache

import cv2
import numpy as np

from rulenav_train import ink, pictograms
from rulenav_train.camera import CLOUDS, LEVELS, patch_of
from rulenav_train.chance import Chance
from rulenav_train.ink import Array, floats

# As blue, green and red in linear light: tail lights, amber, signal green, lamps and neon.
HUES = (
    *[(0.012, 0.025, 1), (0.003, 0.07, 1), (0.05, 0.02, 1)] * 2,
    *((0.02, 0.3, 1), (0.1, 0.45, 1), (0.55, 1, 0.03), (1, 0.2, 0.05), (0.8, 0.05, 0.7)),
    *[(0.8, 0.9, 1), (1, 0.9, 0.75), (0.4, 0.75, 1)] * 2,
)
SIDE = 64
KINDS = 2000
CORNERS = ((-1, -1), (1, -1), (1, 1), (-1, 1))


def shape_of(chance: Chance) -> Array:
    kind, page = chance.random(), pictograms.Page()
    if kind < 0.3:
        page.disc(0, 0, 1.5)
        if chance(0.35):
            page.disc(0, 0, chance.uniform(0.5, 1.25), chance.choice((0, 40)))
    elif kind < 0.5:
        # Tubes, brake lights, and lamps in rows.
        count, half = chance.choice((1, 1, 2, 3, 5)), chance.spread(0.1, 0.6)
        for index in range(count):
            x = 3 * (index + 0.5) / count - 1.5
            page.line([(x - 0.8 / count, 0), (x + 0.8 / count, chance.gauss(0, 0.04))], 2 * half)
    elif kind < 0.62:
        page.polygon(
            [(x * chance.uniform(0.8, 1.6), y * chance.uniform(0.2, 1)) for x, y in CORNERS]
        )
        for _ in range(chance.randint(0, 2)):
            y = chance.about(0.5)
            page.box(-2, y - 0.08, 2, y + 0.08, chance.choice((0, 40)))
    elif kind < 0.7:
        return (
            ink.pointer(chance, chance.choice((-90, 0, 90)))
            if chance(0.3)
            else pictograms.walker(chance)
        )
    elif kind < 0.85:
        return ink.any_line(chance)
    else:
        return pictograms.doodle(chance)
    return page.mask()


@cache
def glow(number: int) -> Array:
    """Levels to add to a picture. A bright light burns out in the middle, which leaves a ring."""
    chance = Chance(f"light {number}")
    shape, light = shape_of(chance), np.zeros((SIDE, SIDE), np.float32)
    scale = SIDE / 2 / max(shape.shape)
    height, width = (max(round(scale * side), 2) for side in shape.shape)
    top, left = (SIDE - height) // 2, (SIDE - width) // 2
    shape = cv2.resize(shape, (width, height), interpolation=cv2.INTER_AREA)
    light[top : top + height, left : left + width] = shape / 255
    facets = cv2.resize(patch_of(chance, CLOUDS, 200, 200), (SIDE, SIDE))
    light *= np.exp(facets * chance.uniform(0, 0.9))
    if chance(0.25):
        # A figure that is dark on a lit ground, as in a pedestrian signal.
        figure = cv2.resize(pictograms.doodle(chance), (width // 2 + 1, height // 2 + 1))
        area = light[top + height // 4 :, left + width // 4 :][: len(figure), : figure.shape[1]]
        area *= 1 - figure / 270
    halo = cv2.GaussianBlur(light, (0, 0), chance.uniform(2.5, 5.5)) * chance.spread(0.03, 0.6)
    light = cv2.GaussianBlur(light, (0, 0), chance.spread(0.5, 2.5)) + halo
    light = light[..., None] * floats(chance.choice(HUES)) * chance.spread(0.2, 30)
    return cv2.convertScaleAbs(
        np.sqrt(light) * np.outer(*[np.hanning(SIDE) ** 0.4] * 2)[..., None], alpha=255
    )


def shine(chance: Chance, scene: Array, x: float, y: float, size: float) -> None:
    """Adds a light whose bright part is about `size` pixels long."""
    width, height = (max(round(2 * size * chance.spread(0.75, 1.2)), 2) for _ in range(2))
    light = cv2.resize(glow(chance.randrange(KINDS)), (width, height))
    left, top = round(x - width / 2), round(y - height / 2)
    area = scene[max(top, 0) : max(top + height, 0), max(left, 0) : max(left + width, 0)]
    if area.size:
        light = light[max(-top, 0) :, max(-left, 0) :][: area.shape[0], : area.shape[1]]
        area[:] = cv2.add(area, light)


def after_dark(chance: Chance, scene: Array, lights: int, size: float) -> Array:
    """The scene by night, with that many lights of up to `size` pixels."""
    levels = LEVELS ** chance.uniform(1, 1.8) * chance.spread(0.2, 0.8)
    if chance(0.5):
        # What was brightest was the sky.
        levels = levels * np.clip((chance.uniform(0.75, 1) - LEVELS) * 5, 0.12, 1)
    scene = cv2.LUT(scene, np.uint8(255 * levels + chance.uniform(3, 22)))
    height, width = scene.shape[:2]
    for _ in range(lights):
        x, y = chance.uniform(0, width), chance.uniform(0, height)
        shine(chance, scene, x, y, size * chance.spread(0.1, 1))
    return scene
