"""Stands a face in a picture, as a camera would see it."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from rulenav_train import camera
from rulenav_train.camera import Box
from rulenav_train.chance import Chance
from rulenav_train.faces import Face
from rulenav_train.ink import Array, floats

# Top left, top right, bottom right, bottom left.
SQUARE = floats([(0, 0), (1, 0), (1, 1), (0, 1)])


@dataclass(frozen=True)
class Viewpoint:
    """Angles are in radians."""

    yaw: float
    slope: float  # of the line of sight
    nearness: float  # the sign's size over its distance
    stretch: float  # at the edge of a wide view
    roll: float

    def project(self, points: Array) -> Array:
        """From the plane of the sign, whose size is about 1."""
        across, down = points.T
        depth = across * math.sin(self.yaw)
        x, y = across * math.cos(self.yaw) * self.stretch, down + depth * self.slope
        c, s = math.cos(self.roll), math.sin(self.roll)
        return (np.stack([c * x - s * y, s * x + c * y]) / (1 + depth * self.nearness)).T


def any_viewpoint(chance: Chance, upright: bool = False) -> Viewpoint:
    kind = chance.random()
    roll = chance.gauss(0, 2 if kind < 0.8 else 7) if upright or kind < 0.95 else chance.about(38)
    return Viewpoint(
        yaw=math.radians(chance.gauss(0, 16) if chance(0.6) else chance.about(73)),
        slope=chance.uniform(-0.1, 0.3) if chance(0.75) else chance.uniform(0, 0.9),
        nearness=chance.spread(0.015, 0.22),
        stretch=chance.uniform(1, 1.7) if chance(0.14) else 1,
        roll=math.radians(roll),
    )


def rectangle_of(face: Face) -> Array:
    """Its corners about its centre. Its longer side is 1."""
    return (SQUARE - 0.5) * (min(face.aspect, 1), 1 / max(face.aspect, 1))


def box_of(face: Face, corners: Array) -> Box:
    warp = cv2.getPerspectiveTransform(SQUARE, floats(corners))
    points = cv2.perspectiveTransform(face.outline, warp)[:, 0]
    (left, top), (right, bottom) = points.min(0).tolist(), points.max(0).tolist()
    return left, top, right - left, bottom - top


def symbol_of(face: Face, corners: Array) -> tuple[Face, Array]:
    """The round sign on a board, or else the face itself."""
    if face.symbol is None:
        return face, corners
    warp = cv2.getPerspectiveTransform(SQUARE, floats(corners))
    return face.symbol[0], cv2.perspectiveTransform(floats(face.symbol[1])[None], warp)[0]


def lay(chance: Chance, scene: Array, face: Face, corners: Array, gain: float) -> None:
    """`gain` is the light that falls on it."""
    xs, ys = corners.T.tolist()
    left, top = max(math.floor(min(xs)) - 1, 0), max(math.floor(min(ys)) - 1, 0)
    area = scene[top : max(math.ceil(max(ys)) + 1, 0), left : max(math.ceil(max(xs)) + 1, 0)]
    if not area.size:
        return
    pixels = face.for_size(abs(xs[1] - xs[0]), abs(ys[3] - ys[0]))
    pixels = camera.weathered(chance, pixels, gain)
    ends = floats(corners - (left + 0.5, top + 0.5))
    warp = cv2.getPerspectiveTransform(floats(SQUARE * pixels.shape[1::-1] - 0.5), ends)
    laid = cv2.warpPerspective(pixels, warp, area.shape[1::-1])
    clear = cv2.cvtColor(255 - laid[..., 3], cv2.COLOR_GRAY2BGR)
    area[:] = cv2.add(
        cv2.multiply(area, clear, scale=1 / 255), cv2.cvtColor(laid, cv2.COLOR_BGRA2BGR)
    )


def pole(chance: Chance, scene: Array, corners: Array, gain: float) -> None:
    first, second, third, fourth = (complex(x, y) for x, y in corners.tolist())
    down = (third + fourth - first - second) / 2
    size = max(abs(second - first), abs(down))
    along = down / abs(down) * size
    centre = (first + second + third + fourth) / 4 + chance.about(0.08) * size
    top = centre - (2 * along if chance(0.4) else 0.4 * down)
    width = size * (chance.uniform(0.05, 0.14) if chance(0.75) else chance.uniform(0.15, 0.4))
    light = min(gain * chance.uniform(0.5, 1.1), 1)
    grey = [chance.uniform(40, 220)] * 3
    colour = [light * level for level in (grey if chance(0.6) else camera.any_colour(chance))]
    side = along / size * 0.5j * width
    foot = centre + 3 * along
    ends = [
        (8 * end.real, 8 * end.imag) for end in (top - side, top + side, foot + side, foot - side)
    ]
    cv2.fillConvexPoly(scene, np.array(ends, np.int32) - 4, colour, cv2.LINE_8, 3)


def occlude(chance: Chance, scene: Array, box: Box, light: float) -> None:
    """With a pole, a wire or leaves."""
    x, y, width, height = box
    paint = camera.any_colour(chance) if chance(0.5) else (25, chance.uniform(40, 130), 50)
    colour = [light * level for level in paint]
    angle = chance.uniform(0, 2 * math.pi)
    u, v = x + width * (0.5 + 0.42 * math.cos(angle)), y + height * (0.5 + 0.42 * math.sin(angle))
    if chance(0.5):
        lean = chance.gauss(0, 0.5) * height
        ends = (
            (round(u - lean), round(v - 1.5 * height)),
            (round(u + lean), round(v + 1.5 * height)),
        )
        cv2.line(
            scene, *ends, colour, max(round(width * chance.uniform(0.02, 0.09)), 1), cv2.LINE_AA
        )
        return
    for _ in range(chance.randint(2, 12)):
        leaf = (round(u + chance.gauss(0, 0.14) * width), round(v + chance.gauss(0, 0.14) * height))
        cv2.circle(scene, leaf, round(width * chance.uniform(0.02, 0.08)), colour, -1, cv2.LINE_AA)


def post(chance: Chance, scene: Array, signs: list[tuple[Face, Array, bool]]) -> None:
    """Each is a face, its corners, and whether it is a back, whose pole stands in front of it."""
    gains = []
    for _, corners, _ in signs:
        x, y = (max(round(value), 0) for value in corners.mean(0).tolist())
        behind = scene[max(y - 24, 0) : y + 24, max(x - 24, 0) : x + 24]
        gains.append(camera.any_gain(chance, behind if behind.size else scene))
    for (_, corners, back), gain in zip(signs, gains, strict=True):
        if not back and chance(0.75):
            pole(chance, scene, corners, gain)
    for (face, corners, back), gain in zip(signs, gains, strict=True):
        lay(chance, scene, face, corners, gain)
        if back and chance(0.9):
            pole(chance, scene, corners, gain)
        if chance(0.1):
            occlude(chance, scene, box_of(face, corners), gain)
