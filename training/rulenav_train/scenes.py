"""Labelled scenes, for the detector."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from rulenav_train import camera, lights, placing
from rulenav_train.camera import Box
from rulenav_train.chance import Chance
from rulenav_train.faces import ANYTHING, BACK, NO_SIGN, RESTRICTION
from rulenav_train.ink import Array
from rulenav_train.networks import LARGEST_SIGN, SMALLEST_SIGN, STRIDE
from rulenav_train.real_signs import blend_in
from rulenav_train.samples import Samples

SCENE = 128
# Pixels, of a sign's shorter side.
THINNEST = 5


@dataclass
class Scene:
    pixels: Array
    night: bool
    # One whose label is ANYTHING counts neither way.
    signs: list[tuple[Box, int]]

    def photograph(self, chance: Chance) -> Array:
        return camera.photographed(chance, self.pixels, 1, self.night)


def empty_street(samples: Samples, chance: Chance, side: int) -> Scene:
    cells = (side / SCENE) ** 2
    extent = side * chance.spread(0.6, 1.6 if chance(0.7) else 4)
    pixels, night = samples.street(chance, extent, side, round(cells * chance.uniform(0, 6)), 40)
    if chance(0.08):
        for _ in range(round(cells)):
            x, y = chance.uniform(0, side), chance.uniform(0, side)
            lights.shine(chance, pixels, x, y, chance.spread(6, 30))
    return Scene(pixels, night, [])


def add_mistake(samples: Samples, chance: Chance, scene: Scene) -> None:
    patch, _, _ = chance.choice(samples.backgrounds.mistakes)
    across, down = (round(len(patch) * chance.spread(0.8, 1.25)) for _ in range(2))
    patch = cv2.resize(cv2.flip(patch, 1) if chance(0.5) else patch, (across, down))
    left, top = (chance.randint(16, SCENE - 16) - side // 2 for side in (across, down))
    blend_in(scene.pixels, patch, left, top)


def add_real_sign(samples: Samples, chance: Chance, scene: Scene) -> None:
    sign = samples.real.draw(chance)
    scale = chance.spread(SMALLEST_SIGN + 1, LARGEST_SIGN) / max(sign.signs[0][0][2:])
    sign = sign.warped(chance, min(scale, 1.5), samples.faces)
    x, y, width, height = sign.signs[0][0]
    left, top = (chance.randint(8, SCENE - 8) - round(at) for at in (x + width / 2, y + height / 2))
    blend_in(scene.pixels, sign.pixels, left, top)
    for index, ((u, v, w, h), label) in enumerate(sign.signs):
        # The patch's edge may cut a neighbour.
        scene.signs.append(((u + left, v + top, w, h), ANYTHING if index else label))


def any_scene(samples: Samples, chance: Chance) -> Scene:
    scene = empty_street(samples, chance, SCENE)
    for _ in range(chance.choice((0, 0, 1, 2)) if samples.backgrounds.mistakes else 0):
        add_mistake(samples, chance, scene)
    if samples.real.all and chance(0.3):
        add_real_sign(samples, chance, scene)
    taken, posted = [box for box, _ in scene.signs], []
    for _ in range(chance.choice((0, 1, 2, 2, 3, 4))):
        face, label = samples.faces.draw(chance, 0.98)
        if label == NO_SIGN:
            label = ANYTHING
        elif chance(0.1):
            face, label = samples.decoy(chance), NO_SIGN
        corners = placing.any_viewpoint(chance).project(placing.rectangle_of(face))
        _, _, width, height = box = placing.box_of(face, corners)
        longer = chance.spread(
            SMALLEST_SIGN + 3 * chance(0.6), LARGEST_SIGN * (1 if chance(0.92) else 2)
        )
        scale = max(longer / max(width, height), THINNEST / max(min(width, height), 0.2))
        centre = (chance.uniform(2, SCENE - 2), chance.uniform(2, SCENE - 2))
        if taken and chance(0.3):
            # Signs share poles.
            u, v, across, down = taken[-1]
            scale = max(max(across, down) * chance.uniform(0.7, 1.2) / max(width, height), 12)
            centre = (
                u + across * chance.gauss(0.5, 0.08),
                v + down + scale * height * chance.uniform(0.52, 0.7),
            )
        x, y = centre[0] + scale * box[0], centre[1] + scale * box[1]
        width, height = scale * width, scale * height
        if any(
            x < u + w and u < x + width and y < v + h - 1 and v < y + height for u, v, w, h in taken
        ):
            continue
        taken.append((x, y, width, height))
        posted.append((face, corners * scale + centre, label == BACK))
        if label == NO_SIGN:
            continue
        if face.symbol and face.aspect < 0.9:
            # A board's edge is often lost against the sky, so its symbol is looked for.
            scene.signs.append((taken[-1], ANYTHING))
            scene.signs.append((placing.box_of(*placing.symbol_of(*posted[-1][:2])), label))
        else:
            scene.signs.append((taken[-1], label))
    placing.post(chance, scene.pixels, posted)
    return scene


def targets_of(scene: Scene, restrictions: set[int]) -> Array:
    """For each cell: its nearness to a sign's centre, that sign's box, and how much it counts."""
    cells = SCENE // STRIDE
    centres = (np.arange(cells, dtype=np.float32) + 0.5) * STRIDE
    targets = np.zeros((6, cells, cells), np.float32)
    targets[5] = 1
    for (x, y, width, height), label in scene.signs:
        dx, dy = x + width / 2 - centres[None, :], y + height / 2 - centres[:, None]
        near = np.exp(-((dx / max(width / 6, 4)) ** 2 + (dy / max(height / 6, 4)) ** 2) / 2)
        fits = 0.8 * SMALLEST_SIGN < max(width, height) < 1.3 * LARGEST_SIGN
        if label == ANYTHING or not fits or near.max() < 0.3:
            # Another copy of the picture, or the next tile, would find it.
            targets[5][(near > 0.05) & (targets[0] == 0)] = 0
            continue
        near /= near.max()
        own = near > np.maximum(targets[0], 0.01)
        values: list[Array] = [near, dx / STRIDE, dy / STRIDE]
        values += [math.log(width / 32), math.log(height / 32)]
        restricts = label in restrictions or label == RESTRICTION
        values.append(2 if restricts else 0.5 if label <= BACK else 0.8)
        for plane, value in zip(targets, values, strict=True):
            np.copyto(plane, value, where=own)
    return targets
