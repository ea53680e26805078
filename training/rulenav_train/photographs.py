"""Real photographs, and the boxes of the signs in them."""

import csv
import math
import re
from collections import defaultdict
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import cv2

from rulenav_train.camera import Box
from rulenav_train.ink import Array

# A box, and what it holds: a category, a CityNav id, `restriction`, `harmless`, `back`, any `sign`,
# or `doubtful` if it may be no sign at all.
type Label = tuple[Box, str]

HELD_OUT_EVERY = 8
# Model-labelled: the signs in the default photographs that their publishers did not box.
UNBOXED_SIGNS = Path(__file__).with_name("unboxed_signs.csv")
# CityNav's first 43 ids are these sets' classes.
GERMAN_SETS = ("gtsrb-crops", "gtsdb-tiles")


@dataclass(frozen=True)
class Photograph:
    pixels: Array
    labels: list[Label]


def pictures_in(folder: Path) -> list[Path]:
    return sorted(f for f in folder.rglob("*") if f.suffix.lower() in (".jpg", ".jpeg", ".png"))


def read_picture(file: Path) -> Array:
    pixels = cv2.imread(str(file))
    if pixels is None:
        raise ValueError(f"{file}: it is no picture. Mend or remove it.")
    return pixels


def kind_of(row: dict[str, str], folder: Path) -> str:
    if design := row.get("class" if folder.name in GERMAN_SETS else "citynav_id"):
        return design.zfill(5)
    kind = (row.get("kind") or row.get("rule") or "sign").lower()
    return "harmless" if kind == "none" else kind


def boxes_in(file: Path) -> dict[str, list[Label]]:
    boxes = defaultdict(list)
    text = file.read_text("utf-8-sig")
    rows = csv.reader(text.splitlines(), delimiter=max(",;\t", key=text.count))
    filled = ([cell.strip() for cell in cells] for cells in rows if "".join(cells).strip())
    # A title may stand above the header.
    lowered = ([cell.lower() for cell in cells] for cells in filled)
    header = next((names for names in lowered if "x0" in names), None)
    if header is None:
        raise ValueError(f"{file}: there is no header. Start with file,x0,y0,x1,y1.")
    for cells in filled:
        row = dict(zip(header, cells, strict=False))
        if (kind := kind_of(row, file.parent)) == "no-sign":
            continue
        for number in (row.get(key, "") for key in ("x0", "y0", "x1", "y1")):
            if re.fullmatch(r"[1-9]\d?,\d{3}", number):
                raise ValueError(
                    f"{file}:{rows.line_num}: the comma in {number} may mark thousands or "
                    "decimals. Leave it out, or write a point."
                )
        try:
            x0, y0, x1, y1 = (float(row[key].replace(",", ".")) for key in ("x0", "y0", "x1", "y1"))
            if not (-math.inf < x0 < x1 < math.inf and -math.inf < y0 < y1 < math.inf):
                raise ValueError
            boxes[row["file"]].append(((x0, y0, x1 - x0, y1 - y0), kind))
        except (KeyError, ValueError):
            raise ValueError(
                f"{file}:{rows.line_num}: this is no box. Start with the header file,x0,y0,x1,y1, "
                "and box every sign."
            ) from None
    return boxes


def labels_in(folder: Path) -> dict[str, list[Label]]:
    labels: dict[str, list[Label]] = defaultdict(list)
    for file in filter(Path.exists, (folder / "signs.csv", folder / "labels.csv")):
        for name, boxes in boxes_in(file).items():
            if not (folder / name).is_file():
                raise ValueError(f"{file}: {name!r} is not there. Name a picture of this folder.")
            labels[name] += boxes
    return labels


def share_of(folder: Path, held_out: bool) -> list[Path]:
    files, last = pictures_in(folder), HELD_OUT_EVERY - 1
    return [file for i, file in enumerate(files) if (i % HELD_OUT_EVERY == last) == held_out]


def read_photographs(folders: Sequence[Path], held_out: bool) -> list[Photograph]:
    unboxed, photographs = boxes_in(UNBOXED_SIGNS), []
    for folder in folders:
        own, files = labels_in(folder), share_of(folder, held_out)
        with ThreadPoolExecutor() as threads:
            for file, pixels in zip(files, threads.map(read_picture, files), strict=True):
                labels = own[file.relative_to(folder).as_posix()]
                photographs.append(
                    Photograph(pixels, labels + unboxed[f"{folder.name}/{file.name}"])
                )
    return photographs
