"""What weather, light and a camera do to a sign and its scene."""

import math

import cv2
import numpy as np

from rulenav_train.chance import Chance
from rulenav_train.ink import Array, floats

type Box = tuple[float, float, float, float]

NOISE = np.random.default_rng(0).standard_normal((512, 512, 3), np.float32)
CLOUDS = cv2.resize(NOISE[:24, :24, 0], (512, 512), interpolation=cv2.INTER_CUBIC)
GREY = (0.11, 0.59, 0.3)
# What multiplies a BGRA face, in 128ths: soft or sharp, faint or deep.
SHADES = [
    cv2.merge(
        [np.uint8(128 + depth * np.tanh(sharpness * CLOUDS[::4, ::4]))] * 3
        + [np.full((128, 128), 128, np.uint8)]
    )
    for depth in (10, 22, 35, 50)
    for sharpness in (0.5, 2, 8)
]
LEVELS = np.arange(256, dtype=np.float32) / 255
LINEAR = LEVELS**2
FINE_GRAIN, COARSE_GRAIN = NOISE, cv2.GaussianBlur(NOISE, (5, 5), 0.9) * 2.4
# A logarithm, so that a sign in the shade has the contrast of one in the sun.
TONE = np.uint8(np.round(255 * np.log1p(np.arange(256) / 16) / math.log1p(255 / 16)))


def patch_of(chance: Chance, field: Array, height: int, width: int) -> Array:
    top, left = chance.randint(0, len(field) - height), chance.randint(0, len(field) - width)
    return field[top : top + height, left : left + width]


def any_colour(chance: Chance) -> tuple[float, ...]:
    level, vivid = chance.uniform(15, 240), chance.choice((8, 8, 30, 110))
    return tuple(min(max(level + chance.about(vivid), 0), 255) for _ in range(3))


def any_gain(chance: Chance, scene: Array) -> float:
    """The light on a sign, beside that of the scene behind it."""
    level = sum(cv2.mean(scene)) / 3
    usual: float = max(level / 140, 0.22) ** 0.75
    if chance(0.14):
        # Against the sky, or in the headlights.
        return chance.spread(0.13, 0.4) if level > 90 else chance.uniform(0.8, 1.3)
    return min(usual * chance.spread(0.5, 1.6), 1.1)


def weathered(chance: Chance, pixels: Array, gain: float) -> Array:
    """A face with stickers, faded paint and its own light. Its colours stay premultiplied."""
    height, width = pixels.shape[:2]
    if chance(0.13):
        marked = pixels.copy()
        for _ in range(chance.randint(1, 3)):
            x, y = chance.randrange(width), chance.randrange(height)
            corner = (x + chance.randint(0, width // 6), y + chance.randint(0, height // 7))
            cv2.rectangle(marked, (x, y), corner, (*any_colour(chance), 255), -1)
        pixels = cv2.copyTo(marked, pixels[..., 3] // 255, pixels.copy())
    saturation = chance.uniform(0.3, 0.75) if chance(0.3) else chance.uniform(0.75, 1.1)
    haze = chance.uniform(0.2, 0.5) if chance(0.15) else chance.uniform(0, 0.2)
    # The sun bleaches red long before black.
    bleaching = chance.uniform(0.1, 0.6) * saturation * (1 - haze) if chance(0.18) else 0
    matrix = [[0.0] * 4 for _ in range(3)] + [[0, 0, 0, 1]]
    for channel, row in enumerate(matrix[:3]):
        # Red paint turns orange or pink, and blue turns cyan or violet. White stays white.
        first, second, cast = (
            chance.about(0.08),
            chance.about(0.08),
            gain * (1 + chance.about(0.08)),
        )
        for other, drift in enumerate((first, second, -first - second)):
            share = saturation * (other == channel) + (1 - saturation) * GREY[other] + drift
            row[other] = cast * (1 - haze) * share
        row[3] = cast * haze * 0.8
        if channel < 2:
            row[2] += cast * bleaching
            row[1] -= cast * bleaching
    lit = cv2.transform(pixels, floats(matrix))
    if chance(0.3):
        # Shadows of leaves, dirt and glare.
        shade = cv2.resize(patch_of(chance, chance.choice(SHADES), 20, 20), (width, height))
        lit = cv2.multiply(lit, shade, scale=1 / 128)
    return lit


def blurred(chance: Chance, light: Array, blur: float) -> Array:
    """`blur` is the most, in pixels, that the lens and motion may spread a point."""
    if chance(0.17):
        reach, angle = min(2.2 * blur * chance.random(), 3), chance.gauss(0, 0.6)
        kernel = np.zeros((7, 7), np.float32)
        for step in range(-3, 4):
            along = reach * step / 3
            kernel[round(3 + along * math.sin(angle)), round(3 + along * math.cos(angle))] += 1 / 7
        light = cv2.filter2D(light, -1, kernel)
    if chance(0.7):
        light = cv2.GaussianBlur(light, (0, 0), 0.35 + blur * chance.random() ** 2)
    return light


def exposed(chance: Chance, light: Array, night: bool) -> Array:
    """From linear light to levels, through a windscreen that may glare, under lamps of any hue."""
    level = math.sqrt(sum(cv2.mean(light)) / 3) + 0.004
    kind = chance.random()
    exposure = chance.spread(
        *((0.12, 0.5) if kind < 0.18 else (1.3, 2.6) if kind < 0.3 else (0.7, 1.3))
    )
    # No camera leaves a whole scene black or white.
    exposure = min(max(exposure, min(chance.spread(0.07, 0.2) / level, 2.5)), max(0.8 / level, 1))
    coloured = chance(0.4 if night else 0.08)
    warmth, tint = (
        chance.gauss(0, 0.3 if coloured else 0.08),
        chance.gauss(0, 0.14 if coloured else 0.03),
    )
    gains = [(exposure * math.exp(shift)) ** 2 for shift in (-warmth, tint, warmth)]
    matrix = np.zeros((3, 4), np.float32)
    matrix[:, :3] = np.diag(gains)
    if chance(0.35 if night else 0.15):
        glare = (level * exposure) ** 2 * chance.spread(0.1, 2.5 if night else 1.5)
        hues = [math.exp(chance.gauss(0, 0.4 if night else 0.12)) for _ in range(3)]
        matrix[:, 3] = [
            glare * hue * gain / exposure**2 for hue, gain in zip(hues, gains, strict=True)
        ]
        matrix /= 1 + 1.5 * glare
    levels = cv2.convertScaleAbs(cv2.sqrt(cv2.transform(light, matrix)), alpha=255)
    floor = 0.08 * chance.random() ** 3
    return cv2.LUT(
        levels, np.uint8(255 * (floor + (1 - floor) * LEVELS ** chance.spread(0.8, 1.3)))
    )


def processed(chance: Chance, scene: Array) -> Array:
    """Noise, and what a camera does about it."""
    level = sum(cv2.mean(scene)) / 3
    if chance(0.65):
        grain = patch_of(chance, FINE_GRAIN if chance(0.55) else COARSE_GRAIN, *scene.shape[:2])
        strength = chance.spread(0.5, 6) * min(level / 90, 1) ** 0.7
        scene = cv2.addWeighted(scene, 1, grain, strength, 0, dtype=cv2.CV_8U)
    if chance(0.4):
        # Video keeps little of the colour of small things.
        brightness, *colours = cv2.split(cv2.cvtColor(scene, cv2.COLOR_BGR2YCrCb))
        spread = chance.uniform(0.7, 2.2)
        colours = [cv2.GaussianBlur(colour, (0, 0), spread) for colour in colours]
        scene = cv2.cvtColor(cv2.merge([brightness, *colours]), cv2.COLOR_YCrCb2BGR)
    if chance(0.02):
        scene = cv2.cvtColor(cv2.cvtColor(scene, cv2.COLOR_BGR2GRAY), cv2.COLOR_GRAY2BGR)
    if chance(0.35):
        sharpening = chance.uniform(0.3, 1.5)
        soft = cv2.GaussianBlur(scene, (0, 0), chance.uniform(0.9, 1.8))
        scene = cv2.addWeighted(scene, 1 + sharpening, soft, -sharpening, 0)
    if chance(0.55):
        quality = chance.randint(75 if level < 50 else 45, 96)
        jpeg = cv2.imencode(".jpg", scene, [cv2.IMWRITE_JPEG_QUALITY, quality])[1]
        scene = cv2.imdecode(jpeg, cv2.IMREAD_COLOR)
    return scene


def photographed(
    chance: Chance, scene: Array, blur: float, night: bool, size: tuple[int, int] | None = None
) -> Array:
    # A lens spreads light, not levels, so white eats into black.
    light = cv2.LUT(scene, LINEAR)
    if size:
        light = cv2.resize(light, size, interpolation=cv2.INTER_AREA)
    return processed(chance, exposed(chance, blurred(chance, light, blur), night))
