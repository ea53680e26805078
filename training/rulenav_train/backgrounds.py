"""Scenes to stand signs in: photographs with their own signs painted out, and rendered streets."""

import csv
import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from rulenav_train import clutter
from rulenav_train.camera import Box
from rulenav_train.chance import Chance
from rulenav_train.ink import Array

HELD_OUT_EVERY = 6
LONGEST_SIDE = 3000
# Model-labelled: the signs in the default backgrounds that their publishers did not box.
KNOWN_SIGNS = Path(__file__).with_name("background_signs.csv")


def pictures_in(folder: Path) -> list[Path]:
    return sorted(f for f in folder.rglob("*") if f.suffix.lower() in (".jpg", ".jpeg", ".png"))


@dataclass(frozen=True)
class RealSign:
    """`kind` is restriction, harmless, back or sign. One of any other kind is only painted out."""

    surroundings: Array
    box: Box
    kind: str


def boxes_in(file: Path) -> dict[str, list[tuple[Box, str]]]:
    boxes = defaultdict(list)
    text = file.read_text("utf-8-sig")
    rows = csv.reader(text.splitlines(), delimiter=max(",;\t", key=text.count))
    filled = ([cell.strip() for cell in cells] for cells in rows if "".join(cells).strip())
    header = [name.lower() for name in next(filled, [])]
    for cells in filled:
        row = dict(zip(header, cells, strict=False))
        try:
            x0, y0, x1, y1 = (float(row[key]) for key in ("x0", "y0", "x1", "y1"))
            if not (x0 < x1 < math.inf and y0 < y1 < math.inf):
                raise ValueError
            kind = row.get("kind", "").lower() or "sign"
            boxes[row["file"]].append(((x0, y0, x1 - x0, y1 - y0), kind))
        except (KeyError, ValueError):
            raise ValueError(
                f"{file}:{rows.line_num}: this is no box. Start with the header file,x0,y0,x1,y1."
            ) from None
    return boxes


def own_boxes(folder: Path) -> dict[str, list[tuple[Box, str]]]:
    file = folder / "signs.csv"
    boxes = boxes_in(file) if file.exists() else {}
    for name in boxes:
        if not (folder / name).is_file():
            raise ValueError(f"{file}: {name!r} is not there. Name a picture of this folder.")
    return boxes


def read_picture(file: Path) -> Array:
    pixels = cv2.imread(str(file))
    if pixels is None:
        raise ValueError(f"{file}: it is no picture. Mend or remove it.")
    return pixels


def cut_out(pixels: Array, box: Box, kind: str) -> RealSign:
    x, y, width, height = box
    margin = 0.5 * max(width, height)
    left, top = max(round(x - margin), 0), max(round(y - margin), 0)
    area = pixels[top : round(y + height + margin), left : round(x + width + margin)]
    return RealSign(area.copy(), (x - left, y - top, width, height), kind)


def paint_out(pixels: Array, box: Box) -> None:
    x, y, width, height = box
    left, top = max(round(x - 0.08 * width), 0), max(round(y - 0.08 * height), 0)
    area = pixels[top : round(y + 1.08 * height), left : round(x + 1.08 * width)]
    if area.size:
        # What lies to each side runs across it.
        area[:] = cv2.resize(area[:, [0, -1]], area.shape[1::-1])


def street_part(pixels: Array) -> Array:
    if (scale := LONGEST_SIDE / max(pixels.shape)) < 1:
        pixels = cv2.resize(pixels, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    height, width = pixels.shape[:2]
    # The rest of a panorama is sky and the camera's car.
    return pixels[height // 5 : 2 * height // 3].copy() if width == 2 * height else pixels


def restyled(chance: Chance, area: Array) -> Array:
    """A few photographs have too few shapes and colours."""
    if chance(0.5):
        area = cv2.flip(area, 1)
    if chance(0.25):
        area = cv2.rotate(area, chance.randrange(3))
    if chance(0.12):
        area = 255 - area
    if chance(0.25):
        order = np.eye(3, dtype=np.float32)[chance.sample(range(3), 3)]
        vivid = chance.uniform(1, 2.4)
        area = cv2.transform(area, vivid * order + (1 - vivid) / 3)
    return area


class Backgrounds:
    def __init__(self, photographs: Sequence[Path], rendered: Path, held_out: bool = False) -> None:
        def share(folder: Path) -> list[Path]:
            files, last = pictures_in(folder), HELD_OUT_EVERY - 1
            return [f for i, f in enumerate(files) if (i % HELD_OUT_EVERY == last) == held_out]

        self.real: list[Array] = []
        self.signs: list[RealSign] = []
        known = boxes_in(KNOWN_SIGNS)
        for folder in photographs:
            own = own_boxes(folder)
            for file in share(folder):
                pixels = read_picture(file)
                boxes = own.get(file.relative_to(folder).as_posix(), [])
                boxes = boxes + known.get(f"{folder.name}/{file.name}", [])
                signs = (cut_out(pixels, *each) for each in boxes)
                self.signs += [sign for sign in signs if sign.surroundings.size]
                for box, _ in boxes:
                    paint_out(pixels, box)
                self.real.append(street_part(pixels))
        self.areas = np.cumsum([pixels.size for pixels in self.real]).tolist()
        self.rendered = [read_picture(file) for file in share(rendered)]
        # Squares about what the networks took for a sign, with its width and height.
        self.mistakes: list[tuple[Array, float, float]] = []

    def view(self, chance: Chance, extent: float, side: int) -> Array:
        """A square of `side` pixels, which covers about `extent` of some picture's."""
        if self.real and chance(0.85):
            [pixels] = chance.choices(self.real, cum_weights=self.areas)
        else:
            pixels = chance.choice(self.rendered)
        height, width = pixels.shape[:2]
        squeeze = chance.spread(0.7, 1.4)
        across, down = (
            max(round(min(length, limit)), 2)
            for length, limit in ((extent * squeeze, width), (extent / squeeze, height))
        )
        left, top = chance.randint(0, width - across), round(chance.triangular(0, height - down))
        area = pixels[top : top + down, left : left + across]
        return restyled(chance, cv2.resize(area, (side, side)))

    def anywhere(self, chance: Chance, extent: float, side: int) -> Array:
        kind = chance.random()
        if kind < 0.01:
            return clutter.twigs(chance, side)
        if kind < 0.07:
            return clutter.facade(chance, side)
        return self.view(chance, extent, side)
