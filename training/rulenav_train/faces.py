"""An endless supply of sign faces: drawings, and new designs, each varied a little."""

import json
import math
import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate
from pathlib import Path

import cv2
import numpy as np

from rulenav_train import boards, designs, ink, pictograms
from rulenav_train.backs import back_of
from rulenav_train.chance import Chance
from rulenav_train.ink import Array, floats

# The first classes. The rest are categories. The drawings of no sign are boards that only inform.
NO_SIGN, UNKNOWN, BACK = 0, 1, 2
FIRST_CATEGORY = 3
# Labels that stand for several classes. They count back from the end of `classes_of_labels`.
ANYTHING, ANY_SIGN, HARMLESS, RESTRICTION, BOARD = -1, -2, -3, -4, -5
LABEL_OF_KIND = {"sign": ANY_SIGN, "harmless": HARMLESS, "restriction": RESTRICTION, "back": BACK}
SIDE = 80
GRID = np.stack(np.meshgrid(*[np.arange(SIDE, dtype=np.float32)] * 2), -1)
# These face either way, by the side on which a country drives. No other drawing is mirrored.
EITHER_WAY = {
    *("wild-animals", "farm-animals", "children", "roadworks", "pedestrian-crossing"),
    *("bicycle-crossing", "slippery-road", "level-crossing-without-barriers", "roundabout"),
}
# What a sign means in a mirror.
MIRRORS = (
    *((name, name) for name in ("no-entry", "straight-only", "give-way", "priority-road")),
    *((name, name.replace("left", "right")) for name in ("left-only", "straight-or-left")),
    *((name, name.replace("left", "right")) for name in ("keep-left", "bend-left")),
)
# Only the weight of its lines tells one from the other.
KEEP_WEIGHT = {"bicycle-lane", "bicycles-only"}


# Only their country tells these drawings from those of a commoner category.
LOOK_ALIKES = {"00130": "no-left", "regulatory--no-straight-through--g2": "straight-only"}
# How much more often than the rest these are drawn. They are the commonest, and the most varied.
EMPHASIS = {
    **dict.fromkeys(("one-way-left", "one-way-right"), 3.5),
    **dict.fromkeys(("no-entry", "no-left", "no-right", "no-u-turn", "stop"), 1.7),
    "no-parking": 2.4,
    **dict.fromkeys(("straight-only", "left-only", "right-only"), 1.3),
}
# Turned far, each of these would be another.
UPRIGHT = {"keep-left", "keep-right", "straight-only", "left-only", "right-only"}


@dataclass(frozen=True)
class Face:
    pixels: Array  # BGRA, stretched to a square
    aspect: float
    # Of a board: its round sign, and that one's corners in the board's unit square.
    symbol: "tuple[Face, Array] | None" = None
    smaller: dict[tuple[int, int], Array] = field(default_factory=dict)

    def for_size(self, width: float, height: float) -> Array:
        """Warping takes no averages, so it needs pixels that are near the size they will have."""
        across, down = (
            SIDE // 2 ** min(max(int(math.log2(SIDE / (side + 1))), 0), 3)
            for side in (width, height)
        )
        if (across, down) not in self.smaller:
            self.smaller[across, down] = cv2.resize(
                self.pixels, (across, down), interpolation=cv2.INTER_AREA
            )
        return self.smaller[across, down]

    @cached_property
    def outline(self) -> Array:
        """Its convex hull, in a unit square."""
        shapes, _ = cv2.findContours(
            self.pixels[..., 3] // 128, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE
        )
        hull = cv2.convexHull(np.concatenate(shapes)) if shapes else [[(0, 0)], [(SIDE, SIDE)]]
        return floats(hull) / (SIDE - 1)


def face_of(pixels: Array) -> Face:
    x, y, width, height = cv2.boundingRect(pixels[..., 3])
    pixels = cv2.cvtColor(pixels[y : y + height, x : x + width], cv2.COLOR_RGBA2mRGBA)
    return Face(cv2.resize(pixels, (SIDE, SIDE), interpolation=cv2.INTER_AREA), width / height)


def cover(pixels: Array) -> float:
    """About 0.55 for a triangle or diamond, 0.79 for a disc and 1 for a panel."""
    return float(pixels[..., 3].mean()) / 255


def is_round(face: Face) -> bool:
    return 0.74 < cover(face.pixels) < 0.81 and 0.9 < face.aspect < 1.1


def pictogram(pixels: Array) -> Array | None:
    """The black mark on a warning plate, so that it can stand on other countries' plates."""
    depth = cv2.distanceTransform(np.pad(pixels[..., 3] // 128, 1), cv2.DIST_L2, 3)[1:-1, 1:-1]
    dark = np.uint8((pixels[..., :3].max(2) < 110) & (depth > 0))
    _, parts = cv2.connectedComponents(dark)
    mark = (dark > 0) & ~np.isin(parts, parts[depth < 0.16 * depth.max()])
    return (
        ink.trimmed(np.uint8(mark) * 255) if cover(pixels) < 0.68 and mark.mean() > 0.015 else None
    )


def varied(chance: Chance, face: Face, keep_weight: bool) -> Face:
    """Bends, shifts and scales what is inside the outline, and makes lines bolder or finer."""
    depth = cv2.distanceTransform(np.pad(face.pixels[..., 3] // 128, 1), cv2.DIST_L2, 3)[1:-1, 1:-1]
    freedom = np.minimum(depth / (0.5 * depth.max() + 1e-6), 1)[..., None]
    centre = floats(np.unravel_index(depth.argmax(), depth.shape)[::-1])
    bends = floats([chance.gauss(0, 0.9) for _ in range(50)]).reshape(5, 5, 2)
    zoom = floats([chance.about(0.07), chance.about(0.07)]) + chance.about(0.1)
    shift = cv2.resize(bends, (SIDE, SIDE), interpolation=cv2.INTER_CUBIC) + (GRID - centre) * zoom
    pixels = cv2.remap(face.pixels, floats(GRID + freedom * shift), None, cv2.INTER_LINEAR)
    if not keep_weight and chance(0.5):
        change = cv2.erode if chance(0.6) else cv2.dilate
        changed = change(pixels, cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3)))
        changed[..., 3] = pixels[..., 3]
        share = chance.uniform(0.3, 0.9)
        pixels = cv2.addWeighted(changed, share, pixels, 1 - share, 0)
    return Face(pixels, face.aspect)


class Faces:
    """Reads what `rulenav faces` wrote."""

    def __init__(self, folder: Path) -> None:
        entries = json.loads((folder / "faces.json").read_text())["faces"]
        self.categories = list(dict.fromkeys(e["category"] for e in entries if e["category"]))
        self.names = ["no sign", "unknown", "back", *self.categories]
        self.restrictions: set[int] = set()
        self.drawings: dict[int, list[Face]] = defaultdict(list)
        self.marks: dict[int, list[Array]] = defaultdict(list)
        odds: dict[int, list[float]] = defaultdict(list)
        families = Counter(re.sub(r"\d+", "", entry["name"]) for entry in entries)
        weights = [0.0] * FIRST_CATEGORY + [1.0] * len(self.categories)
        for entry in entries:
            category = LOOK_ALIKES.get(entry["name"], entry["category"])
            label = self.names.index(category, FIRST_CATEGORY) if category else UNKNOWN
            if entry["restricts"]:
                self.restrictions.add(label)
            if label == UNKNOWN and entry["name"].startswith("information--"):
                label = NO_SIGN
            pixels = cv2.imread(str(folder / entry["file"]), cv2.IMREAD_UNCHANGED)
            self.drawings[label].append(face_of(pixels))
            if label <= UNKNOWN:
                # What looks like a restriction matters most. An unknown warning hardly does.
                shape = 0.15 if cover(pixels) < 0.68 else 2 if cover(pixels) < 0.85 else 1
                odds[label].append(shape / families[re.sub(r"\d+", "", entry["name"])] ** 0.5)
                continue
            # The first design of a category is its commonest.
            odds[label].append(1 if odds[label] else 2)
            # A sign that many countries draw is a common one.
            weights[label] = min(len(odds[label]), 12) ** 0.4 * EMPHASIS.get(category, 1)
            weights[label] *= 1.6 if entry["restricts"] or category in designs.DESIGNERS else 0.9
            if (
                self.names[label] not in ("traffic-lights", "give-way", "priority-road", "stop")
                and (mark := pictogram(pixels)) is not None
            ):
                self.marks[label].append(mark)
        weights[:FIRST_CATEGORY] = (share * sum(weights) for share in (0.07, 0.15, 0.04))
        self.weights = list(accumulate(weights))
        self.odds = {label: list(accumulate(each)) for label, each in odds.items()}
        self.recent: dict[int, list[Face]] = defaultdict(list)
        self.labels = {name: label for label, name in enumerate(self.names)}
        self.labels |= {e["name"]: self.labels[e["category"]] for e in entries if e["category"]}
        pairs = [(self.labels[a], self.labels[b]) for a, b in MIRRORS]
        self.mirrors = {BACK: BACK, **dict(pairs), **{b: a for a, b in pairs}}

    def label_of(self, kind: str) -> int:
        """Of a box in a photograph."""
        return LABEL_OF_KIND.get(kind, self.labels.get(kind, ANYTHING))

    def classes_of_labels(self) -> Array:
        """For each label, which classes are right."""
        count = len(self.names)
        table = np.vstack([np.eye(count, dtype=bool), np.zeros((-BOARD, count), bool)])
        table[ANYTHING] = table[ANY_SIGN, UNKNOWN] = table[ANY_SIGN, FIRST_CATEGORY:] = True
        table[RESTRICTION, list(self.restrictions)] = table[BOARD, [NO_SIGN, UNKNOWN]] = True
        table[HARMLESS] = table[ANY_SIGN] & ~table[RESTRICTION]
        return table

    def design(self, chance: Chance, label: int) -> Face:
        name = self.names[label]
        nameless = {NO_SIGN: boards.informing, UNKNOWN: designs.unknown}
        designer = nameless.get(label) or designs.DESIGNERS.get(name)
        share = (
            0.45 if label == UNKNOWN else 0.8 if name.startswith(("one-way", "no sign")) else 0.55
        )
        if designer and (not self.drawings[label] or chance(share)):
            return face_of(designer(chance).pixels)
        if self.marks[label] and chance(0.6):
            mark = pictograms.restyled(chance, chance.choice(self.marks[label]))
            face = face_of(designs.hazard(mark, chance).pixels)
        else:
            [face] = chance.choices(self.drawings[label], cum_weights=self.odds[label])
        if name in EITHER_WAY and chance(0.4):
            face = Face(ink.mirrored(face.pixels), face.aspect)
        return varied(chance, face, name in KEEP_WEIGHT) if chance(0.7) else face

    def invent(self, chance: Chance, label: int) -> Face:
        if label == BACK:
            front = self.design(chance, chance.randrange(FIRST_CATEGORY, len(self.names)))
            return Face(back_of(chance, front.pixels[..., 3]), front.aspect)
        face, name = self.design(chance, label), self.names[label]
        on_a_board = name in ("no-left", "no-right", "no-u-turn", "no-left-or-u-turn", "no-parking")
        if is_round(face) and chance(0.35 if on_a_board else 0.12):
            plate, corners = boards.with_symbol(chance, face.pixels)
            board = face_of(plate.pixels)
            return Face(board.pixels, board.aspect, (face, corners))
        return face

    def draw(self, chance: Chance, reuse: float) -> tuple[Face, int]:
        """A face costs more to make than to photograph, so a recent one mostly serves again."""
        [label] = chance.choices(range(len(self.names)), cum_weights=self.weights)
        recent = self.recent[label]
        if len(recent) < 3 or not chance(reuse):
            recent.append(self.invent(chance, label))
            del recent[: -600 if label <= UNKNOWN else -100]
            return recent[-1], label
        return chance.choice(recent), label
