"""What crops and scenes are both made from."""

import cv2
import numpy as np

from rulenav_train import boards, clutter, lights, plates
from rulenav_train.backgrounds import Backgrounds
from rulenav_train.chance import Chance
from rulenav_train.faces import Face, Faces, face_of
from rulenav_train.ink import Array
from rulenav_train.real_signs import RealSigns

# The share of views by day that are darkened.
NIGHTS = 0.16


class Samples:
    def __init__(self, faces: Faces, backgrounds: Backgrounds, real: RealSigns) -> None:
        self.faces = faces
        self.backgrounds = backgrounds
        self.real = real
        self.things: list[Face] = []
        self.plates: list[Face] = []

    def street(
        self, chance: Chance, extent: float, side: int, lamps: int, size: float
    ) -> tuple[Array, bool]:
        """A square with no sign, and whether it is night. Then it has lamps of up to `size`."""
        pixels, night = self.backgrounds.anywhere(chance, extent, side)
        if night or not chance(NIGHTS):
            return pixels, night
        return lights.after_dark(chance, pixels, lamps, size), True

    def decoy(self, chance: Chance) -> Face:
        """No sign, but laid in as signs are, so that the laying-in tells nothing."""
        if chance(0.72):
            if len(self.things) < 20 or chance(0.15):
                self.things.append(face_of(chance.choice(clutter.THINGS)(chance)))
            return chance.choice(self.things[-800:])
        shape, _ = self.faces.draw(chance, 1)
        front, _ = self.backgrounds.view(chance, chance.spread(16, 200), len(shape.pixels))
        if chance(0.3):
            # A reflector or a balloon.
            colour = plates.PAINTS[chance.choice(("red", "blue", "yellow", "orange", "green"))]
            front = cv2.addWeighted(np.full_like(front, colour), 0.85, front, 0.15, 0)
        pixels = np.dstack([front, shape.pixels[..., 3]])
        return Face(cv2.cvtColor(pixels, cv2.COLOR_RGBA2mRGBA), shape.aspect)

    def plate(self, chance: Chance) -> Face:
        if len(self.plates) < 20 or chance(0.08):
            self.plates.append(face_of(boards.supplementary(chance).pixels))
        return chance.choice(self.plates[-400:])
