"""Scores `watch` on real drives, against their model-labelled signs."""

import csv
import json
import math
from pathlib import Path
from typing import Any

from measuring import SHARED, Data, header, row, rulenav

DRIVES = SHARED.parent / "street-data/drives"
POSED = "--calibration camera.yaml --poses poses.csv --fps 10 --map map.osm"
OPTIONS = {
    "kitti-00": f"{POSED} --origin 48.98254524,8.39037431 --origin-heading 30.44",
    "kitti-0095": f"{POSED} --camera-x 1.08 --camera-y -0.26",
    "cambridge": "--fov 53 --fps 1",
}
NEAR_METRES = 3
# Without a position, the label's frame may lie so many seconds outside those that found the sign.
NEAR_SECONDS = 1


def misfit(label: dict[str, str], sign: Any) -> float:
    """Up to 1 if they are the same sign."""
    if sign["category"] != label["category"]:
        return math.inf
    if label["x"]:
        return (
            math.dist((sign["x"], sign["y"]), (float(label["x"]), float(label["y"]))) / NEAR_METRES
        )
    frame = int(label["frame"])
    return float(max(sign["first_time"] - frame, frame - sign["last_time"], 0)) / NEAR_SECONDS


def real_drives(_: Data, scratch: Path) -> None:
    header("Real drives", "Drive", "Restrictions", "Reported", "Others", "Their categories")
    for name, words in OPTIONS.items():
        drive, out = DRIVES / name, scratch / name
        options = [drive / word if (drive / word).is_file() else word for word in words.split()]
        rulenav("watch", drive / "frames", *options, "--out", out)
        features = json.loads((out / "signs.geojson").read_text())["features"]
        left = [each["properties"] for each in features if each["properties"]["restricts"]]
        rows = csv.DictReader((drive / "truth.csv").read_text().splitlines())
        labels = [label for label in rows if label["restricts_car"] == "1"]
        reported = 0
        for label in labels:
            best = min(left, key=lambda sign: misfit(label, sign), default=None)
            if best and misfit(label, best) <= 1:
                left.remove(best)
                reported += 1
        others = ", ".join(f"{sign['category']} in frame {sign['best_frame']}" for sign in left)
        row(name, len(labels), reported, len(left), others)


def real_panoramas(_: Data, scratch: Path) -> None:
    rulenav("watch", DRIVES / "toulouse-360/frames", "--out", scratch)
    keys = ("category", "best_frame", "bearing", "frames")
    header("Restrictions in Toulouse's four panoramas", *keys)
    for each in json.loads((scratch / "signs.geojson").read_text())["features"]:
        if each["properties"]["restricts"]:
            row(*(each["properties"][key] for key in keys))
    stretches = map(json.loads, (scratch / "timeline.jsonl").read_text().splitlines())
    print("\nEver forbidden:", *sorted({move for each in stretches for move in each["forbidden"]}))
