"""Labelled crops, for the classifier."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

import cv2
import numpy as np

from rulenav_train import camera, lights, placing
from rulenav_train.backgrounds import restyled
from rulenav_train.camera import Box
from rulenav_train.chance import Chance
from rulenav_train.faces import ANYTHING, BACK, BOARD, FIRST_CATEGORY, NO_SIGN, UPRIGHT, Face
from rulenav_train.ink import Array
from rulenav_train.networks import (
    BOX,
    CORNERS,
    EXTRAS,
    PLATE,
    PLATE_BOX,
    part_of,
    round_a_sign,
    toned_crop,
    under_a_sign,
)
from rulenav_train.samples import Samples


def nothing_known() -> Array:
    return np.full(EXTRAS, np.nan, np.float32)


@dataclass
class Crop:
    # Each call takes another photograph of the same thing.
    photograph: Callable[[Chance], Array]
    label: int
    # As the classifier gives them. NaN where nothing is known.
    extras: Array = field(default_factory=nothing_known)


class Canvas:
    """An area of the plane in which a sign is about 1 long, drawn larger than it will be seen."""

    def __init__(self, samples: Samples, chance: Chance, area: Box, pixels: float) -> None:
        self.chance, self.sign_pixels = chance, pixels
        self.origin, self.extent = np.array(area[:2]), np.array(area[2:])
        self.size = (max(round(pixels * area[2]), 4), max(round(pixels * area[3]), 4))
        times = 2 if max(self.size) < 40 else 1
        width, height = times * self.size[0], times * self.size[1]
        self.scale = np.array([width, height]) / self.extent
        side = max(width, height)
        extent, lamps = side * chance.spread(0.4, 2.5), chance.choice((0, 0, 1, 2))
        scene, self.night = samples.street(chance, extent, side, lamps, side / 2)
        self.pixels = scene[:height, :width].copy()

    def post(self, face: Face, corners: Array, back: bool = False) -> None:
        placing.post(self.chance, self.pixels, [(face, (corners - self.origin) * self.scale, back)])

    def hang(self, face: Face, corners: Array) -> None:
        """With no pole of its own."""
        gain = camera.any_gain(self.chance, self.pixels)
        placing.lay(self.chance, self.pixels, face, (corners - self.origin) * self.scale, gain)

    def position(self, points: Array) -> Array:
        return (2 * (points - self.origin) / self.extent - 1).ravel()

    def photograph(self, chance: Chance) -> Array:
        blur = 0.25 + self.sign_pixels / 42
        return toned_crop(camera.photographed(chance, self.pixels, blur, self.night, self.size))


def ends_of(box: Box) -> Array:
    return np.array([box[:2], (box[0] + box[2], box[1] + box[3])])


def loosened(chance: Chance, box: Box, spread: float) -> Box:
    """As a detector or a person would draw it."""
    x, y, width, height = box
    left, right = (chance.gauss(0, spread) * width for _ in range(2))
    top, bottom = (chance.gauss(0, spread) * (height + 0.15 * width) / 1.15 for _ in range(2))
    return x - left, y - top, max(width + left + right, 0.1), max(height + top + bottom, 0.1)


def area_round(chance: Chance, box: Box, pixels: float) -> Box:
    x, y, width, height = round_a_sign(loosened(chance, box, 0.025 + 0.5 / pixels))
    kind = chance.random()
    # A picture of one sign may be cut close, or loosely, or square.
    if kind < 0.06:
        side = max(width, height) * chance.uniform(0.85, 1.6)
        return x + (width - side) / 2, y + (height - side) / 2, side, side
    grown = chance.uniform(-0.1, 0.22) if kind < 0.25 else chance.about(0.02)
    x, y = x - grown * width, y - grown * height
    width, height = width * (1 + 2 * grown), height * (1 + 2 * grown)
    if kind > 0.96:
        # The edge of the frame cuts it.
        cut, from_start = chance.uniform(0.1, 0.42), chance(0.5)
        if chance(0.5):
            return x + from_start * cut * width, y, (1 - cut) * width, height
        return x, y + from_start * cut * height, width, (1 - cut) * height
    return x, y, width, height


def any_size(chance: Chance, box: Box) -> float:
    """The pixels in a length of 1, such that the box's shorter side has 6 or more."""
    pixels = chance.spread(9, 20) if chance(0.2) else chance.spread(16, 58)
    return max(
        pixels / math.sqrt(max(box[2:]) * (box[2] * box[3]) ** 0.5), 6 / max(min(box[2:]), 0.2)
    )


def beside(chance: Chance, face: Face, other: Face, below: bool, size: float) -> Array:
    """The rectangle of another face on the same pole."""
    own, rectangle = placing.rectangle_of(face), placing.rectangle_of(other) * size
    gap = own[2, 1] + rectangle[2, 1] + chance.spread(0.01, 0.2)
    return rectangle + np.array([chance.gauss(0, 0.03), gap if below else -gap])


def of_a_face(samples: Samples, chance: Chance, face: Face, label: int) -> Crop:
    viewpoint = placing.any_viewpoint(chance, label > 0 and samples.faces.names[label] in UPRIGHT)
    corners = viewpoint.project(placing.rectangle_of(face))
    # The box may be of a board, or of the symbol on it.
    boxed = placing.symbol_of(face, corners) if chance(0.55) else (face, corners)
    box = placing.box_of(*boxed)
    pixels = any_size(chance, box)
    canvas = Canvas(samples, chance, area_round(chance, box, pixels), pixels)
    canvas.post(face, corners, label == BACK)
    if label != BACK and chance(0.25):
        other = samples.plate(chance) if chance(0.4) else samples.faces.draw(chance, 1)[0]
        rectangle = beside(chance, face, other, chance(0.6), chance.uniform(0.7, 1.1))
        canvas.hang(other, viewpoint.project(rectangle))
    crop = Crop(canvas.photograph, label)
    if label != NO_SIGN:
        crop.extras[CORNERS] = canvas.position(boxed[1])
        crop.extras[BOX] = canvas.position(ends_of(box))
    return crop


def of_a_part(samples: Samples, chance: Chance) -> Crop:
    """A box that has missed its sign."""
    face, _ = samples.faces.draw(chance, 1)
    corners = placing.any_viewpoint(chance).project(placing.rectangle_of(face))
    x, y, width, height = placing.box_of(face, corners)
    size = chance.uniform(0.25, 0.42)
    u, v = (chance.choice((-0.05, 1.05 - size)) for _ in range(2))
    area = round_a_sign((x + u * width, y + v * height, size * width, size * height))
    canvas = Canvas(samples, chance, area, chance.spread(35, 110))
    canvas.post(face, corners)
    return Crop(canvas.photograph, NO_SIGN)


def of_what_hangs_under(samples: Samples, chance: Chance) -> Crop:
    face, _ = samples.faces.draw(chance, 1)
    viewpoint = placing.any_viewpoint(chance, True)
    corners = viewpoint.project(placing.rectangle_of(face))
    area = under_a_sign(loosened(chance, placing.box_of(face, corners), 0.03))
    canvas = Canvas(samples, chance, area, chance.spread(14, 40))
    canvas.post(face, corners)
    extras = nothing_known()
    extras[PLATE] = chance(0.4)
    if extras[PLATE]:
        plate = samples.plate(chance)
        corners = viewpoint.project(beside(chance, face, plate, True, chance.uniform(0.65, 1.35)))
        canvas.hang(plate, corners)
        extras[PLATE_BOX] = canvas.position(ends_of(placing.box_of(plate, corners)))
    elif chance(0.45):
        other, label = samples.faces.draw(chance, 1)
        # Another sign, unless it could pass for a plate.
        if label >= FIRST_CATEGORY and samples.faces.names[label] != "distance-plate":
            rectangle = beside(chance, face, other, True, chance.uniform(0.8, 1.2))
            canvas.hang(other, viewpoint.project(rectangle))
    return Crop(canvas.photograph, ANYTHING, extras)


def of_a_light(samples: Samples, chance: Chance) -> Crop:
    height = chance.choice((1.3, 1.3, chance.uniform(0.6, 1.3)))
    canvas = Canvas(samples, chance, (0, 0, 1.3, height), chance.spread(12, 45))
    canvas.pixels = cv2.convertScaleAbs(
        canvas.pixels, alpha=1 if canvas.night else chance.uniform(0.3, 1)
    )
    rows, columns = canvas.pixels.shape[:2]
    count = chance.choice((1, 1, 1, 2, 3))
    for _ in range(count):
        x, y = (side * chance.gauss(0.5, 0.05 if count == 1 else 0.16) for side in (columns, rows))
        lights.shine(chance, canvas.pixels, x, y, columns * chance.uniform(0.4, 0.85) / count**0.5)
    return Crop(canvas.photograph, NO_SIGN)


def rephotographed(crop: Array, chance: Chance) -> Array:
    scale = min(chance.spread(18, 90) / max(crop.shape[:2]), 1)
    width, height = (max(round(scale * side), 4) for side in crop.shape[1::-1])
    if chance(0.12):
        return toned_crop(crop)
    return toned_crop(camera.photographed(chance, crop, 0.5, chance(0.15), (width, height)))


def of_a_real_sign(samples: Samples, chance: Chance) -> Crop:
    sign = samples.real.draw(chance).warped(chance, 1, samples.faces)
    box, label = sign.signs[0]
    area = area_round(chance, box, max(box[2:]))
    return Crop(partial(rephotographed, part_of(sign.pixels, area)), label)


def of_a_mistake(samples: Samples, chance: Chance) -> Crop:
    patch, width, height = chance.choice(samples.backgrounds.mistakes)
    box = ((len(patch) - width) / 2, (len(patch) - height) / 2, width, height)
    crop = part_of(patch, round_a_sign(loosened(chance, box, 0.07)))
    return Crop(partial(rephotographed, restyled(chance, crop) if chance(0.5) else crop), NO_SIGN)


def of_nothing(samples: Samples, chance: Chance) -> Crop:
    area = (0, 0, 1.3, chance.choice((1.3, 0.7)))
    return Crop(Canvas(samples, chance, area, chance.spread(12, 45)).photograph, NO_SIGN)


def any_crop(samples: Samples, chance: Chance) -> Crop:
    kind = chance.random()
    if kind < 0.2 and samples.backgrounds.mistakes:
        return of_a_mistake(samples, chance)
    if kind < 0.22:
        return of_nothing(samples, chance)
    if kind < 0.24:
        return of_a_light(samples, chance)
    if kind < 0.275:
        return of_a_face(samples, chance, samples.decoy(chance), NO_SIGN)
    if kind < 0.28:
        return of_a_part(samples, chance)
    if kind < 0.305:
        return of_what_hangs_under(samples, chance)
    if kind < 0.385 and samples.real.all:
        return of_a_real_sign(samples, chance)
    face, label = samples.faces.draw(chance, 0.93)
    return of_a_face(samples, chance, face, BOARD if label == NO_SIGN else label)
