"""What crops and scenes are both made from."""

import cv2
import numpy as np

from rulenav_train import boards, clutter, plates
from rulenav_train.backgrounds import Backgrounds
from rulenav_train.chance import Chance
from rulenav_train.faces import Face, Faces, face_of

NIGHTS = 0.27


class Samples:
    def __init__(self, faces: Faces, backgrounds: Backgrounds) -> None:
        self.faces = faces
        self.backgrounds = backgrounds
        self.things: list[Face] = []
        self.plates: list[Face] = []

    def decoy(self, chance: Chance) -> Face:
        """No sign, but laid in as signs are, so that the laying-in tells nothing."""
        if chance(0.72):
            if len(self.things) < 20 or chance(0.15):
                self.things.append(face_of(chance.choice(clutter.THINGS)(chance)))
            return chance.choice(self.things[-800:])
        shape, _ = self.faces.draw(chance, 1)
        front = self.backgrounds.view(chance, chance.spread(16, 200), len(shape.pixels))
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
