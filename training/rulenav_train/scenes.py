"""Labelled scenes, for the detector."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from rulenav_train import camera, lights, placing
from rulenav_train.camera import Box
from rulenav_train.chance import Chance
from rulenav_train.faces import BACK, NO_SIGN
from rulenav_train.ink import Array
from rulenav_train.networks import LARGEST_SIGN, SMALLEST_SIGN, STRIDE
from rulenav_train.samples import NIGHTS, Samples

SCENE = 128


@dataclass
class Scene:
    pixels: Array
    night: bool
    signs: list[tuple[Box, int]]

    def photograph(self, chance: Chance) -> Array:
        return camera.photographed(chance, self.pixels, 1, self.night)


def empty_street(samples: Samples, chance: Chance, side: int) -> Scene:
    pixels = samples.backgrounds.anywhere(chance, side * chance.spread(0.6, 2.2), side)
    night, cells = chance(NIGHTS), (side / SCENE) ** 2
    if night:
        pixels = lights.after_dark(chance, pixels, round(cells * chance.uniform(0, 6)), 40)
    elif chance(0.15):
        for _ in range(round(cells)):
            x, y = chance.uniform(0, side), chance.uniform(0, side)
            lights.shine(chance, pixels, x, y, chance.spread(6, 30))
    return Scene(pixels, night, [])


def round_a_mistake(samples: Samples, chance: Chance) -> Array:
    patch, _, _ = chance.choice(samples.backgrounds.mistakes)
    scale = chance.spread(0.85, 1.4)
    moves = [SCENE / 2 + chance.about(24) - scale * len(patch) / 2 for _ in range(2)]
    warp = np.array([[scale, 0, moves[0]], [0, scale, moves[1]]])
    pixels = cv2.warpAffine(patch, warp, (SCENE, SCENE), borderMode=cv2.BORDER_REFLECT)
    return cv2.flip(pixels, 1) if chance(0.5) else pixels


def any_scene(samples: Samples, chance: Chance) -> Scene:
    taken: list[Box] = []
    if samples.backgrounds.mistakes and chance(0.25):
        scene = Scene(round_a_mistake(samples, chance), False, [])
    else:
        scene = empty_street(samples, chance, SCENE)
    posted = []
    for _ in range(chance.choice((1, 2, 3, 4, 5, 6))):
        face, label = samples.faces.draw(chance, 0.98)
        if chance(0.12):
            face, label = samples.decoy(chance), NO_SIGN
        corners = placing.any_viewpoint(chance).project(placing.rectangle_of(face))
        _, _, width, height = box = placing.box_of(face, corners)
        longer = chance.spread(
            SMALLEST_SIGN + 3 * chance(0.7), LARGEST_SIGN * (1 if chance(0.92) else 2)
        )
        scale = max(longer / max(width, height), 7 / max(min(width, height), 0.2))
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
        if label != NO_SIGN:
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
        if max(width, height) > 1.3 * LARGEST_SIGN or near.max() < 0.3:
            # A smaller copy of the picture, or the next tile, would find it.
            targets[5][near > 0.05] = 0
            continue
        near /= near.max()
        own = near > np.maximum(targets[0], 0.01)
        values: list[Array] = [near, dx / STRIDE, dy / STRIDE]
        values += [math.log(width / 32), math.log(height / 32)]
        values.append(1.4 if label in restrictions else 0.6 if label <= BACK else 0.9)
        for plane, value in zip(targets, values, strict=True):
            np.copyto(plane, value, where=own)
    return targets
