"""What streets hold that looks like a sign and is none. A few photographs show too little of it."""

import math

import cv2
import numpy as np

from rulenav_train import ink, lights, pictograms, plates
from rulenav_train.camera import any_colour
from rulenav_train.chance import Chance
from rulenav_train.ink import Array
from rulenav_train.plates import PAINTS, SIDE, Plate


def signal(chance: Chance) -> Array:
    count = chance.choice((2, 3, 3, 3))
    plate = Plate(chance, chance.uniform(1.05, 1.6) / count)
    plate.panel(chance.choice(("black", "black", "white", "yellow", "red")), 0)
    plate.panel(chance.choice(("black", "white", "yellow")), 0.07)
    plate.panel(chance.choice(("black", "black", "yellow")), chance.uniform(0.1, 0.3))
    lit, step = chance.randrange(count + 1), 1.6 * plate.half_height / count
    for index, paint in enumerate(("red", "green") if count == 2 else ("red", "yellow", "green")):
        y = step * (index - (count - 1) / 2)
        plate.disc(chance.choice(("black", "grey")), 0.48 * step, 0, y)
        plate.disc(paint if index == lit else "black", 0.4 * step, 0, y)
    return plate.pixels


def lamp(chance: Chance) -> Array:
    """In its housing, by day."""
    plate = Plate(chance, chance.choice((1, 1, 1, 1.5, 2.2)))
    housing = chance.choice(("black", "black", "red", "grey"))
    if plate.half_height == 1 and chance(0.7):
        plate.disc(housing, 0.99)
    else:
        plate.panel(housing, 0)
    colours = plate.pixels[..., :3] // 2
    lights.shine(chance, colours, SIDE / 2, len(colours) / 2, SIDE * chance.uniform(0.5, 0.95))
    return np.dstack([colours, plate.pixels[..., 3]])


def wheel(chance: Chance) -> Array:
    plate = Plate(chance)
    plate.disc("black", 0.99)
    rim = chance.uniform(0.5, 0.78)
    plate.disc(chance.choice(("grey", "grey", "white")), rim)
    count, first, hole = chance.randint(4, 10), chance.random(), chance.uniform(0.4, 2.2)
    for spoke in range(count):
        angle = 2 * math.pi * (spoke / count + first)
        place = (0.62 * rim * math.cos(angle), 0.62 * rim * math.sin(angle))
        plate.disc("black", min(hole / count, 0.3) * rim, *place)
    plate.disc(chance.choice(("black", "grey")), chance.uniform(0.05, 0.2))
    return plate.pixels


def emblem(chance: Chance) -> Array:
    """A shop's or a maker's. No white disc has a red ring, since that would be a sign."""
    paint, letters = chance.sample(list(PAINTS), 2)
    kind = chance.random()
    if kind < 0.4:
        plate = plates.panel(chance, paint, chance.spread(0.5, 2.5))
    elif kind < 0.65 and paint != "blue":
        plate = plates.disc(chance, paint, chance.choice(list(PAINTS)))
    else:
        border = chance.choice(("green", "yellow", "orange", "grey", "white", "black", "blue"))
        plate = plates.ring(chance, border, chance.choice(("yellow", "green", "black", "orange")))
    plate.room *= min(plate.half_height, 1)
    initial = ink.lettering(chance, chance.choice("ABGHKMRVWZ&"))
    plate.fit(chance.choice((initial, ink.any_line(chance), pictograms.doodle(chance))), letters)
    return plate.pixels


def clock(chance: Chance) -> Array:
    plate = plates.ring(chance, chance.choice(("black", "grey", "green", "brown")), "white")
    for reach in (0.45, 0.65):
        angle = chance.uniform(0, 2 * math.pi)
        tip = (reach * math.cos(angle), reach * math.sin(angle))
        plate.polygon("black", [(0, 0), tip], chance.uniform(0.02, 0.05))
    return plate.pixels


def window(chance: Chance) -> Array:
    plate = Plate(chance, chance.spread(0.5, 2.5))
    frame, glass = chance.choice((("white", "black"), ("grey", "black"), ("black", "white")))
    plate.panel(frame, 0)
    plate.panel(glass, chance.uniform(0.03, 0.15))
    for turn, reach in ((0, plate.half_height), (90, 1)):
        for _ in range(chance.randint(0, 2)):
            plate.band(frame, turn, chance.uniform(0.04, 0.2), 3, chance.about(0.6) * reach)
    return plate.pixels


def facade(chance: Chance, side: int) -> Array:
    """Ledges, frames and lettering, as a whole picture. The photographs hold few busy streets."""
    picture = np.full((side, side, 3), any_colour(chance), np.uint8)
    for _ in range(chance.randint(6, 30)):
        x, y = chance.randrange(side), chance.randrange(side)
        width, height = (max(round(side * chance.spread(0.015, 0.5)), 1) for _ in range(2))
        colour, kind = any_colour(chance), chance.random()
        if kind < 0.15:
            area = picture[y : y + max(height // 3, 3), x : x + width + 8]
            area[cv2.resize(ink.any_line(chance), area.shape[1::-1]) > 127] = colour
        elif kind < 0.25:
            cv2.ellipse(picture, (x, y), (width // 3, height // 3), 0, 0, 360, colour, -1)
        else:
            outline = chance.choice((-1, -1, -1, 1, 2))
            for step in range(chance.choice((1, 1, 2, 4))):
                left = x - side // 4 + round(1.6 * step * width)
                cv2.rectangle(picture, (left, y), (left + width, y - height), colour, outline)
    lean = np.array([[1, chance.gauss(0, 0.04), 0], [chance.gauss(0, 0.2), 1, 0]])
    return cv2.warpAffine(picture, lean, (side, side), borderMode=cv2.BORDER_REFLECT)


def twigs(chance: Chance, side: int) -> Array:
    """A tree against the sky, as a whole picture."""
    sky = chance.uniform(150, 255)
    picture = np.full((side, side, 3), (sky, 0.95 * sky, chance.uniform(0.75, 1) * sky), np.uint8)
    wood = tuple(chance.uniform(0.1, 0.4) * level for level in any_colour(chance))
    angle, leaves = chance.uniform(0, math.pi), chance.choice((0, 6, 14))
    for _ in range(chance.randint(3, 22)):
        x, y, own = chance.uniform(0, side), chance.uniform(0, side), chance.gauss(angle, 0.7)
        reach = side * chance.uniform(0.2, 0.8)
        end = (round(x + reach * math.cos(own)), round(y + reach * math.sin(own)))
        cv2.line(picture, (round(x), round(y)), end, wood, chance.choice((1, 1, 2, 3, 5)))
        for _ in range(leaves):
            leaf = (round(chance.gauss(x, side / 9)), round(chance.gauss(y, side / 9)))
            cv2.circle(picture, leaf, chance.randint(1, 5), (wood[0], 2 * wood[1], wood[2]), -1)
    return picture


THINGS = (signal, signal, lamp, lamp, lamp, wheel, emblem, emblem, emblem, clock, window)
